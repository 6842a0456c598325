"""The ways of taking something back. Each picks the cases for `correction.withdraw`."""

from collections.abc import Collection

from corrigenda.core.cases import Case
from corrigenda.core.errors import ProjectError
from corrigenda.memory.store import Store
from corrigenda.method.correction import withdraw
from corrigenda.method.deeds import deed
from corrigenda.method.plan import Plan
from corrigenda.method.settlement import Settlement, settlements, unsettle


def undo(plan: Plan, number: int | None) -> list[Case]:
    """Withdraw a change with its correction, or the next refit would learn it again."""
    target = _latest(plan) if number is None else _behind_change(plan, number)
    if isinstance(target, Settlement):
        return unsettle(plan, target)
    [standing] = [case for case in plan.cases(target.question) if case.first == target.first]
    changes = plan.store.workflows.in_force(target.question)
    number = number or next((c.number for c in changes if c.case == target.id), None)
    why = f"Change {number} was undone." if number else "Undone."
    return _take_back(plan, standing, plan.signed(target) if target == standing else [target], why)


def retract(plan: Plan, standing: Case) -> list[Case]:
    return _take_back(plan, standing, to_retract(plan.store, standing, plan.by), "Retracted.")


def to_retract(store: Store, standing: Case, by: str) -> list[Case]:
    """She retracts her own word if it is there, and else her colleagues'.

    What the same people said before goes too, so that none of it comes back unasked.
    """
    cases = [standing, *store.cases.behind(standing)]
    names = {case.by for case in cases if case.first == standing.first}
    return [case for case in cases if case.by in (names & {by} or names)]


def _take_back(plan: Plan, standing: Case, cases: Collection[Case], why: str) -> list[Case]:
    """If the case in force is among these, the next that waits behind it stands again."""
    waiting = [case for case in plan.store.cases.behind(standing) if case not in cases]
    with deed(plan, "withdrawn", standing.question, why):
        if waiting and standing in cases:
            plan.restore(waiting[0], why)
        withdraw(plan, standing.question, cases, why=why)
    return list(cases)


def _latest(plan: Plan) -> Case | Settlement:
    """The last settlement, or correction that made a change or replaced or seconded an answer."""
    store, asked = plan.store, {q.id: q for q in plan.workflow.playbook.questions}
    standing = {case.first: case for case in store.cases.in_force()}
    taught = {change.case for change in store.workflows.in_force()}
    settled = settlements(store)
    seconding = [case for case in store.cases.seconding() if case.first in standing]

    def undoable(case: Case) -> bool:
        question = asked.get(case.question)
        if case.id in taught or case.kind != "correction" or not (question and case.fits(question)):
            return case.id in taught
        return case in seconding or any(c.first < case.first for c in store.cases.behind(case))

    # A change that was only taught again keeps its place behind later corrections.
    newest = sorted((*standing.values(), *seconding), key=lambda case: -case.id)
    case = next((case for case in newest if not case.copy_of and undoable(case)), None)
    if settled and not (case and store.events.position("case", case.id) > settled[-1].id):
        return settled[-1]
    if case is None:
        raise ProjectError("There is no change to undo.")
    return case


def _behind_change(plan: Plan, number: int) -> Case | Settlement:
    store = plan.store
    change = next((c for c in store.workflows.changes() if c.number == number), None)
    deeds = (done for _, done in store.events.deeds() if done.change == number)
    made_by = [change.case] if change and change.case else [i for d in deeds for i in d.added]
    if not (change and made_by):
        raise ProjectError(
            f"No correction made a change {number}", hint="see `corrigenda log`.", desk=""
        )
    found: tuple[Case | Settlement, ...] = (
        *(each for each in settlements(store) if each.deed.change == number),
        *(case for case in plan.cases(change.question or "") if case.id in made_by),
    )
    if not found:
        raise ProjectError(f"Change {number} has already been taken back.")
    return found[0]
