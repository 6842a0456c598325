"""Precedents are applied by the graph, so they work alike whatever the reader."""

import pytest

from corrigenda import Contract, Draft, Guidance, Playbook, Precedent, Step, Task, load_playbook
from corrigenda.verifier.gate import Gate
from corrigenda.verifier.support import STAND_IN
from corrigenda.workflows.ask import rehearse
from corrigenda.workflows.graph import compile_workflow
from corrigenda.workflows.precedents import STRUCK, find_precedent
from corrigenda.workflows.untraced import run_graph
from corrigenda.workflows.workflow import Workflow

ORAL = load_playbook().question(3).model_copy(update={"number": 1, "id": "q"})
NOTES = "The Recipient may take notes of Confidential Information discussed at meetings."
SPOKEN = "Confidential Information includes information that is disclosed orally or visually."
LAW = "This Agreement is governed by the laws of Ontario."
NDA = Contract(text=f"{NOTES}\n\n{SPOKEN}\n\n{LAW}\n")
NO_EVIDENCE = Precedent(passage=NOTES, answer="not mentioned", cases=(7,))


class Quoting:
    """Says yes with these quotes, and claims every lesson for it. To a step, it says no."""

    name = "quoting"

    def __init__(self, *quotes):
        self.quotes, self.asked = quotes, 0

    def read(self, contract, tasks):
        self.asked += len(tasks)
        return [
            Draft(
                question=1,
                answer="no" if task.step else "yes",
                quotes=self.quotes,
                confidence=0.95,
                shaped_by=tuple(case for lesson in task.lessons for case in lesson.cases),
            )
            for task in tasks
        ]


def answer(reader, *lessons):
    playbook = Playbook(questions=(ORAL,))
    workflow = Workflow(playbook=playbook, reader="", gate="", lessons={"q": lessons})
    [given] = run_graph(compile_workflow(workflow, reader, Gate(STAND_IN)), NDA)
    rehearsed = rehearse(reader, NDA, Task(question=ORAL, lessons=lessons))
    assert given.status == "blocked" or (given.answer, given.quotes) == (
        rehearsed.answer,
        rehearsed.quotes,
    )
    return given


def test_guidance_does_not_stop_the_detectors_from_blocking():
    assert answer(Quoting(LAW), Guidance(words="Read it narrowly.", cases=(3,))).status == "blocked"


def test_a_precedent_that_does_not_match_does_not_stop_them_either():
    elsewhere = Precedent(passage="The Tenant may keep one small dog.", answer="yes", cases=(3,))
    assert answer(Quoting(LAW), elsewhere).status == "blocked"


def test_a_matched_precedent_is_flagged_never_blocked_and_asks_no_reader_or_step():
    reader = Quoting(SPOKEN)
    step = Step(when="yes", look_for="anything", then="no")
    given = answer(reader, Precedent(passage=LAW, answer="yes", cases=(3,)), step)
    assert (given.answer, given.status, given.shaped_by) == ("yes", "needs_review", (3,))
    assert reader.asked == 0


@pytest.mark.parametrize(
    ("quoted", "expected", "kept"),
    [
        ([NOTES], "not mentioned", []),
        ([SPOKEN], "yes", [SPOKEN]),
        ([NOTES, SPOKEN], "yes", [SPOKEN]),
        ([SPOKEN, NOTES], "yes", [SPOKEN]),
    ],
)
def test_not_mentioned_strikes_its_own_passage_and_no_other(quoted, expected, kept):
    given = answer(Quoting(*quoted), NO_EVIDENCE)
    assert (given.answer, [quote.text for quote in given.quotes]) == (expected, kept)
    assert (STRUCK in given.reasons) == (len(quoted) == 2)


def test_the_newer_of_two_precedents_on_one_passage_holds():
    older = Precedent(passage=NOTES, answer="no", cases=(1,))
    assert answer(Quoting(NOTES), older, NO_EVIDENCE).answer == "not mentioned"
    assert answer(Quoting(NOTES), NO_EVIDENCE, older).answer == "no"


def test_a_sentence_is_no_precedent_for_one_that_goes_on_to_an_exception():
    longer = Contract(text=NOTES.replace(".", ", except at those with its own advisers."))
    assert find_precedent(longer, NOTES) is None
    assert find_precedent(NDA, NOTES) == (0, len(NOTES) - 1)
