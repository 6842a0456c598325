from tests.released.surface import REFERENCE, RELEASED, reference, surface


def test_all_that_was_released_is_still_there_and_all_that_is_there_is_listed():
    released, present = set(RELEASED.read_text().splitlines()), surface()
    # A parameter may become optional, but never the reverse.
    gone = {line for line in released - present if f"{line} optional" not in present}
    assert gone == set()
    assert present - released == set(), "run python -m tests.released.surface"


def test_the_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference(), "run python -m tests.released.surface"
