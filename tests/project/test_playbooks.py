"""Replacing, reordering and trying out a playbook, and what stays with each question."""

import io
import sqlite3

import pytest
from openpyxl import load_workbook

from corrigenda import Playbook, Question, read_playbook
from corrigenda.core.errors import PlaybookError
from tests.support.quick import edit_question, quick_project
from tests.support.samples import SUPPLIER
from tests.support.scripted import PLAYBOOK, nda, says_yes
from tests.support.spreadsheets import HEADINGS, ROWS, delimited, workbook

A, B = nda("a.txt", "without consent"), nda("b.txt", "at all without consent")
GENERAL = says_yes("without consent", because="without consent mean yes")


@pytest.fixture
def taught(tmp_path):
    """Sharing is corrected on A, which moved B's answer; Copies is approved on A."""
    with quick_project(tmp_path / "quick") as project:
        for contract in (A, B):
            project.review(contract)
        project.correct(A, GENERAL)
        project.approve(A, [2])
        project.refresh()
        yield project


def state(project):
    answers = (a for contract in (A, B) for a in project.saved(contract).answers)
    return sorted((a.id, a.answer, a.status, a.outdated) for a in answers)


def sheet(*rows):
    return read_playbook(delimited(rows), "ours.csv")


def test_an_empty_playbook_says_what_to_do_and_the_old_one_comes_back_whole(taught):
    before = state(taught)
    preview = taught.replace_playbook("empty", dry_run=True)
    assert [(c.fate, c.shelves) for c in preview.changes] == [("removed", 1)] * 2
    assert taught.playbook == PLAYBOOK
    assert taught.replace_playbook("empty", preview=preview.preview, by="partner").saved
    with pytest.raises(PlaybookError, match="no questions yet"):
        taught.review(nda("c.txt", "ever"))
    assert ([row.cells for row in taught.grid()], taught.refresh()) == ([{}, {}], [])
    checks = {check.name: check for check in taught.doctor()}
    assert all(check.passed for check in checks.values())
    assert "no questions yet" in checks["Workflow"].detail

    [earlier] = taught.earlier_playbooks()
    assert (earlier.playbook, earlier.replaced_by) == (PLAYBOOK, "partner")
    back = taught.replace_playbook(earlier.workflow)
    assert [(c.fate, c.restores) for c in back.changes] == [("returns", 1)] * 2
    assert (state(taught), taught.outdated()) == (before, [])


def test_a_rewording_is_counted_first_and_going_back_teaches_it_again(taught):
    before = state(taught)
    reworded = sheet(["Issue", "Question"], ["Sharing", "May the Recipient pass it on?"])
    done = taught.replace_playbook(reworded)
    assert [(c.fate, c.question.id, c.outdates, c.shelves) for c in done.changes] == [
        ("reworded", "sharing", 1, 0),
        ("removed", "copies", 0, 1),
    ]
    taught.refresh()
    assert taught.saved(B).answer(1).answer == "no"
    taught.replace_playbook(taught.earlier_playbooks()[0].workflow)
    taught.refresh()
    assert state(taught) == before


@pytest.mark.parametrize("emptied_first", [False, True])
def test_a_stranger_with_a_known_id_inherits_nothing(taught, emptied_first):
    taught.correct(B, says_yes("at all without consent"), pending=True)
    if emptied_first:
        taught.replace_playbook("empty")
    stranger = Question(number=1, id="Sharing", title="Profit", statement="Revenue is split.")
    theirs = Playbook(questions=(stranger,))
    assert taught.replace_playbook(theirs).changes[0].fate == "added"
    assert (taught.saved(A).answers, taught.rewordings()) == ((), [])
    assert taught.workflow().learned(taught.playbook.question(1).id) == ()
    assert not taught.replace_playbook(theirs, dry_run=True).differs


def test_an_edited_export_keeps_its_confirmations(taught, tmp_path):
    edit_question(taught, "copies", comment="With a space after it. ", accept=("no",))
    (path := tmp_path / "ours.xlsx").write_bytes(taught.export_playbook("xlsx"))
    assert not taught.replace_playbook(path, dry_run=True).differs
    before, book = state(taught), load_workbook(io.BytesIO(taught.export_playbook("xlsx")))
    rows = list(book.active.values)
    copied = [rows[2][0], "Audit", "We may audit them.", *rows[2][3:]]
    changed = [*rows[2][:6], "no", *rows[2][7:]]
    path.write_bytes(workbook([rows[1], rows[3], copied, changed]))
    done = taught.replace_playbook(path)
    assert [(c.question.number, c.question.id, c.fate) for c in done.changes] == [
        (1, "copies", "kept"),
        (2, "audit", "added"),
        (3, "sharing", "edited"),
    ]
    assert (state(taught), done.touches) == (before, False)


def test_a_sheet_without_ids_finds_its_questions_again_by_their_words(taught):
    rows = [[n, q.statement] for n, q in enumerate(reversed(PLAYBOOK.questions), 1)]
    done = taught.replace_playbook(sheet(["ID", "Question"], *rows), dry_run=True)
    assert [q.id for q in done.playbook.questions] == ["copies", "sharing"]


