"""Putting tasks to a reader. The graph and a correction's tests both ask through these.

The tests run one question hundreds of times, and LangGraph's overhead exceeds a local reading, so
they do not run the graph itself. A test holds the two paths together.
"""

from collections.abc import Sequence

from corrigenda.core.answers import Attempt, Draft
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.workflows.check import Checked, check_draft
from corrigenda.workflows.lessons import Step, of_kind
from corrigenda.workflows.precedents import follow_precedents, settle
from corrigenda.workflows.reader import Reader, Task

RETRIES = 2


def ask(reader: Reader, contract: Contract, tasks: Sequence[Task]) -> list[Draft]:
    """One draft for each task, in order. A gap is an error, never "not mentioned"."""
    drafts = list(reader.read(contract, tasks)) if tasks else []
    wanted = [task.question.number for task in tasks]
    given = [draft.question for draft in drafts]
    if sorted(given) != sorted(wanted):
        raise ModelError(f"{reader.name} was asked questions {wanted} but answered {given}.")
    return [drafts[given.index(number)] for number in wanted]


def first_drafts(reader: Reader, contract: Contract, tasks: Sequence[Task]) -> list[Draft]:
    """Precedents answer what they can, and the reader is asked the rest."""
    settled = [settle(contract, task) for task in tasks]
    waiting = [task for task, draft in zip(tasks, settled, strict=True) if draft is None]
    read = iter(ask(reader, contract, waiting))
    return [draft or next(read) for draft in settled]


def check(contract: Contract, task: Task, draft: Draft, earlier: Sequence[Attempt] = ()) -> Checked:
    checked = check_draft(contract, task.question, draft, earlier)
    return follow_precedents(contract, task, checked)


def run_step(reader: Reader, contract: Contract, task: Task, step: Step, draft: Draft) -> Draft:
    """A step may turn its `when` into its `then`, and nothing else. It overrules no precedent."""
    if draft.answer != step.when or settle(contract, task):
        return draft
    [new] = ask(reader, contract, [task.model_copy(update={"step": step, "previous": draft})])
    if new.answer == step.then:
        return new
    doubted = new.answer == draft.answer and new.doubts
    return draft.model_copy(update={"doubts": new.doubts}) if doubted else draft


def ask_again(
    reader: Reader, contract: Contract, missed: Sequence[tuple[Task, Checked]], retry: int
) -> list[Draft]:
    """Show the reader the quotes that were not found, each with the nearest passage."""
    tasks = [
        task.model_copy(
            update={"previous": checked.draft, "misses": checked.misses, "retry": retry}
        )
        for task, checked in missed
    ]
    return ask(reader, contract, tasks)


def rehearse(reader: Reader, contract: Contract, task: Task) -> Checked:
    """One question's path through the graph up to the gate, without the graph's overhead.

    A correction's tests run hundreds of these, and LangGraph costs more than a local reading.
    """
    return check_and_retry(reader, contract, task, stepped_draft(reader, contract, task))


def stepped_draft(reader: Reader, contract: Contract, task: Task) -> Draft:
    [draft] = first_drafts(reader, contract, [task])
    for step in of_kind(task.lessons, Step):
        draft = run_step(reader, contract, task, step, draft)
    return draft


def check_and_retry(reader: Reader, contract: Contract, task: Task, draft: Draft) -> Checked:
    checked = check(contract, task, draft)
    for retry in range(1, RETRIES + 1):
        if checked.misses:
            [draft] = ask_again(reader, contract, [(task, checked)], retry)
            checked = check(contract, task, draft, checked.attempts)
    return checked
