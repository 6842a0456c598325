"""The ways of taking something back. Each picks the cases for `correction.withdraw`."""

from collections.abc import Collection

from corrigenda.core.cases import Case
from corrigenda.core.errors import ProjectError
from corrigenda.method.correction import withdraw
from corrigenda.method.ledger import Ledger
from corrigenda.method.plan import Plan
from corrigenda.method.writes import EraseContract


def undo(plan: Plan, number: int | None) -> list[Case]:
    """Withdraw a change with its correction, or the next refit would learn it again."""
    if number is None:
        if not (in_force := plan.store.workflows.in_force()):
            raise ProjectError("There is no change to undo.")
        # A change that was only taught again keeps its place behind later corrections.
        change = max(in_force, key=lambda change: change.case or 0)
    else:
        found = [c for c in plan.store.workflows.changes() if c.number == number]
        if not found or found[0].kind != "learned":
            raise ProjectError(f"No correction made a change {number}; see `corrigenda log`.")
        [change] = found
    question = change.question or ""
    if not (cases := [case for case in plan.cases(question) if case.id == change.case]):
        raise ProjectError(f"Change {change.number} has already been taken back.")
    withdraw(plan, question, cases, why=f"Change {change.number} was undone.")
    return cases


def set_aside(plan: Plan, question: str, losing: Collection[int]) -> list[Case]:
    """The side that loses a conflict stays confirmed on its own contract, and teaches nothing."""
    cases = [case for case in plan.cases(question) if case.id in losing]
    for case in cases:
        plan.add(case.model_copy(update={"teaches": False}))
    withdraw(plan, question, cases, why="Set aside to settle a conflict.")
    return cases


def forget(plan: Plan, contract: str) -> None:
    """Unlearn a contract, and erase it with every lesson that could hold its words."""
    plan.forgetting = contract
    own = plan.store.cases.in_force(contract=contract)
    for question in sorted({case.question for case in own} | plan.workflow.lessons.keys()):
        cases = [case for case in own if case.question == question]
        withdraw(plan, question, cases, why="A contract was forgotten.")
    kept = {lesson.key for lessons in plan.workflow.lessons.values() for lesson in lessons}
    tainted = frozenset(_learned_from(plan.ledger, contract) - kept)
    plan.writes.append(EraseContract(contract, tainted, plan.by))


def _learned_from(ledger: Ledger, contract: str) -> set[str]:
    """Every lesson, in force or not, made from the contract or fitted on top of one that was."""
    cases = {case.id for case in ledger.store.cases.all() if case.contract == contract}
    keys: set[str] = set()
    for change in ledger.store.workflows.changes():
        saved = ledger.store.workflows.get(change.number)
        if saved and change.question:
            tainted = False
            for key in saved.lessons.get(change.question, ()):
                lesson = ledger.lesson(key)
                if lesson and (contract in lesson.contracts or cases.intersection(lesson.cases)):
                    tainted = True
                if tainted:
                    keys.add(key)
    return keys
