import re

from tests.released.surface import REFERENCE, RELEASED, reference, surface
from tests.support.samples import ROOT


def test_all_that_was_released_is_still_there_and_all_that_is_there_is_listed():
    released, present = set(RELEASED.read_text().splitlines()), surface()
    # A parameter may become optional, but never the reverse.
    gone = {line for line in released - present if f"{line} optional" not in present}
    assert gone == set()
    assert present - released == set(), "run python -m tests.released.surface"


def test_the_reference_is_current():
    assert REFERENCE.read_text("utf-8") == reference(), "run python -m tests.released.surface"


def test_every_link_between_the_docs_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            headings = (
                re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
                if anchor and path.exists()
                else []
            )
            slugs = [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
            if not path.exists() or (anchor and anchor not in slugs):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []
