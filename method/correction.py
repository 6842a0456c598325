"""How a correction becomes a change, and how that is taken back.

    understand -> check her quotes -> record her answer -> propose -> test -> adopt
                                      withdraw a case   -> roll back -> teach the later ones again

`teach.py` has the loop over proposals, and `trial.py` the four tests.
"""

import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from corrigenda.core.cases import Case, Correction, Standing, State
from corrigenda.core.changes import Change
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.core.parties import our_names
from corrigenda.core.question import Playbook
from corrigenda.core.spans import overlaps
from corrigenda.core.typed import storable
from corrigenda.memory.database import now
from corrigenda.method.base_reader import BaseReader
from corrigenda.method.bench import as_confirmed
from corrigenda.method.deeds import deed
from corrigenda.method.evidence import find_evidence
from corrigenda.method.message import read_message
from corrigenda.method.parse import NotUnderstood
from corrigenda.method.plan import Plan
from corrigenda.method.proposal import Brief
from corrigenda.method.teach import Teaching, teach
from corrigenda.method.twins import quoted_words, with_twins
from corrigenda.workflows.lessons import Lessons

log = logging.getLogger("corrigenda")
UNTESTED = "%s Run `corrigenda refresh` to retest the later corrections."
SUPERSEDED = "Superseded by a later {}."


@dataclass(frozen=True)
class Corrected:
    """What one correction did."""

    case: Case
    repeated: bool
    """Whether that case was in force already."""
    notes: tuple[str, ...]
    teaching: Teaching | None = None
    failure: ModelError | None = None
    """What stopped the tests, if there is no `teaching`."""
    replaced: tuple[Case, ...] = ()
    seconded: bool = False
    """Whether her name was added to a colleague's case."""


def understand(
    reader: BaseReader, playbook: Playbook, contract: Contract, message: str
) -> Sequence[Correction | NotUnderstood]:
    """Code reads what it can of a message, and the reader is offered the rest."""
    return read_message(playbook, contract, message, reader)


def correct(
    plan: Plan, contract: Contract, correction: Correction, *, teaches: bool, proposed_by: str = ""
) -> Corrected:
    """Her answer is saved before any teaching, so it stands whatever follows."""
    question = plan.workflow.playbook.question(correction.question)
    evidence = find_evidence(plan.store, contract, question, correction)
    notes = evidence.notes
    case = Case(
        id=0,
        contract=contract.id,
        question=question.id,
        answer=correction.answer,
        quotes=evidence.quotes,
        quoted=evidence.hers,
        value=evidence.value,
        value_kind=question.kind,
        we_are=our_names(contract) if question.takes_sides else (),
        wording=question.wording,
        because=storable(correction.because),
        teaches=teaches,
        by=plan.by,
        proposed_by=proposed_by,
        at=now(),
    )
    recorded = replace(_record(plan, case, correction), notes=notes)
    case = recorded.case
    plan.commit()
    try:
        teaching = _already_known(plan, case, recorded.repeated) or learn(plan, case)
    except ModelError as error:
        return replace(recorded, failure=error)
    plan.commit()
    return replace(recorded, teaching=teaching)


def learn(
    plan: Plan,
    case: Case,
    earlier: Sequence[Case] | None = None,
    *,
    undisputed: bool = False,
    also: Sequence[int] = (),
) -> Teaching:
    """Change the workflow so that `case` passes, if a change passes the tests.

    An `undisputed` case has been held against the others before, and had no twin among them.
    """
    bench, question = plan.bench, plan.workflow.playbook.question(case.question)
    lessons = plan.workflow.learned(question.id)
    contract = as_confirmed(plan.contract(case.contract), case)
    if earlier is None:
        earlier = [c for c in plan.tests(question.id) if c.id != case.id]
    brief = Brief(
        question=question,
        lessons=bench.reader.usable(lessons),
        case=case,
        contract=contract,
        wrong=bench.read(contract, question, lessons).draft,
        earlier=[(c, as_confirmed(plan.contract(c.contract), c)) for c in earlier],
        others=plan.sample(question.id),
        passes=lambda case, contract, tried: bench.passes(case, contract, question, tried),
        guarded=plan.guarded,
        also=frozenset(also),
    )
    teaching = teach(bench, brief)
    if plan.guarded and not (undisputed and teaching.standing.passed):
        teaching = replace(teaching, standing=with_twins(plan, case, teaching.standing, earlier))
    plan.mark(case, teaching.standing)
    if teaching.adopted:
        change = Change(
            kind="learned",
            question=question.id,
            case=case.id,
            also=tuple(sorted(also)),
            narrow=teaching.adopted.narrow,
            tests=tuple(teaching.trial.checks),
            by=case.by,
            at=now(),
        )
        # Another reader's lessons stay, for the project may go back to that reader.
        idle = (lesson for lesson in lessons if not bench.reader.accepts(lesson))
        plan.change((*idle, *teaching.adopted.lessons), change, teaching.moves)
    return teaching


