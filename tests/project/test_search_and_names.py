import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrigenda import Contract, CorrigendaError, Filters
from corrigenda.core.names import folder_name, uploaded_name
from tests.support.faults import holding
from tests.support.quick import quick_project

TEXTS = {
    "a": "The Supplier shall indemnify the Buyer for gross\nnegligence, within 30 days.",
    "b": "No indemnity is given by the Société for negligence, gross or not, after 300 days.",
    "c": "Con\ufb01dential Infor\u00admation is the Buyer’s. A non-compete applies.",
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with quick_project(tmp_path_factory.mktemp("search") / "project") as project:
        for name, text in TEXTS.items():
            project.add(Contract(name=name, text=text))
        yield project


def found(project, words):
    return "".join(sorted(row.file for row in project.grid(project.find(Filters(text=words)))))


@pytest.mark.parametrize(
    ("words", "wanted"),
    {
        "INDEMN": "ab",
        "indemn*": "ab",
        "gross negligence": "ab",
        '"gross negligence"': "a",
        "“gross\u00a0negligence”": "a",
        '"gross negligence': "a",
        '"indemn"': "",
        "30 days": "a",
        "societe": "b",
        "Socie\u0301te\u0301": "b",
        "confidential information": "c",
        "con\ufb01dential\u200b": "c",
        "buyer's": "c",
        "non-compete,": "c",
        "gross NOT": "b",
        "text:gross": "",
        "§ 30": "a",
        "§": "",
        "  ": "abc",
    }.items(),
)
def test_words_as_people_type_them(stored, words, wanted):
    assert found(stored, words) == wanted


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.text("\"'*()^:+-{}\\,\0 gross AND NEAR“", max_size=12))
def test_nothing_typed_is_taken_for_syntax(stored, words):
    assert set(found(stored, f"zebra {words}")) == set()


def test_an_excerpt_marks_the_words(stored):
    [id] = stored.find(Filters(text='"gross negligence"'))
    before, words, after = stored.excerpts('"gross negligence"', [id])[id]
    assert (before.split()[-1], words, after[:8]) == ("for", "gross negligence", ", within")


def test_forget_takes_the_words_out_of_the_index(quick):
    for number in range(40):  # Enough for the index to have several levels.
        word = "zqxquokka" if number == 7 else "wombat"
        quick.add(Contract(name=str(number), text=f"Clause {number} is about a {word}."))
    assert found(quick, "zqxquokka") == "7"
    quick.forget("7")
    # The index leaves out the letters that a word shares with the one before it.
    assert (found(quick, "zqx"), holding(quick.folder, "quokka")) == ("", [])
    assert len(quick.find(Filters(text="wombat"))) == 39
    quick.workspace.store.db.execute(
        "INSERT INTO search (search, rank) VALUES ('integrity-check', 1)"
    )


@pytest.mark.parametrize(
    ("name", "folder"),
    {
        "NDA.txt": "",
        "./NDA.txt": "",
        "../Acme/2024/NDA.txt": "Acme/2024",
        "Acme\\NDA.txt": "Acme",
        "/home/someone/Acme/NDA.txt": "Acme",
        "C:\\Users\\someone\\Acme\\NDA.txt": "Acme",
    }.items(),
)
def test_a_folder_is_kept_but_not_the_way_to_it(name, folder):
    assert folder_name(name) == folder_name(uploaded_name(name)) == folder


def test_a_rename_is_signed_and_hides_nothing_from_forget(quick, tmp_path):
    (path := tmp_path / "NDA.txt").write_text("The Recipient may copy the quokka.")
    id = quick.review(path).contract
    quick.rename(path, " Wombat\tdeal ", by="partner")
    assert quick.saved("Wombat deal").file == str(tmp_path / "Wombat deal")
    assert quick.rename(id, "Wombat", folder="Acme / 2026").name == "Acme/2026/Wombat"
    assert quick.find(Filters(name="acme wombat")) == [id]
    assert [(each.was, each.by) for each in quick.renamings(id)] == [
        (str(path), "partner"),
        (str(tmp_path / "Wombat deal"), "associate"),
    ]
    for name, why in {" ": "needs a name", "NDA 1/2/26": "slash", "x" * 201: "200"}.items():
        with pytest.raises(CorrigendaError, match=why):
            quick.rename(id, name)
    path.write_text("A later draft.")
    assert [each.contract for each in quick.forget(path).erased] == [id]
    assert holding(quick.folder, "wombat") == []


def test_the_commands(project, cli):
    for name, text in TEXTS.items():
        project.add(Contract(name=name, text=text))
    assert cli("rename", "a", "Supply", "--folder", "Acme").code == 0
    [line] = map(json.loads, cli("search", "gross negligence", "--json").out.splitlines())
    assert (line["file"], "gross negligence" in line["excerpt"]) == ("Acme/Supply", True)
    assert "Found 2 contracts." in cli("search", "gross", "negligence").out
