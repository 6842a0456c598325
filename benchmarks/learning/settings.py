"""Each function runs one teaching order of one setting, and returns its figures."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchmarks.learning.office import Office, labels, open_office
from corrigenda.core.answers import LABELS, Label
from corrigenda.core.cases import Case
from corrigenda.core.dataset import Dataset, Example, Truth
from corrigenda.core.question import Playbook, Question
from corrigenda.method.disguise import disguise
from corrigenda.workflows.lessons import Step, of_kind

Figures = dict[str, float]
TAUGHT = 16
PER = 408
"""Fixed and broken answers are counted per this many unseen ones."""


@dataclass(frozen=True)
class Course:
    playbook: Playbook
    teach: Sequence[Example]
    probe: Sequence[Example]
    seed: int
    stored: int = 30
    unlabelled: Sequence[Example] = ()
    """Where the stored contracts come from, if not from the end of the teaching order."""
    detectors: bool = False
    all_quotes: bool = False

    @property
    def order(self) -> list[Example]:
        return random.Random(self.seed).sample(list(self.teach), len(self.teach))

    def open(
        self, *, trained: bool = False, untested: bool = False
    ) -> AbstractContextManager[Office]:
        stored = (self.unlabelled or self.order[TAUGHT:])[::-1][: self.stored]
        return open_office(
            self.playbook,
            stored,
            trained=trained,
            untested=untested,
            detectors=self.detectors,
            all_quotes=self.all_quotes,
        )

    def right(self, office: Office) -> NDArray[np.bool_]:
        return np.asarray(office.probe(self.probe) == labels(self.probe, self.playbook.questions))


def every_error(course: Course, *, untested: bool = False) -> Figures:
    """Every error is corrected and the rest approved."""
    with course.open(untested=untested) as office:
        marks, regressed = [course.right(office)], set()
        for count, example in enumerate(course.order[:TAUGHT], 1):
            _go_through(office, example)
            regressed |= office.regressions()
            if count in (TAUGHT // 2, TAUGHT):
                marks.append(course.right(office))
        return _progress(marks) | _outcomes(office) | {"cases that later failed": len(regressed)}


def own_questions(dataset: Dataset, seed: int, *, taught: int = 12) -> Figures:
    """As `every_error` on some of a data set's contracts, with the rest probed through the gate."""
    order = random.Random(seed).sample(dataset.examples, len(dataset.examples))
    truth = labels(order[taught:], dataset.playbook.questions)
    known = truth != "?"
    with open_office(dataset.playbook) as office:
        marks = []
        for lot in (order[:0], order[:taught]):
            for example in lot:
                _go_through(office, example)
            given = [office.project.answer(example.contract) for example in order[taught:]]
            marks.append(
                (np.array([[a.answer or "" for a in row] for row in given]) == truth)[known]
            )
        passed = np.array([[a.status == "passed" for a in row] for row in given])[known]
        before, after = marks
        return {
            "answers": int(known.sum()),
            "accuracy, untaught": before.mean(),
            "accuracy, taught": after.mean(),
            "fixed": int((after & ~before).sum()),
            "broken": int((before & ~after).sum()),
            "share passed": passed.mean(),
            "of those, right": after[passed].mean(),
            "cases that later failed": len(office.regressions()),
        } | _outcomes(office)


