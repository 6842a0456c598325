import json

import pytest

from corrigenda.core.dataset import load_dataset
from corrigenda.core.errors import PlaybookError
from corrigenda.eval.trajectory.sample import draw
from corrigenda.eval.trajectory.settings import Settings
from tests.eval.trajectory.made_up import STATEMENTS, document, write


@pytest.fixture
def sample(tmp_path):
    def sample(teach, probe, statements=STATEMENTS, **options):
        paths = write(tmp_path / "a.json", teach), write(tmp_path / "b.json", probe, statements)
        return draw(*map(load_dataset, paths), Settings(teach=paths[0], probe=paths[1], **options))

    return sample


def many(kind, count):
    return [document(f"{kind}-{n}") for n in range(count)]


def names(examples):
    return [example.contract.name for example in examples]


def test_the_default_is_16_taught_24_probed_and_three_checkpoints(sample):
    drawn = sample(many("t", 30), many("p", 30))
    assert (len(drawn.teaching[0]), len(drawn.probes), drawn.checkpoints) == (16, 24, (0, 8, 16))
    assert drawn.warnings == ()


def test_the_seed_alone_decides_the_draw(sample):
    teach, probe = many("t", 30), many("p", 30)
    drawn, longer = sample(teach, probe), sample(teach[::-1], probe[::-1], repeats=2)
    assert (longer.probes, longer.teaching[0]) == (drawn.probes, drawn.teaching[0])
    assert longer.teaching[1] != drawn.teaching[0]
    assert sample(teach, probe, seed=1).probes != drawn.probes


def test_a_renamed_and_reflowed_teaching_contract_is_no_probe(sample):
    copy = document("t-0") | {"file_name": "copy.txt"}
    copy["text"] = copy["text"].replace("t-0", "Other Ltd").replace("\n\n", " \n").upper()
    drawn = sample(many("t", 2), [copy, *many("p", 2)])
    assert sorted(names(drawn.probes)) == ["p-0.txt", "p-1.txt"]
    assert drawn.near_copies == ("copy.txt",)


def test_one_file_can_serve_for_both_in_every_repeat(sample):
    drawn = sample(many("t", 8), many("t", 8), teach_count=3, probe_count=3, repeats=5)
    assert [len(set(names(each)) - set(names(drawn.probes))) for each in drawn.teaching] == [3] * 5


def test_a_small_data_set_is_used_whole_with_a_warning(sample):
    drawn = sample(many("t", 4), many("p", 3) * 2)
    assert drawn.checkpoints == (0, 2, 4)
    assert drawn.warnings == (
        "The data has 4 usable teaching contracts, not 16.",
        "The data has 3 usable probe contracts, not 24.",
    )


def test_data_that_cannot_give_a_fair_run_is_refused(sample):
    with pytest.raises(PlaybookError, match="near-copy"):
        sample(many("t", 2), many("t", 2))
    with pytest.raises(PlaybookError, match="different questions"):
        sample(many("t", 2), many("p", 2), {"q-1": STATEMENTS["q-1"]})
    with pytest.raises(PlaybookError, match="no labelled contract"):
        sample(many("t", 2), [document("p") | {"annotation_sets": []}])
    with pytest.raises(PlaybookError, match="too few for checkpoint 3"):
        sample(many("t", 2), many("p", 2), checkpoints=(0, 3))


def test_contractnlis_known_near_copy_is_the_only_probe_passed_over(data, tmp_path):
    train, dev = (
        json.loads((data / f"contractnli/{n}.json").read_bytes()) for n in ("train", "dev")
    )
    taught = [each for each in train["documents"] if each["id"] == 10330]
    [original] = [each for each in dev["documents"] if each["id"] == 486]
    path = tmp_path / "taught.json"
    path.write_text(json.dumps(train | {"documents": taught}))
    settings = Settings(teach=path, probe=data / "contractnli/dev.json", probe_count=61)
    drawn = draw(load_dataset(path), load_dataset(settings.probe), settings)
    assert drawn.near_copies == (original["file_name"],)
