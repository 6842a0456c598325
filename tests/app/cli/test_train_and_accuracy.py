import pytest

from corrigenda.core.dataset import load_dataset
from corrigenda.readers.local.trained import load_weights, train
from tests.support.leases import leases, write


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Labelled leases, weights trained on them, and three others with their files."""
    folder = tmp_path_factory.mktemp("leases")
    weights = train(load_dataset(write(folder / "taught.json", leases(18))))
    (folder / "weights").write_bytes(weights.data)
    unseen = leases(3, seed=1)
    write(folder / "unseen.json", unseen)
    for document in unseen["documents"][:2]:
        rendering = "LEASE\n\n" + document["text"].replace("\n", "\n\n")
        (folder / document["file_name"]).write_text(rendering)
    return folder


def test_train_writes_the_weights_that_the_library_makes(cli, folder, tmp_path):
    result = cli("train", folder / "taught.json", "--out", tmp_path / "new", "--json")
    [line] = result.lines
    assert (result.code, line["questions"], line["contracts"]) == (0, 2, 18)
    assert line["weights"] == load_weights(tmp_path / "new").name
    assert line["weights"] == load_weights(folder / "weights").name


@pytest.mark.parametrize("out", ["taught.json", ".", "no/folder"])
def test_train_refuses_an_output_that_it_should_not_write(cli, folder, out):
    before = (folder / "taught.json").read_bytes()
    result = cli("train", folder / "taught.json", "--out", folder / out)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "cannot take the weights" in result.err
    assert (folder / "taught.json").read_bytes() == before


def test_accuracy_reviews_the_files_and_keeps_a_missing_one_out_of_the_figures(
    cli, folder, project
):
    options = "--files", folder, "--weights", folder / "weights", "--json"
    result = cli("eval", "accuracy", folder / "unseen.json", *options)
    [line] = result.lines
    assert (result.code, line["contracts"], line["trained_on"]) == (1, 2, 0)
    assert [failure["file"] for failure in line["unscored"]] == ["lease-2.txt"]
    assert (line["accuracy"]["count"], line["accuracy"]["total"]) == (4, 4)
    assert (line["evidence"]["count"], line["evidence"]["total"]) == (3, 3)
    assert load_weights(folder / "weights").name in line["reader"]
    assert project.grid() == []


def test_accuracy_warns_when_the_weights_have_seen_the_contracts(cli, folder, tmp_path):
    seen = write(tmp_path / "seen.json", leases(2))
    result = cli("eval", "accuracy", seen, "--weights", folder / "weights")
    assert result.code == 0
    assert "trained on 2 of these contracts" in result.err
    assert "(4/4)" in result.out
    assert "Subletting" in result.out


def test_accuracy_needs_a_folder_of_files(cli, folder):
    result = cli("eval", "accuracy", folder / "unseen.json", "--files", folder / "absent")
    assert (result.code, result.out) == (1, "")
    assert "absent is not a folder" in result.err
