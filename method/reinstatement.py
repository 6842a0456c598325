"""Undoing a retraction: the cases that it took back stand again, under their authors' names."""

from typing import NamedTuple

from corrigenda.core.cases import Case, State
from corrigenda.core.changes import Deed
from corrigenda.memory.store import Store
from corrigenda.method.correction import withdraw
from corrigenda.method.deeds import deed
from corrigenda.method.plan import Plan
from corrigenda.method.writes import RestoreCase


class Retracted(NamedTuple):
    """What one `retract` or `undo` took back."""

    id: int
    by: str
    deed: Deed
    cases: list[Case]


def retractions(store: Store) -> list[Retracted]:
    """Those whose cases are still gone, oldest first."""
    deeds = store.events.deeds()
    last = {id: event.id for event, done in deeds for id in (*done.withdrawn, *done.restored)}
    found = []
    for event, done in deeds:
        if done.kind == "withdrawn" and all(last[id] == event.id for id in done.withdrawn):
            cases = list(filter(None, map(store.cases.get, done.withdrawn)))
            unsettled = any(case.copy_of in done.restored for case in cases)
            if cases and not unsettled:
                found.append(Retracted(event.id, event.by, done, cases))
    return found


def successor(store: Store, retracted: Retracted) -> Case | None:
    """Another answer that has been confirmed in its place, and that an undo would overrule."""
    case = retracted.cases[0]
    standing = store.cases.in_force(contract=case.contract, question=case.question)
    if not standing or standing[0].first == case.first:
        return None
    if standing[0].id not in retracted.deed.restored:
        return standing[0]
    seconding = (c for c in store.cases.behind(standing[0]) if c.first == standing[0].first)
    return next((c for c in seconding if store.events.position("case", c.id) > retracted.id), None)


def reinstate(plan: Plan, retracted: Retracted) -> Case:
    """The answer that stood in meanwhile waits behind it again. Gives the case that now stands."""
    first, why = retracted.cases[0], f"Retraction {retracted.id} was undone."
    present = [case for case in plan.cases(first.question) if case.contract == first.contract]
    leader = max((*retracted.cases, *present), key=lambda c: (c.first, bool(c.copy_of), -c.id))

    def waits(case: Case) -> State:
        return "seconds" if case.seconds or case.first == leader.first else "replaced"

    with deed(plan, "reinstated", first.question, why):
        for case in retracted.cases:
            if case == leader:
                plan.restore(case, why)
            else:
                plan.writes.append(RestoreCase(case, why, plan.by, waits(case)))
        if leader not in present:
            # Where it had taught something, the later cases are taught after it, as at first.
            since = leader.id if retracted.deed.change else None
            state = waits(present[0]) if present else "replaced"
            withdraw(plan, first.question, present, why=why, state=state, since=since)
    return leader
