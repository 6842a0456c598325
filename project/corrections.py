"""A lawyer's message, taken through `method.correction` under the lock, and reported."""

from collections.abc import Sequence

from corrigenda.core.cases import Correction, Pending
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrectionError, PlaybookError
from corrigenda.core.meter import metering
from corrigenda.method import correction as method
from corrigenda.method.evidence import find_evidence
from corrigenda.method.message import say_back
from corrigenda.method.parse import NotUnderstood
from corrigenda.method.writes import AcceptPending
from corrigenda.project import reviews, submissions
from corrigenda.project.correction_report import rejected, report
from corrigenda.project.pending import has_confirmed, waiting
from corrigenda.project.results import CorrectionResult
from corrigenda.project.workspace import Workspace

Message = str | Correction | Sequence[Correction]
WAITS = "Nothing changes until a teacher accepts it."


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
) -> Sequence[Correction | NotUnderstood]:
    if not isinstance(message, str):
        return [message] if isinstance(message, Correction) else message
    return method.understand(ws.engine.reader, ws.playbook, contract, message)


def correct(
    ws: Workspace,
    contract: Contract,
    entry: Correction | NotUnderstood,
    accepting: Pending | None,
    *,
    by: str,
    dry_run: bool = False,
    only_here: bool = False,
    pending: bool = False,
) -> CorrectionResult:
    if isinstance(entry, NotUnderstood):
        return rejected(ws, None, entry.problem)
    try:
        question = ws.playbook.question(entry.question)
        evidence = find_evidence(ws.store, contract, question, entry)
    except (PlaybookError, CorrectionError) as error:
        return rejected(ws, entry, str(error))

    if pending and not dry_run:
        entry = entry.model_copy(update={"question": question.id})
        held = _hold(ws, contract, entry, by, only_here)
        understood = say_back(question, entry.answer, evidence.value, evidence.quotes)
        return held.model_copy(update={"understood": understood})
    if ws.store.reviews.latest(contract.id) is None:
        reviews.review(ws, ws.workflow(), contract)

    has_accounts = ws.store.accounts.exist()
    proposer = accepting.by if has_accounts and accepting and accepting.by != by else ""
    with ws.lock, metering() as meter:
        plan = ws.plan(by, dry_run=dry_run)
        if accepting:
            plan.writes.append(AcceptPending(accepting, by))
        done = method.correct(plan, contract, entry, teaches=not only_here, proposed_by=proposer)
        result = report(ws, plan, done)
    update = {"usage": meter.usage, "dry_run": dry_run}
    if dry_run:
        update |= {"workflow": plan.start.number, "change": None, "case": None}
    if pending and has_accounts:
        update["notes"] = *result.notes, WAITS
    result = result.model_copy(update=update)
    return result if only_here else submissions.truthful(ws, contract, result)


def _hold(
    ws: Workspace, contract: Contract, correction: Correction, by: str, only_here: bool
) -> CorrectionResult:
    cases, has_accounts = ws.store.cases, ws.store.accounts.exist()
    ws.workflow(pin=False)  # Puts on record the wording that its author saw.
    with ws.store.db.transaction():
        ws.store.contracts.add(contract)
        same = [
            p.id
            for p in cases.pending()
            if (p.contract, p.correction, p.only_here) == (contract.id, correction, only_here)
            if p.by == by or not has_accounts
        ]
        how = {"pending": True, "only_here": only_here}
        id = same[0] if same else cases.add_correction(contract.id, correction, by=by, **how)
        replaces = tuple(held.replaces for held in waiting(ws) if held.id == id and held.replaces)
    confirm = f"Nothing changes until a person confirms it: `corrigenda pending --accept {id}`."
    return CorrectionResult(
        question=ws.playbook.question(correction.question).number,
        outcome="pending",
        workflow=ws.store.workflows.last_number(),
        answer=correction.answer,
        pending=id,
        replaces=replaces,
        notes=tuple(map(has_confirmed, replaces)),
        message=WAITS if has_accounts else confirm,
    )
