"""The other side's next draft, beside the one that it revises."""

from corrigenda.core.contract import Contract
from corrigenda.core.parties import our_side
from corrigenda.project import reviews
from corrigenda.project.approvals import surviving
from corrigenda.project.history import confirmations
from corrigenda.project.redlines.comparison import PointOutcome, TextChange, other_changes, outcomes
from corrigenda.project.redlines.points import points_for
from corrigenda.project.redlines.sending import sent
from corrigenda.project.results import Revision
from corrigenda.project.sides import set_side
from corrigenda.project.workspace import Workspace


class Redraft(Revision):
    points: tuple[PointOutcome, ...] = ()
    text_changes: tuple[TextChange, ...] = ()


def revise(ws: Workspace, new: Contract, old: Contract, *, by: str) -> Redraft:
    workflow = ws.workflow()
    said = ws.store.contracts.sides(old.id).get(old.id)
    if (
        said
        and not ws.store.contracts.sides(new.id)
        and our_side(new.model_copy(update={"we_are": said}))
    ):
        new = set_side(ws, new, said, by=by)
    # The old draft is brought up to date, so that only the redraft can explain a difference.
    for contract in (old, new):
        after = reviews.review(ws, workflow, contract)
    return compare(ws, new, old).model_copy(update={"review": after})


def compare(ws: Workspace, new: Contract, old: Contract) -> Redraft:
    """From the saved reviews. With no redline on record, our points are the old departures."""
    workflow = ws.current()
    before, after = (reviews.show(ws, workflow, contract) for contract in (old, new))
    points = sent(ws, old)
    if points is None:
        points = tuple(points_for(old, workflow.playbook, before, (), ws.cache))
    fates = outcomes(points, old, new, after)
    taken = [point for point, each in zip(points, fates, strict=True) if each.fate == "taken"]
    return Redraft(
        review=after,
        revises=old.id,
        changed=reviews.moves_between(new, before.answers, after.answers),
        offers=tuple(confirmations(ws, surviving(ws, new, old))),
        points=tuple(fates),
        text_changes=tuple(other_changes(taken, old, new)),
    )
