"""Taking things back: undo, retract, resolve and forget. And catching up, for `refresh`."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.project.history import confirmations, conflicts
from corrigenda.project.plan import Plan
from corrigenda.project.results import Retested, Withdrawal
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.local.features import forget_features


def retract(ws: Workspace, contract: Contract, question: int | str, *, by: str) -> Withdrawal:
    asked = ws.playbook.question(question)
    with ws.lock:
        cases = ws.store.cases.in_force(contract=contract.id, question=asked.id)
        if not cases:
            raise ProjectError(f"Nobody has confirmed question {asked.number} on {contract.name}.")
        return _withdraw(Plan(ws, by), cases, "Retracted.")


def undo(ws: Workspace, number: int | None, *, by: str) -> Withdrawal:
    """Withdraw a change with its correction, or the next refit would learn it again."""
    with ws.lock:
        if number is None:
            in_force = ws.store.workflows.in_force()
            if not in_force:
                raise ProjectError("There is no change to undo.")
            # A change that was only taught again keeps its place behind later corrections.
            change = max(in_force, key=lambda change: change.case or 0)
        else:
            found = [c for c in ws.store.workflows.changes() if c.number == number]
            if not found or found[0].kind != "learned":
                raise ProjectError(f"No correction made a change {number}; see `corrigenda log`.")
            [change] = found
        cases = [
            c for c in ws.store.cases.in_force(question=change.question) if c.id == change.case
        ]
        if not cases:
            raise ProjectError(f"Change {change.number} has already been taken back.")
        return _withdraw(Plan(ws, by), cases, f"Change {change.number} was undone.")


def resolve(ws: Workspace, case: int, keep: Literal["new", "earlier"], *, by: str) -> Withdrawal:
    """The side that loses stays confirmed on its own contract, and teaches nothing."""
    with ws.lock:
        conflict = next((c for c in conflicts(ws) if c.new.case == case), None)
        if conflict is None:
            raise ProjectError(f"Case {case} is in no conflict; `corrigenda resolve` lists them.")
        if keep not in ("new", "earlier"):
            raise ProjectError(f'Keep "new" or "earlier", not "{keep}".')
        losing = {c.case for c in conflict.earlier} if keep == "new" else {case}
        plan = Plan(ws, by)
        cases = [c for c in plan.cases(conflict.new.id) if c.id in losing]
        for loser in cases:
            plan.add(loser.model_copy(update={"teaches": False}))
        return _withdraw(plan, cases, "Set aside to settle a conflict.")


def _withdraw(plan: Plan, cases: Sequence[Case], why: str) -> Withdrawal:
    start, question = plan.workflow, cases[0].question
    plan.withdraw(question, cases, why=why)
    plan.commit()
    return Withdrawal(
        workflow=plan.workflow.number,
        withdrawn=tuple(confirmations(plan.ws, cases)),
        retested=_retested(plan),
        moves=plan.moves_since(start, question),
    )


def _retested(plan: Plan) -> tuple[Retested, ...]:
    cases = filter(None, map(plan.ws.store.cases.get, plan.marks))
    return tuple(
        Retested(confirmation=confirmation, outcome=plan.marks[confirmation.case].outcome)
        for confirmation in confirmations(plan.ws, cases)
    )


def forget(ws: Workspace, contract: Contract, *, by: str) -> Withdrawal:
    store = ws.store
    with ws.lock:
        if store.contracts.get(contract.id) is None:
            # An interrupted review or `forget` may still have left its words behind.
            store.cache.purge()
            store.db.scrub()
            raise ProjectError(f"{contract.name} is not in this project; no trace of it is left.")
        plan = Plan(ws, by, forgetting=contract.id)
        own = store.cases.in_force(contract=contract.id)
        for question in sorted({case.question for case in own} | plan.workflow.lessons.keys()):
            cases = [case for case in own if case.question == question]
            plan.withdraw(question, cases, why="A contract was forgotten.")
        kept = {lesson.key for lessons in plan.workflow.lessons.values() for lesson in lessons}
        plan.also(partial(store.workflows.erase_lessons, _learned_from(ws, contract) - kept))
        plan.also(partial(store.contracts.erase, contract.id, by=by))
        plan.also(store.cache.purge)
        plan.commit()
        ws.forget_memos()
        forget_features()
        store.db.scrub()
        return Withdrawal(workflow=plan.workflow.number, retested=_retested(plan))


def _learned_from(ws: Workspace, contract: Contract) -> set[str]:
    """Every lesson, in force or not, made from the contract or fitted on top of one that was."""
    cases = {case.id for case in ws.store.cases.all() if case.contract == contract.id}
    keys: set[str] = set()
    for change in ws.store.workflows.changes():
        saved = ws.store.workflows.get(change.number)
        if saved and change.question:
            tainted = False
            for key in saved.lessons.get(change.question, ()):
                lesson = ws.lesson(key)
                if lesson and (contract.id in lesson.contracts or cases.intersection(lesson.cases)):
                    tainted = True
                if tainted:
                    keys.add(key)
    return keys


def catch_up(ws: Workspace, *, by: str) -> tuple[Retested, ...]:
    """Teach the cases that were never tested, or that an edited playbook or reader now fails."""
    with ws.lock:
        plan = Plan(ws, by)
        standings = ws.store.cases.standings()
        for question in plan.workflow.playbook.questions:
            for case in plan.cases(question.id):
                standing = standings.get(case.id)
                if not case.teaches or (standing and not standing.passed):
                    continue
                if not standing or not plan.passes(case):
                    plan.learn(case)
                    plan.commit()
        return _retested(plan)
