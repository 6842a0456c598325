"""Pending corrections, each beside the confirmed answer that accepting it would replace."""

from corrigenda.core.cases import Pending
from corrigenda.core.errors import CorrectionError
from corrigenda.project.history import confirmations
from corrigenda.project.results import Confirmation, Waiting
from corrigenda.project.workspace import Workspace


def waiting(ws: Workspace) -> list[Waiting]:
    with ws.store.db.transaction(write=False):
        return [_beside(ws, held) for held in ws.store.cases.pending()]


def _beside(ws: Workspace, held: Pending) -> Waiting:
    store, id = ws.store, str(held.correction.question)
    proposed = store.events.position("pending", held.id)
    standing = store.cases.in_force(contract=held.contract, question=id)
    firsts = {case.first for case in standing}
    signed = [*standing, *(c for c in store.cases.seconding(held.contract) if c.first in firsts)]
    shown = next(iter(confirmations(ws, standing)), None) if standing else None
    then = store.workflows.get(store.events.workflow_at(proposed))
    playbooks = [ws.playbook, *([then.playbook] if then else [])]
    wordings = {q.wording for playbook in playbooks for q in playbook.questions if q.id == id}
    stale = []
    if shown and any(store.events.position("case", case.id) > proposed for case in signed):
        stale.append(f"Since it was proposed, {has_confirmed(shown)}")
    if len(wordings) > 1:
        stale.append("The question has been reworded since it was proposed.")
    return Waiting(**dict(held), replaces=shown, stale=" ".join(stale))


def has_confirmed(case: Confirmation) -> str:
    return f'{case.signed} confirmed "{case.said}" here, on {case.at[:10]}.'


def refuse_if_stale(held: Waiting) -> None:
    if held.stale:
        raise CorrectionError(
            f"Correction {held.id} was not accepted. {held.stale}",
            hint="To accept it all the same, add --replace.",
            desk="Preview it under Decisions.",
        )
