"""Settling a conflict between cases, and opening it again."""

from collections.abc import Collection
from typing import NamedTuple

from corrigenda.core.cases import Case
from corrigenda.core.changes import Deed
from corrigenda.memory.store import Store
from corrigenda.method.correction import withdraw
from corrigenda.method.deeds import deed
from corrigenda.method.plan import Plan

SET_ASIDE = "Set aside to settle a conflict."


class Settlement(NamedTuple):
    id: int
    deed: Deed
    copies: list[Case]
    """The answers that it limited to their own contracts, and that still stand."""


def settle(plan: Plan, question: str, kept: Collection[int], losing: Collection[int]) -> list[Case]:
    """The side that loses stays confirmed on its own contract, and teaches nothing."""
    cases = [case for case in plan.cases(question) if case.id in losing]
    with deed(plan, "settled", question, SET_ASIDE):
        for case in cases:
            plan.add(case.model_copy(update={"teaches": False, "copy_of": case.id}))
        plan.again.update(kept)
        withdraw(plan, question, cases, why=SET_ASIDE, state="set_aside")
    return cases


def settlements(store: Store) -> list[Settlement]:
    """Those that can still be undone, oldest first."""
    settled = [(event, done) for event, done in store.events.deeds() if done.kind == "settled"]
    added = (id for _, done in settled for id in done.added)
    standing = {case.id: case for case in store.cases.some(added, in_force=True)}
    return [
        Settlement(event.id, done, copies)
        for event, done in settled
        if (copies := [standing[id] for id in done.added if id in standing])
    ]


def unsettle(plan: Plan, settlement: Settlement) -> list[Case]:
    """The side that lost teaches again, and the later cases are taught again after it."""
    question, why = settlement.deed.question, f"Settlement {settlement.id} was undone."
    with deed(plan, "withdrawn", question, why):
        for copy in settlement.copies:
            if original := plan.store.cases.get(copy.copy_of or 0):
                plan.restore(original, why)
        since = min(case.id for case in plan.restored)
        withdraw(plan, question, settlement.copies, why=why, since=since)
    return settlement.copies