def test_nothing_is_saved_but_what_was_previewed(taught):
    preview = taught.replace_playbook("empty", dry_run=True).preview
    edit_question(taught, "copies", comment="Mine.")
    assert not taught.replace_playbook("empty", preview=preview).saved
    assert len(taught.playbook.questions) == 2


def test_the_replaced_playbook_stays_on_offer_after_many_small_edits(taught):
    taught.replace_playbook("nda")
    for place in range(2, 7):
        taught.move_question(1, place)
    assert [len(x.playbook.questions) for x in taught.earlier_playbooks(2)] == [17, 17, 2]


def test_reordering_reruns_nothing_and_everything_follows_the_question(taught):
    [held] = taught.correct(B, says_yes("at all without consent"), pending=True)
    before, reader = state(taught), taught.workspace.engine.own_reader
    reader.asked.clear()
    assert taught.move_question("copies", 1).number == 1
    assert [(q.number, q.id) for q in taught.playbook.questions] == [(1, "copies"), (2, "sharing")]
    assert taught.review(B).reused
    assert (state(taught), taught.outdated(), reader.asked) == (before, [], [])
    assert [move.question for move in taught.saved(B).moves] == [2]
    *_, learned, moved = taught.log()
    assert (learned.question, [move.question for move in learned.moves]) == (2, [2])
    assert moved.edits == ("Renumbered: 2 is now 1 (Copies), 1 is now 2 (Sharing).",)
    taught.accept(held.pending)
    assert [case.id for case in taught.cases() if case.contract == B.id] == ["sharing"]
    with pytest.raises(PlaybookError, match="from 1 to 2"):
        taught.move_question(1, 3)


def test_a_sentence_previewed_under_the_old_numbers_is_not_adopted(taught):
    proposed = taught.propose(B, 'Question 1 needs to be "not mentioned"', only_here=True)
    seen = proposed.preview().preview
    taught.move_question(2, 1)
    assert not proposed.adopt(seen).saved


def everything(project):
    with sqlite3.connect(project.workspace.store.db.path) as db:
        return list(db.iterdump()), (project.folder / "playbook.toml").read_bytes()


def test_a_question_is_tried_on_a_sample_and_nothing_is_stored(taught):
    for n in range(3):
        taught.add(nda(f"new-{n}.txt", "ever"))
    before = everything(taught)
    draft = taught.draft_question({"title": "Copy", "statement": "It may copy.", "prefer": "no"})
    tryout = taught.try_question(draft, count=2)
    assert (tryout.contracts, [x.file for x in tryout.tried]) == (5, ["new-2.txt", "new-1.txt"])
    answer = tryout.tried[0].answer
    assert (answer.answer, answer.position) == ("yes", "departs")
    assert answer.quotes[0].text == "The Recipient may copy the information."
    assert [x.file for x in taught.try_question(draft, start=4).tried] == ["a.txt"]

    # What was taught counts under its own wording alone, as it would once saved.
    for fields, agrees in (({"comment": "Ours."}, True), ({"statement": "It is shared."}, False)):
        [first] = taught.try_question(taught.draft_question(fields, 1), count=1).tried
        assert (first.file, first.confirmed, first.agrees) == ("a.txt", "yes", agrees)
    assert everything(taught) == before


def test_the_local_reader_says_which_rewordings_give_up_its_weights(project):
    other = project.draft_question({"statement": "The rent is paid monthly."}, 6)
    assert project.gives_up_training(other)
    assert not project.gives_up_training(project.draft_question({"title": "Passing on"}, 6))
    edited = [other if q.id == other.id else q for q in project.playbook.questions]
    preview = project.replace_playbook(project.playbook.asking(edited), dry_run=True)
    assert [change.question.number for change in preview.changes if change.untrained] == [6]
    assert "trained on question 6" in preview.consequences[-1]


def test_the_commands(cli, project, tmp_path):
    (ours := tmp_path / "ours.xlsx").write_bytes(workbook([[*HEADINGS, "Notes"], [*ROWS[0], "Hm"]]))
    made = cli("init", tmp_path / "own", "--playbook", ours)
    assert "1 question" in made.out and "Column H (“Notes”) was not read" in made.err
    assert "0 questions" in cli("init", tmp_path / "bare", "--playbook", "empty").out
    refused = cli("review", SUPPLIER, "--project", tmp_path / "bare")
    assert (refused.code, "no questions yet" in refused.err) == (1, True)

    unasked = cli("playbook", "import", ours)
    assert "D “Our position”: preferred" in unasked.out and "17 removed" in unasked.out
    assert (unasked.code, len(project.playbook.questions)) == (2, 17)
    assert cli("playbook", "import", ours, "--column", "h=comment", "--yes").code == 0
    assert project.playbook.question(1).comment == "Hm"
    [earlier] = cli("playbook", "earlier", "--json").lines
    assert cli("playbook", "import", earlier["workflow"], "--yes", "--json").lines[0]["saved"]
    assert cli("playbook", "move", 17, 1).code == 0
    assert cli("playbook", "export", out := tmp_path / "out.csv").code == 0
    assert read_playbook(out.read_bytes(), out.name).playbook.question(1).id == "nda-20"
    assert "on 0 of 0 contracts" in cli("playbook", "try", "It is mutual.").out
