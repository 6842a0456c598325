"""Undo, retract, resolve and relearn: each takes the lock, makes a plan and reports it."""

from collections.abc import Sequence
from typing import Literal

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError, RoleError
from corrigenda.core.question import Question
from corrigenda.method import settlement, withdrawal
from corrigenda.method.catch_up import catch_up
from corrigenda.method.plan import Plan
from corrigenda.method.reinstatement import retractions
from corrigenda.project.history import confirmations, conflict_of, conflicts
from corrigenda.project.results import Retested, Withdrawal
from corrigenda.project.workspace import Workspace

UNSETTLED = "The settlement was undone."


def retract(
    ws: Workspace, contract: Contract, question: int | str, *, by: str, teacher: bool
) -> Withdrawal:
    asked = ws.playbook.question(question)
    with ws.lock:
        cases = retractable(ws, contract, asked, by=by, teacher=teacher)
        plan = ws.plan(by)
        cases = withdrawal.retract(plan, cases[0])
        if not teacher:
            refuse_to_unlearn(plan, f"Retracting question {asked.number}")
        return saved(ws, plan, asked.id, f"Retracted question {asked.number}.", cases)


def retractable(
    ws: Workspace, contract: Contract, asked: Question, *, by: str, teacher: bool
) -> list[Case]:
    """The cases in force on an answer, if there are any and she may retract there."""
    standing = ws.store.cases.in_force(contract=contract.id, question=asked.id)
    if not standing:
        raise ProjectError(f"Nobody has confirmed question {asked.number} on {contract.name}.")
    if not teacher and (whose := withdrawal.to_retract(ws.store, standing[0], by)[0].by) != by:
        raise RoleError(
            f"{whose} confirmed that answer, and only a teacher may retract a"
            " colleague's. To dispute it, send a correction."
        )
    return standing


def refuse_to_unlearn(plan: Plan, doing: str) -> None:
    """What keeps a reviewer from changing how other contracts are read."""
    if plan.workflow.number != plan.start.number:
        raise RoleError(
            f"{doing} would change what the project has learned, so it needs a teacher."
            " Nothing was changed."
        )


def undo(ws: Workspace, number: int | None, *, by: str) -> Withdrawal:
    with ws.lock:
        plan = ws.plan(by)
        cases = withdrawal.undo(plan, number)
        reopened = any(case.copy_of == back.id for case in cases for back in plan.restored)
        return saved(ws, plan, cases[0].question, UNSETTLED if reopened else "Undone.", cases)


def unsettle(ws: Workspace, number: int, *, by: str) -> Withdrawal:
    with ws.lock:
        found = [each for each in settlement.settlements(ws.store) if each.id == number]
        if not found:
            raise ProjectError(f"There is no settlement {number} to undo; the log lists them.")
        plan = ws.plan(by)
        cases = settlement.unsettle(plan, found[0])
        return saved(ws, plan, cases[0].question, UNSETTLED, cases)


def resolve(ws: Workspace, case: int, keep: Literal["new", "earlier"], *, by: str) -> Withdrawal:
    with ws.lock:
        conflict = conflict_of(ws, case)
        if conflict is None:
            raise ProjectError(
                f"Case {case} is in no conflict",
                hint="`corrigenda resolve` lists them.",
                desk="Someone may have settled it.",
            )
        if keep not in ("new", "earlier"):
            raise ProjectError(f'Keep "new" or "earlier", not "{keep}".')
        others = {c.case for c in conflict.earlier}
        kept, losing = ({case}, others) if keep == "new" else (others, {case})
        plan = ws.plan(by)
        cases = settlement.settle(plan, conflict.new.id, kept, losing)
        done = saved(ws, plan, conflict.new.id, "", cases)
        number = settlement.settlements(ws.store)[-1].id
    message = _settled(keep, kept, done)
    return done.model_copy(update={"message": message, "settlement": number})


def _settled(keep: str, kept: set[int], done: Withdrawal) -> str:
    """What really came of it: the side that she kept must still pass its tests."""
    outcomes = {each.confirmation.case: each.outcome for each in done.retested}
    sides = ({c.new.case, *(each.case for each in c.earlier)} for c in done.conflicts)
    if any(kept & side for side in sides):
        result = "is still in conflict with another confirmed answer"
    elif not kept <= outcomes.keys():
        result = "could not be tested; a refresh will try again"
    elif any(outcomes[id] not in ("adopted", "not_needed") for id in kept):
        result = "does not guide other contracts, as no change that gives it passed the tests"
    else:
        return f"Settled. The {keep} reading guides other contracts, and both answers stand."
    return f"The other side now stands on its own contracts alone, but the {keep} reading {result}."


def relearn(ws: Workspace, *, by: str) -> tuple[Retested, ...]:
    with ws.lock:
        plan = ws.plan(by)
        catch_up(plan)
        return retested(ws, plan)


def saved(
    ws: Workspace,
    plan: Plan,
    question: str,
    message: str,
    withdrawn: Sequence[Case] = (),
    restored: Sequence[Case] = (),
) -> Withdrawal:
    """Save the plan, and say what it did to this question."""
    plan.commit()
    undoable = (each.id for each in retractions(ws.store) if each.cases == list(withdrawn))
    return Withdrawal(
        retraction=next(undoable, None),
        workflow=plan.workflow.number,
        withdrawn=tuple(confirmations(ws, withdrawn)),
        retested=retested(ws, plan),
        moves=plan.moves(question),
        message=message,
        restored=tuple(confirmations(ws, restored or plan.restored)),
        conflicts=tuple(each for each in conflicts(ws) if each.new.id == question),
    )


def retested(ws: Workspace, plan: Plan) -> tuple[Retested, ...]:
    cases = filter(None, map(ws.store.cases.get, plan.marks))
    return tuple(
        Retested(confirmation=confirmation, outcome=plan.marks[confirmation.case].outcome)
        for confirmation in confirmations(ws, cases)
    )
