"""Undoing a retraction."""

import random

import pytest

from corrigenda import Correction, CorrigendaError
from tests.support.quick import edit_question
from tests.support.samples import SUPPLIER
from tests.support.scripted import nda, says_yes

A, B = nda("a.txt", "without consent"), nda("b.txt", "at all without consent")
GENERAL = says_yes("without consent", because="without consent mean yes")
SILENT = Correction(question=1, answer="not mentioned")


def state(project):
    cases = [(c.case, c.signed, bool(c.withdrawn)) for c in project.cases(withdrawn=True)]
    return cases, project.workflow().learned("sharing")


@pytest.mark.parametrize("seed", range(12))
def test_a_retraction_does_what_was_previewed_and_its_undo_leaves_all_as_it_was(firm, seed):
    chance, people = random.Random(seed), ("partner", "associate", "trainee")
    for _ in range(chance.randint(1, 5)):
        if chance.random() < 0.4:
            firm.approve(A, [1], by=chance.choice(people))
        else:
            firm.correct(A, chance.choice([GENERAL, SILENT]), by=chance.choice(people))
    undone = []
    while firm.cases():
        before, by = state(firm), chance.choice(people)
        previewed = firm.preview_retraction(A, 1, by=by)
        done = firm.retract(A, 1, by=by)
        assert [c.case for c in done.withdrawn] == [c.case for c in previewed.withdrawn]
        assert [c.case for c in firm.cases()] == [c.case for c in filter(None, [previewed.left])]
        undone.append((done.retraction, before))
    for number, before in reversed(undone):
        firm.reinstate(number, by="clerk")
        assert state(firm) == before


def test_later_corrections_are_taught_after_it_as_at_first(firm):
    firm.correct(A, GENERAL, by="partner")
    firm.correct(B, says_yes("at all without consent", because="at all mean yes"))
    before = state(firm)
    number = firm.retract(A, 1).retraction
    assert state(firm)[1] != before[1]
    firm.reinstate(number)
    assert state(firm) == before
    assert all(result.passed for result in firm.test())


@pytest.mark.parametrize(
    ("since", "cause"),
    [
        (lambda firm: firm.correct(A, SILENT, by="trainee"), 'trainee has since confirmed "not'),
        (lambda firm: firm.approve(A, [1], by="trainee"), 'trainee has since confirmed "no"'),
        (lambda firm: edit_question(firm, "sharing", statement="It may disclose."), "reworded"),
        (lambda firm: firm.forget(A), "no retraction"),
    ],
)
def test_it_is_refused_once_something_has_overtaken_it(firm, since, cause):
    firm.approve(A, [1], by="associate")
    firm.correct(A, GENERAL, by="partner")
    number = firm.retract(A, 1).retraction
    since(firm)
    before = state(firm)
    with pytest.raises(CorrigendaError, match=cause):
        firm.reinstate(number)
    assert state(firm) == before


def test_the_command_line_says_how_to_undo_it(cli, project):
    project.approve(SUPPLIER, [1], by="partner")
    command = cli("retract", SUPPLIER, "--question", 1).out.split("corrigenda ")[-1].split()
    assert project.cases() == []
    assert "Stands again" in cli(*command).out
    assert [case.by for case in project.cases()] == ["partner"]
