"""Taking a lawyer's corrections: read, check, record, teach, and tell her what happened."""

import logging
from collections.abc import Sequence
from functools import partial

from corrigenda.core.answers import Quote
from corrigenda.core.cases import Case, Correction, Pending, Standing
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrectionError, ModelError, PlaybookError
from corrigenda.core.meter import metering
from corrigenda.core.passages import passages, quote_at
from corrigenda.core.question import Question
from corrigenda.core.typed import storable
from corrigenda.memory.database import now
from corrigenda.method.parse import Unreadable, parse_message
from corrigenda.method.teach import Verdict
from corrigenda.project import reviewing
from corrigenda.project.plan import Plan
from corrigenda.project.reporting import rejected, report
from corrigenda.project.results import CorrectionResult
from corrigenda.project.workspace import Workspace
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.quotes import index_of
from corrigenda.workflows.llm import OpenAIReader

log = logging.getLogger("corrigenda")
Message = str | Correction | Sequence[Correction]


def correct_all(
    ws: Workspace, contract: Contract, message: Message, *, by: str, **options: bool
) -> list[CorrectionResult]:
    with metering() as parsing:
        entries = _read_message(ws, contract, message)
    results = [correct(ws, contract, entry, None, by=by, **options) for entry in entries]
    # What a model spent on reading the message is charged to its first correction.
    return [
        *(first.model_copy(update={"usage": first.usage + parsing.usage}) for first in results[:1]),
        *results[1:],
    ]


def _read_message(
    ws: Workspace, contract: Contract, message: Message
) -> Sequence[Correction | Unreadable]:
    if not isinstance(message, str):
        return [message] if isinstance(message, Correction) else message
    entries = parse_message(storable(message), found=lambda q: index_of(contract).find(q).found)
    loose = [entry.words for entry in entries if isinstance(entry, Unreadable)]
    if loose and isinstance(reader := ws.engine.reader, OpenAIReader):
        from corrigenda.method.llm import parse_free_form

        try:
            if understood := parse_free_form(reader.chat, ws.playbook, "\n".join(loose)):
                return [*(entry for entry in entries if isinstance(entry, Correction)), *understood]
        except (ModelError, CorrectionError) as error:
            log.warning("The model could not make a correction of it either: %s", error)
    return entries or [Unreadable(words=message, problem="The message holds no correction.")]


def correct(
    ws: Workspace,
    contract: Contract,
    entry: Correction | Unreadable,
    accepting: Pending | None,
    *,
    by: str,
    dry_run: bool = False,
    only_here: bool = False,
    pending: bool = False,
) -> CorrectionResult:
    if isinstance(entry, Unreadable):
        return rejected(ws, None, entry.problem)
    try:
        question = ws.playbook.question(entry.question)
        quotes, notes = _check_quotes(contract, question, entry)
    except (PlaybookError, CorrectionError) as error:
        return rejected(ws, entry, str(error))

    if pending and not dry_run:
        return _hold(ws, contract, entry.model_copy(update={"question": question.id}), by)
    if ws.store.reviews.latest(contract.id) is None:
        reviewing.review(ws, ws.workflow(), contract)

    with ws.lock, metering() as meter:
        plan = Plan(ws, by)
        start = plan.workflow
        if accepting:
            plan.also(partial(ws.store.cases.decide, accepting, accepted=True, by=by))
        case = Case(
            id=0,
            contract=contract.id,
            question=question.id,
            answer=entry.answer,
            quotes=quotes or _readers_evidence(ws, contract, question, entry),
            quoted=bool(quotes),
            because=storable(entry.because),
            teaches=not only_here,
            by=by,
            at=now(),
        )
        case, repeated = _record(plan, case, entry)
        # Her answer is saved before any teaching, so it stands whatever follows.
        if not dry_run:
            plan.commit()
        verdict, failure = None, None
        try:
            verdict = _teach(plan, case, repeated)
        except ModelError as error:
            failure = str(error)
        if not dry_run:
            plan.commit()
        result = report(plan, start, case, verdict, repeated=repeated, failure=failure)
    update = {"notes": (*notes, *result.notes), "usage": meter.usage, "dry_run": dry_run}
    if dry_run:
        update |= {"workflow": start.number, "change": None, "case": None}
    return result.model_copy(update=update)


def _check_quotes(
    contract: Contract, question: Question, correction: Correction
) -> tuple[tuple[Quote, ...], list[str]]:
    notes: list[str] = []
    quotes, starts = [], dict(enumerate(correction.starts))
    for position, words in enumerate(correction.quotes):
        match = index_of(contract).find(storable(words), near=starts.get(position))
        if match.start is None or match.end is None or not match.found:
            nearest = " ".join((match.nearest or "").split())
            raise CorrectionError(
                f"Question {question.number}: your quote is not in {contract.name}. {match.reason}"
                + (f" The nearest passage is: “{nearest}”" if nearest else "")
            )
        quotes.append(quote_at(contract, match.start, match.end))
        notes += match.warnings
    return () if correction.answer == "not mentioned" else tuple(dict.fromkeys(quotes)), notes


def _readers_evidence(
    ws: Workspace, contract: Contract, question: Question, correction: Correction
) -> tuple[Quote, ...]:
    """A yes or no is never saved without a quote, so where she gave none, take the closest."""
    if correction.answer == "not mentioned":
        return ()
    saved = ws.store.reviews.latest(contract.id)
    for answer in saved.answers if saved else ():
        if answer.id == question.id and (answer.quotes or answer.closest):
            return answer.quotes or tuple(filter(None, [answer.closest]))
    spans = [(p.start, p.end) for p in passages(contract)] or [(0, len(contract.text))]
    vectors = embed([question.statement, *(contract.text[start:end] for start, end in spans)])
    return (quote_at(contract, *spans[int((vectors[1:] @ vectors[0]).argmax())]),)


def _record(plan: Plan, case: Case, correction: Correction) -> tuple[Case, bool]:
    """The case in force after this correction, and whether it already was."""
    old = [c for c in plan.cases(case.question) if c.contract == case.contract]
    for earlier in old:
        if (
            (earlier.answer, earlier.teaches) == (case.answer, case.teaches)
            and (not case.quoted or set(earlier.quotes) == set(case.quotes))
            and case.because in ("", earlier.because)
        ):
            return earlier, True
    if old:
        plan.withdraw(case.question, old, why="Superseded by a later correction.")
    return plan.add(case, correction), False


def _teach(plan: Plan, case: Case, repeated: bool) -> Verdict:
    if not case.teaches:
        return Verdict(Standing(outcome="not_needed"))
    standing = plan.ws.store.cases.standings(case.question).get(case.id) if repeated else None
    if standing and not standing.passed:
        return Verdict(standing)
    if standing and plan.passes(case):
        return Verdict(Standing(outcome="not_needed"))
    return plan.learn(case)


def _hold(ws: Workspace, contract: Contract, correction: Correction, by: str) -> CorrectionResult:
    cases = ws.store.cases
    with ws.store.db.transaction():
        ws.store.contracts.add(contract)
        same = [
            p.id for p in cases.pending() if (p.contract, p.correction) == (contract.id, correction)
        ]
        id = same[0] if same else cases.add_correction(contract.id, correction, by=by, pending=True)
    return CorrectionResult(
        question=ws.playbook.question(correction.question).number,
        outcome="pending",
        workflow=ws.store.workflows.last_number(),
        answer=correction.answer,
        pending=id,
        message=f"Nothing changes until a person confirms it: `corrigenda pending --accept {id}`.",
    )
