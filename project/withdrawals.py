"""Undo, retract, resolve, forget and relearn: each takes the lock, makes a plan and reports it."""

from collections.abc import Sequence
from typing import Literal

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.method import withdrawal
from corrigenda.method.catch_up import catch_up
from corrigenda.method.correction import withdraw
from corrigenda.method.plan import Plan
from corrigenda.project.history import confirmations, conflicts
from corrigenda.project.results import Retested, Withdrawal
from corrigenda.project.workspace import Workspace
from corrigenda.verifier.ranking.features import forget_features


def retract(ws: Workspace, contract: Contract, question: int | str, *, by: str) -> Withdrawal:
    asked = ws.playbook.question(question)
    with ws.lock:
        cases = ws.store.cases.in_force(contract=contract.id, question=asked.id)
        if not cases:
            raise ProjectError(f"Nobody has confirmed question {asked.number} on {contract.name}.")
        plan = ws.plan(by)
        withdraw(plan, asked.id, cases, why="Retracted.")
        return _saved(ws, plan, cases)


def undo(ws: Workspace, number: int | None, *, by: str) -> Withdrawal:
    with ws.lock:
        plan = ws.plan(by)
        return _saved(ws, plan, withdrawal.undo(plan, number))


def resolve(ws: Workspace, case: int, keep: Literal["new", "earlier"], *, by: str) -> Withdrawal:
    with ws.lock:
        conflict = next((c for c in conflicts(ws) if c.new.case == case), None)
        if conflict is None:
            raise ProjectError(f"Case {case} is in no conflict; `corrigenda resolve` lists them.")
        if keep not in ("new", "earlier"):
            raise ProjectError(f'Keep "new" or "earlier", not "{keep}".')
        losing = {c.case for c in conflict.earlier} if keep == "new" else {case}
        plan = ws.plan(by)
        return _saved(ws, plan, withdrawal.set_aside(plan, conflict.new.id, losing))


def forget(ws: Workspace, contract: Contract, *, by: str) -> Withdrawal:
    store = ws.store
    with ws.lock:
        if store.contracts.get(contract.id) is None:
            # An interrupted review or `forget` may still have left its words behind.
            store.cache.purge()
            store.db.scrub()
            raise ProjectError(f"{contract.name} is not in this project; no trace of it is left.")
        plan = ws.plan(by)
        withdrawal.forget(plan, contract.id)
        plan.commit()
        ws.forget_memos()
        forget_features()
        store.db.scrub()
        return Withdrawal(workflow=plan.workflow.number, retested=_retested(ws, plan))


def relearn(ws: Workspace, *, by: str) -> tuple[Retested, ...]:
    with ws.lock:
        plan = ws.plan(by)
        catch_up(plan)
        return _retested(ws, plan)


def _saved(ws: Workspace, plan: Plan, cases: Sequence[Case]) -> Withdrawal:
    plan.commit()
    return Withdrawal(
        workflow=plan.workflow.number,
        withdrawn=tuple(confirmations(ws, cases)),
        retested=_retested(ws, plan),
        moves=plan.moves(cases[0].question),
    )


def _retested(ws: Workspace, plan: Plan) -> tuple[Retested, ...]:
    cases = filter(None, map(ws.store.cases.get, plan.marks))
    return tuple(
        Retested(confirmation=confirmation, outcome=plan.marks[confirmation.case].outcome)
        for confirmation in confirmations(ws, cases)
    )
