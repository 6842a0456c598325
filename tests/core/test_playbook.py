import json

import pytest

from corrigenda.core.dataset import load_dataset
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook import (
    Playbook,
    dump_playbook,
    edit_playbook,
    load_playbook,
    parse_playbook,
)

OWN = '[[question]]\ntitle = "Café"\nStatement = "A café may open."\nprefer = "Not Mentioned"\n'


def test_the_nda_playbook_says_what_counts_for_each_answer():
    playbook = load_playbook("nda")
    assert [question.number for question in playbook.questions] == list(range(1, 18))
    assert playbook.question("Q6").id == "nda-7"
    assert all(q.yes and q.no and q.not_mentioned and q.opposite for q in playbook.questions)
    assert parse_playbook(dump_playbook(playbook)) == playbook


def test_its_ids_and_numbers_are_those_of_contractnli_and_its_words_are_not(data):
    theirs = load_playbook(data / "contractnli/dev.json").questions
    for ours, other in zip(load_playbook("nda").questions, theirs, strict=True):
        assert (ours.number, ours.id) == (other.number, other.id)
        assert ours.statement != other.statement


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_playbook_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "own.toml"
    path.write_bytes(OWN.replace("\n", line_end).encode(encoding))
    [question] = load_playbook(path).questions
    assert (question.number, question.id, question.statement) == (1, "café", "A café may open.")
    assert question.prefer == "not mentioned"


def test_a_word_processors_spaces_and_accents_make_no_other_playbook():
    assert parse_playbook(OWN.replace(" ", "\xa0").replace("é", "e\u0301")) == parse_playbook(OWN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "at least one question"),
        ("[question]\nstatement = 'a'", r"\[\[question\]\]"),
        ("[[question]]\nstatement = “a”", "straight quotation marks"),
        ("[[question]]\ntitle = 'a'", "questions 1 statement: is missing"),
        ("[[question]]\nstatement = 'a'\nprefers = 'no'", "prefers: is not a known setting"),
        ("[[question]]\nstatement = 'a'\nprefer = 'maybe'", '"maybe" is not an answer'),
        (OWN + OWN, "2 questions have the id café"),
    ],
)
def test_a_faulty_playbook_names_its_fault(text, cause):
    with pytest.raises(PlaybookError, match=cause):
        parse_playbook(text)


def test_editing_a_playbook_keeps_its_comments():
    text = f"# Ours.\n{OWN}# Ask the partner.\n\n[[question]]\nstatement = 'Gone.'\n"
    kept = parse_playbook(text).questions[0].model_copy(update={"prefer": None, "yes": "Any."})
    wanted = Playbook(name="new", questions=(load_playbook().question(2), kept))
    edited = edit_playbook(text, wanted)
    assert parse_playbook(edited) == wanted
    assert "# Ours." in edited and "# Ask the partner." in edited


def test_a_data_sets_questions_are_numbered_by_their_ids(tmp_path):
    path = tmp_path / "set.json"
    path.write_text(json.dumps({"labels": {f"x-{n}": {"hypothesis": "H."} for n in (10, 2, 9)}}))
    assert [q.id for q in load_playbook(path).questions] == ["x-2", "x-9", "x-10"]
    path.write_text('{"documents": []}')
    with pytest.raises(PlaybookError, match="'labels' is missing"):
        load_dataset(path)
