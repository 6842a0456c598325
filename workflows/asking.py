"""Putting tasks to a reader. The graph and a correction's tests both ask through these."""

from collections.abc import Sequence

from corrigenda.core.answers import Draft
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.workflows.checking import Checked, check_draft
from corrigenda.workflows.lessons import Step
from corrigenda.workflows.reader import Reader, Task
from corrigenda.workflows.workflow import steps_in

RETRIES = 2


def ask(reader: Reader, contract: Contract, tasks: Sequence[Task]) -> list[Draft]:
    """One draft for each task, in order. A gap is an error, never "not mentioned"."""
    drafts = list(reader.read(contract, tasks)) if tasks else []
    wanted = [task.question.number for task in tasks]
    given = [draft.question for draft in drafts]
    if sorted(given) != sorted(wanted):
        raise ModelError(f"{reader.name} was asked questions {wanted} but answered {given}.")
    return [drafts[given.index(number)] for number in wanted]


def run_step(reader: Reader, contract: Contract, task: Task, step: Step, draft: Draft) -> Draft:
    """A step may turn its `when` into its `then`, and nothing else."""
    if draft.answer != step.when:
        return draft
    [new] = ask(reader, contract, [task.model_copy(update={"step": step, "previous": draft})])
    return new if new.answer == step.then else draft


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
    [draft] = ask(reader, contract, [task])
    for step in steps_in(task.lessons):
        draft = run_step(reader, contract, task, step, draft)
    checked = check_draft(contract, draft)
    for retry in range(1, RETRIES + 1):
        if checked.misses:
            [draft] = ask_again(reader, contract, [(task, checked)], retry)
            checked = check_draft(contract, draft, checked.attempts)
    return checked
