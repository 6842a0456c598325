"""The sheet in memory gives what reading every review would, whatever has happened since."""

import random
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from corrigenda import CorrigendaError, Filters, Project
from corrigenda.core.names import short_name
from corrigenda.project.grid import overview
from tests.support.quick import Agreeable, edit_question
from tests.support.scripted import KeywordReader, nda, says_yes

CONDITIONS = ("without consent", "at all without consent", "ever", "save under a court order")
MARKS = ("needs_review", "blocked", "departs", "outdated", "passed", "confirmed")


def act(project, chance, step):
    condition = chance.choice(CONDITIONS)
    new = nda(f"{chance.choice('ABC')}/{chance.choice('xyz')}{step}.txt", condition)
    ids = list(project.workspace.store.contracts.names())
    old = project.contract(chance.choice(ids)) if ids else new
    own = max((each for each in CONDITIONS if each in old.text), key=len)
    project.workspace.engine.own_reader.confidence = chance.choice((0.2, 0.3, 0.4, 0.95, 0.95))
    actions = [
        *[lambda: project.review(new)] * 4,
        lambda: project.add(new),
        lambda: project.review(old),
        lambda: project.approve(old, [chance.choice((1, 2))]),
        lambda: project.correct(old, says_yes(own, because=f"{own} mean yes")),
        lambda: project.retract(old, 1),
        lambda: project.undo(),
        lambda: project.rename(old, f"m{step}"),
        lambda: project.forget(old.id),
        lambda: project.reaffirm(1),
        lambda: edit_question(project, "sharing", prefer=chance.choice(("yes", "no"))),
        lambda: edit_question(project, "sharing", statement=f"It may be disclosed ({step % 2})."),
    ]
    with suppress(CorrigendaError):  # Such as having nothing to undo.
        chance.choice(actions)()


def bears(answer, mark):
    return mark in (None, answer.status, answer.position, "outdated" * answer.outdated)


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_the_reviews_after_anything_that_any_process_does(quick, seed):
    chance, met = random.Random(seed), Counter()
    edit_question(quick, "sharing", prefer="no")
    with Project(quick.folder, reader=KeywordReader(), support=Agreeable()) as other:
        for step in range(30):
            act(chance.choice((quick, other)), chance, step)
            names = quick.workspace.store.contracts.names()
            reviews = [quick.saved(id) for id in reversed(names) if quick.is_reviewed(id)]
            answers = [(review.contract, a) for review in reviews for a in review.answers]
            for mark, question, said in product(MARKS, (None, 1), (None, "yes")):
                wanted = dict.fromkeys(
                    id
                    for id, a in answers
                    if bears(a, mark)
                    and question in (None, a.question)
                    and said in (None, a.answer)
                )
                assert quick.find(Filters(mark=mark, question=question, answer=said)) == [*wanted]
                met[mark] += len(wanted)
            for verdict in ("negotiate", "check", "fits"):
                wanted = [review.contract for review in reviews if review.verdict == verdict]
                assert quick.find(Filters(verdict=verdict)) == wanted
            totals = quick.totals()
            assert totals.marks == {m: sum(bears(a, m) for _, a in answers) for m in MARKS}
            assert totals.unreviewed == len(names) - len(reviews)
            assert totals.outdated == sum(review.outdated for review in reviews)
            assert quick.find(Filters(sort="name")) == sorted(
                names, key=lambda id: short_name(names[id])
            )
            flagged = [(id, a) for id, a in answers if a.status == "needs_review"]
            flagged.sort(key=lambda x: (x[1].confidence, [*names].index(x[0]), x[1].question))
            assert [(x.contract, x.question) for x in quick.queue()] == [
                (id, a.question) for id, a in flagged
            ]
            assert sum(each.answers for each in quick.checked()) == len(quick.cases())
            assert len(quick.latest()) == len(quick.log())
    assert all(met[mark] for mark in ("needs_review", "outdated", "passed", "confirmed"))


def test_only_the_contracts_that_changed_are_read_again(quick, monkeypatch):
    first, second = (quick.review(nda(name, "without consent")).contract for name in "ab")
    quick.totals()
    read, entries = [], overview.entries
    monkeypatch.setattr(overview, "entries", lambda *args: read.append(args[3]) or entries(*args))
    quick.totals()
    quick.correct(first, says_yes("without consent", because="without consent mean yes"))
    assert (quick.outdated(), read) == ([second], [{first}])


def test_a_refresh_stores_only_the_answers_that_differ(quick):
    def stored():
        rows = quick.workspace.store.db.rows("SELECT contract, question FROM answers")
        return Counter((row["contract"], row["question"]) for row in rows)

    taught, moved, still = (nda(name, each) for name, each in zip("abc", CONDITIONS, strict=False))
    for contract in (taught, moved, still):
        quick.review(contract)
    before = stored()
    quick.correct(taught, says_yes("without consent", because="without consent mean yes"))
    assert [len(review.moves) for review in quick.refresh()] == [1, 0]
    assert stored() - before == {(moved.id, "sharing"): 1}
    assert quick.outdated() == []

    quick.undo()
    quick.refresh()
    history = quick.workspace.store.reviews.history(moved.id)
    assert [[a.answer for a in review.answers] for review in history] == [
        ["no", "yes"],
        ["yes", "yes"],
        ["no", "yes"],
    ]


def test_a_question_that_left_and_came_back_is_answered_again(quick):
    contract, playbook = nda("a", "ever"), quick.playbook
    quick.review(contract)
    quick.set_playbook(playbook.model_copy(update={"questions": playbook.questions[:1]}))
    edit_question(quick, "sharing", statement="It may be disclosed.")
    quick.refresh()
    quick.set_playbook(playbook)
    assert [list(row.cells) for row in quick.grid()] == [[1]]
    assert [len(review.answers) for review in quick.refresh()] == [2]