def one_each(course: Course, *, trained: bool = False) -> Figures:
    """One error of each contract is corrected, until 16 have been, and nothing is approved."""
    chance = random.Random(course.seed)
    with course.open(trained=trained) as office:
        marks = [course.right(office)]
        for example in course.order:
            if len(office.results) < TAUGHT and (errors := office.errors(example)):
                question = chance.choice(errors)
                office.correct(example, question, example.truths[question.id])
                if len(office.results) in (TAUGHT // 2, TAUGHT):
                    marks.append(course.right(office))
        return _progress(marks) | _outcomes(office)


def own_reading(course: Course, number: int, theirs: Label) -> Figures:
    """A firm answers `theirs` wherever the labels of one question say no, and corrects 4 times."""
    question = course.playbook.question(number)
    column = course.playbook.questions.index(question)
    with course.open(trained=True) as office:
        before = office.probe(course.probe)
        concerned = [each for each in course.order if each.truths[question.id].answer == "no"]
        # Once the reader follows the firm, she may look at many contracts and find no error.
        for example in concerned[:TAUGHT]:
            if len(office.results) < 4 and office.probe([example])[0, column] != theirs:
                evidence = () if theirs == "not mentioned" else example.truths[question.id].evidence
                office.correct(example, question, Truth(answer=theirs, evidence=evidence))
        after = office.probe(course.probe)
        truth = labels(course.probe, [question])[:, 0]
        held = (truth != "no") & (before[:, column] == truth)
        return {
            "unseen NDAs concerned": int((truth == "no").sum()),
            "share that follow": (after[truth == "no", column] == theirs).mean(),
            "other right answers": int(held.sum()),
            "share that hold": (after[held, column] == truth[held]).mean(),
            "other questions' moves": int(np.delete(before != after, column, axis=1).sum()),
        } | _outcomes(office)


def some_wrong(course: Course) -> Figures:
    """As `every_error`, but every tenth correction gives a wrong answer. Those are then undone."""
    chance, wrong = random.Random(course.seed), []
    with course.open() as office:
        for example in course.order[:TAUGHT]:
            given = office.probe([example])[0]
            errors = _approve_the_rest(office, example)
            for question in errors:
                truth = example.truths[question.id]
                if len(office.results) % 10 == 9:
                    said = given[course.playbook.questions.index(question)]
                    answer = chance.choice([a for a in LABELS if a not in (truth.answer, said)])
                    result = office.correct(
                        example, question, Truth(answer=answer, evidence=truth.evidence)
                    )
                    wrong.append((example, question, result))
                else:
                    office.correct(example, question, truth)
        figures = _outcomes(office) | {"wrong corrections": len(wrong)}
        figures["accuracy with them"] = course.right(office).mean()
        for example, question, _ in reversed(wrong):
            office.project.retract(example.contract, question.number)
        figures["accuracy once undone"] = course.right(office).mean()
        return figures | {"cases that later failed": len(office.regressions())}


def clashing(course: Course) -> Figures:
    """After 8 contracts, a colleague contradicts answers on renamed copies of them."""
    chance = random.Random(course.seed)
    with course.open() as office:
        taught = course.order[: TAUGHT // 2]
        for example in taught:
            _go_through(office, example)
        named = 0
        cases = [c for c in office.project.cases() if c.quotes]
        for confirmed in chance.sample(cases, 10):
            case = Case(
                id=0, contract="", question="", answer=confirmed.answer, quotes=confirmed.quotes
            )
            copy, moved = disguise(office.project.contract(confirmed.contract), case)
            answer = chance.choice([a for a in LABELS if a != confirmed.answer])
            spans = (
                () if answer == "not mentioned" else tuple((q.start, q.end) for q in moved.quotes)
            )
            result = office.correct(
                Example(contract=copy, truths={}),
                course.playbook.question(confirmed.id),
                Truth(answer=answer, evidence=spans),
            )
            earlier = result.conflict.earlier if result.conflict else ()
            named += confirmed.case in [each.case for each in earlier]
        return {"clashes": 10, "conflicts that name the earlier case": named}


def _go_through(office: Office, example: Example) -> None:
    for question in _approve_the_rest(office, example):
        office.correct(example, question, example.truths[question.id])


def _approve_the_rest(office: Office, example: Example) -> list[Question]:
    errors = office.errors(example)
    right = [q for q in office.questions if q.id in example.truths and q not in errors]
    office.approve(example, right)
    return errors


def _progress(marks: Sequence[NDArray[np.bool_]]) -> Figures:
    start, middle, end = marks
    return {
        "accuracy at 0": start.mean(),
        "accuracy at 8": middle.mean(),
        "accuracy at 16": end.mean(),
        "fixed, 0 to 16": PER * (end & ~start).mean(),
        "broken, 0 to 16": PER * (start & ~end).mean(),
        "broken, 0 to 8": PER * (start & ~middle).mean(),
        "fixed, 8 to 16": PER * (end & ~middle).mean(),
        "broken, 8 to 16": PER * (middle & ~end).mean(),
    }


def _outcomes(office: Office) -> Figures:
    outcomes = Counter("narrow" if each.narrow else each.outcome for each in office.results)
    steps = sum(len(of_kind(each, Step)) for each in office.project.workflow().lessons.values())
    kinds = ("adopted", "narrow", "not_needed", "conflict", "no_fix", "rejected")
    return {"corrections": len(office.results), **{k: outcomes[k] for k in kinds}, "steps": steps}
