"""The playbook, the workflow as drawn, and the trajectory."""

import re

from corrigenda import Step
from corrigenda.core.changes import Change
from corrigenda.memory.database import now
from corrigenda.project.grid.sheet import Checked
from corrigenda.web.trajectory import trajectory
from tests.app.web.desk import GENERAL, A, B


def editor(id):
    return f'//form[input[@name="id"][@value="{id}"]]'


def test_a_preference_flags_departures_and_outdates_nothing(scripted, visitor):
    visitor.open("/playbook").press("Save", editor("copies"), accepted="no")
    assert [(r.cells[2].departs, r.cells[2].outdated) for r in scripted.grid()] == [
        (True, False)
    ] * 2
    assert "The playbook prefers “no”" in visitor.contract(A).text
    visitor.open("/playbook").press("Save", editor("copies"), accepted=[])
    assert scripted.playbook.question(2).prefer is None


def test_two_editors_never_overwrite_each_other_unseen(scripted, visitor, partner):
    mine, theirs = visitor.open("/playbook"), partner.open("/playbook")
    theirs.press("Save", editor("copies"), title="Their title")
    assert mine.press("Save", editor("sharing"), title="Another question").status == 200
    clash = mine.press("Save", editor("copies"), title="My title")
    assert (clash.status, "Title: Their title" in clash.text) == (409, True)
    assert [q.title for q in scripted.playbook.questions] == ["Another question", "Their title"]
    clash.press("Save", editor("copies"))
    assert scripted.playbook.question(2).title == "My title"


def test_questions_are_added_and_removed(scripted, visitor):
    refused = visitor.open("/playbook").press("Add question", title="Copies", statement=" ")
    assert (refused.status, "statement" in refused.texts('//*[@role="alert"]')[0]) == (400, True)
    page = refused.press("Add question", statement="Copies must be returned.")
    assert [(q.number, q.id) for q in scripted.playbook.questions][1:] == [
        (2, "copies"),
        (3, "copies-2"),
    ]
    assert visitor.open("/").texts("//tbody/tr/td[3]/a/@aria-label") == ["Not answered yet"] * 2
    assert "Not answered" in visitor.contract(A).texts('//*[@id="q3"]/summary')[0]

    scripted.correct(A, GENERAL)
    scripted.correct(B, GENERAL.replace("parties", "parties at all"), pending=True)
    page = page.press("Remove", editor("sharing")).press("Remove", editor("copies"))
    assert "no questions yet" in page.press("Remove").text
    paths = ("/", "/queue", "/learned", "/decisions", f"/contracts/{A.id}")
    assert [visitor.open(path).status for path in paths] == [200] * 5


def test_the_drawing_has_the_nodes_of_the_compiled_graph(scripted, visitor):
    step = Step(when="no", look_for="a consent condition", then="yes")
    workflow = scripted.workflow().with_lessons("sharing", (step,)).model_copy(update={"number": 2})
    scripted.workspace.ledger.append(workflow, Change(kind="setup", at=now()))
    page = visitor.open("/learned")
    compiled = re.findall(r"^\s*([a-z]\w*)\(\w+\)$", scripted.mermaid(), re.MULTILINE)
    assert page.texts("//@data-node") == [
        re.sub(r"question_\d+_(step)_\d+", r"\1", n) for n in compiled
    ]
    assert step.describe() in page.text


def test_the_trajectory_counts_only_what_lawyers_checked_and_stand_by(scripted, visitor):
    scripted.approve(A, flagged=True)
    scripted.correct(A, GENERAL)
    scripted.approve(B, [2])
    scripted.retract(B, 2)
    assert "corrected 1 of the 2 answers that they checked" in visitor.open("/learned").text


def test_stages_are_whole_contracts_in_order_with_enough_answers():
    cases = [Checked(f"2026-01-0{n + 1}T09:00", 4, 3 - n // 2) for n in range(7)]
    stages = [(s.first, s.last, s.corrected, s.checked) for s in trajectory(cases[::-1])]
    assert stages == [(1, 3, 8, 12), (4, 7, 4, 16)]
    assert trajectory([]) == []