def withdraw(
    plan: Plan,
    question: str,
    cases: Collection[Case],
    *,
    why: str,
    state: State = "gone",
    since: int | None = None,
) -> None:
    """Leave the question as if these cases had never been, and teach the later ones again.

    With `since`, every case from that one on is taught again, whatever its change rests on.
    """
    for case in cases:
        plan.withdraw(case, why, state)
    late = since or plan.next_case

    def spoiled(change: Change, lessons: Lessons) -> bool:
        return (change.case or 0) >= late or _rest_on_withdrawn(plan, lessons)

    since = min(late, rewind(plan, question, spoiled, why=why))
    try:
        teach_again(plan, question, since)
    except ModelError as error:
        log.warning(UNTESTED, error)


def rewind(
    plan: Plan, question: str, spoiled: Callable[[Change, Lessons], bool], *, why: str
) -> int:
    """Go back to before the first change that is spoiled, or whose own case is withdrawn.

    Gives the oldest case that must then be taught again.
    """
    changes = plan.store.workflows.in_force(question)
    for position, change in enumerate(changes):
        lessons = plan.ledger.lessons_at(change.number, question)
        if change.case in plan.withdrawn or spoiled(change, lessons):
            roll_back(plan, question, changes, position, why=why)
            return min(revoked.first_case for revoked in changes[position:])
    return plan.next_case


def roll_back(plan: Plan, question: str, changes: Sequence[Change], keep: int, *, why: str) -> None:
    """Revoke all but the first `keep` of the question's changes."""
    lessons = plan.ledger.lessons_at(changes[keep - 1].number, question) if keep else ()
    revokes = tuple(change.number for change in changes[keep:])
    plan.change(
        lessons,
        Change(kind="withdrawn", question=question, why=why, revokes=revokes, by=plan.by, at=now()),
    )


def teach_again(plan: Plan, question: str, since: int) -> None:
    """Teach, in order, the cases from `since` on, and any that a withdrawn case stood against."""
    if question not in plan.workflow.fingerprints:
        return
    standings = plan.store.cases.standings(question)
    left = plan.tests(question)
    for case in left:
        standing = standings.get(case.id)
        freed = case.id in plan.again or (
            standing and plan.withdrawn.intersection(standing.against)
        )
        if case.id >= since or freed:
            earlier = [c for c in left if c.id < max(case.id, since) and c != case]
            quiet = standing is not None and standing.passed and not standing.against
            learn(plan, case, earlier, undisputed=quiet and not plan.again)


def supersede(
    plan: Plan, old: Sequence[Case], case: Case, correction: Correction | None = None
) -> Case:
    """Add `case`. The `old` one waits behind it, and stands again if it is taken back."""
    if not old:
        return plan.add(case, correction)
    with deed(plan, "replaced", case.question, why := SUPERSEDED.format(case.kind)):
        withdraw(plan, case.question, old, why=why, state="replaced")
        return plan.add(case, correction)


def _record(plan: Plan, case: Case, correction: Correction) -> Corrected:
    old = [c for c in plan.cases(case.question) if c.contract == case.contract]
    for earlier in old:
        if (
            earlier.fits(plan.workflow.playbook.question(case.question))
            and earlier.we_are == case.we_are
            and earlier.agrees(case.answer, case.value)
            and earlier.teaches == case.teaches
            and (not case.quoted or _same_quotes(earlier, case))
            and case.because in ("", earlier.because)
        ):
            if seconded := all(each.by != case.by for each in plan.signed(earlier)):
                plan.second(earlier, case, correction)
            return Corrected(earlier, True, (), seconded=seconded)
    replaced = tuple(each for earlier in old for each in plan.signed(earlier))
    return Corrected(supersede(plan, old, case, correction), False, (), replaced=replaced)


def _same_quotes(earlier: Case, case: Case) -> bool:
    """The same words in the same places, though one may have left out a full stop."""
    spans = [quote.span for quote in earlier.quotes]
    placed = all(overlaps([quote.span], spans) for quote in case.quotes)
    return placed and quoted_words(earlier) == quoted_words(case)


def _already_known(plan: Plan, case: Case, repeated: bool) -> Teaching | None:
    """The result, where teaching would add nothing."""
    standing = plan.store.cases.standings(case.question).get(case.id) if repeated else None
    if case.teaches and standing and not standing.passed:
        return Teaching(standing)
    if not case.teaches or (standing and plan.passes(case)):
        return Teaching(Standing(outcome="not_needed"))
    return None


def _rest_on_withdrawn(plan: Plan, lessons: Lessons) -> bool:
    return any(not plan.withdrawn.isdisjoint(lesson.cases) for lesson in lessons)
