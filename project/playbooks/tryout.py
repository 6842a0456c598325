"""Trying a question on stored contracts before it is saved. Nothing is stored."""

from dataclasses import replace

from corrigenda.core.answers import Answer, Usage
from corrigenda.core.base import Record
from corrigenda.core.cache import ScratchCache
from corrigenda.core.errors import PlaybookError
from corrigenda.core.question import Playbook, Question
from corrigenda.core.values import in_words
from corrigenda.project import reviews
from corrigenda.project.playbooks.replacement import gives_up_training
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.workflow import Workflow

SAMPLE = 5
LARGEST_SAMPLE = 25


class Tried(Record):
    contract: str
    file: str
    answer: Answer
    confirmed: str = ""
    """What a lawyer confirmed here, in words, under this wording or an earlier one."""
    agrees: bool | None = None


class Tryout(Record):
    question: Question
    tried: tuple[Tried, ...]
    start: int
    contracts: int
    """How many there are to try it on."""
    untrained: bool
    """Whether this wording gives up weights that the reader was trained with."""
    usage: Usage


def try_question(ws: Workspace, question: Question, start: int, count: int) -> Tryout:
    """Contracts with a confirmed answer to it come first, and then the newest."""
    if start < 0 or not 1 <= count <= LARGEST_SAMPLE:
        raise PlaybookError(f"Try a question on 1 to {LARGEST_SAMPLE} contracts at a time.")
    cases = {case.contract: case for case in ws.store.cases.in_force(question=question.id)}
    newest_first = list(ws.store.contracts.names())[::-1]
    ids = sorted(newest_first, key=lambda id: id not in cases)
    if ids:
        ws.pin_detector()
    present, playbook = ws.current(), Playbook(questions=(question,))
    lessons = ws.ledger.lessons_for(present, playbook)
    workflow = Workflow(**{**dict(present), "playbook": playbook, "lessons": lessons})
    engine = replace(ws.engine, cache=ScratchCache(ws.cache))
    tried, usage = [], Usage()
    for id in ids[start : start + count]:
        contract, case = ws.ledger.contract(id), cases.get(id)
        [answer], spent = reviews.run_questions(engine, workflow, contract)
        usage += spent
        tried.append(
            Tried(
                contract=id,
                file=contract.name,
                answer=reviews.placed(question, answer),
                confirmed=in_words(case.answer, case.value_kind, case.value) if case else "",
                agrees=case.agrees(answer.answer, answer.value) if case else None,
            )
        )
    gone = ws.store.contracts.forgotten()  # One may have been, while the reader was at work.
    return Tryout(
        question=question,
        tried=tuple(each for each in tried if each.contract not in gone),
        start=start,
        contracts=len(ids),
        untrained=gives_up_training(ws, question),
        usage=usage,
    )
