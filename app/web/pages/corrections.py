"""Correcting and approving; agents' pending corrections; conflicts."""

import logging
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field

from corrigenda.core.answers import Label
from corrigenda.core.cases import Correction
from corrigenda.core.errors import CorrectionError
from corrigenda.export.words import count, short_name
from corrigenda.project.grid.filters import Blank
from corrigenda.project.previews import Proposed, Tested
from corrigenda.project.results import Withdrawal
from corrigenda.web import confirmations
from corrigenda.web.failures import StaleError
from corrigenda.web.jinja import OUTCOMES
from corrigenda.web.notices import Notice, Offer
from corrigenda.web.pages.visit import Posting, Typed, Viewing, Visit
from corrigenda.web.pending import find_pending

router = APIRouter()
Seen = Annotated[str, Form()]
CLASHES = "On question {}, another answer was confirmed on the same words. See Decisions."


class Correcting(BaseModel):
    """An answer with its passages, or without a `question` a typed sentence."""

    question: str = ""
    answer: Label | None = None
    quote: list[Typed] = Field(default_factory=list, max_length=20)
    start: list[Annotated[int | None, Blank]] = Field(default_factory=list)
    because: Typed = ""
    value: Typed = ""
    message: Typed = ""
    only_here: bool = False
    preview: str | None = None
    """Present once she has seen a preview and chosen to go on."""
    again: bool = False
    """She asked for another preview instead."""
    wording: str = ""
    """That of the question which she was answering."""

    @property
    def passages(self) -> list[tuple[str, int]]:
        starts = dict(enumerate(self.start))
        return [(x.strip(), starts.get(n) or 0) for n, x in enumerate(self.quote) if x.strip()]

    def correction(self) -> str | Correction:
        if not self.question:
            return self.message.strip()
        value = self.value.strip() if self.answer != "not mentioned" else ""
        if self.answer is None and not value:
            raise CorrectionError("Choose yes, no or not mentioned.")
        return Correction(
            question=self.question,
            answer=self.answer or "yes",
            value=value or None,
            quotes=tuple(text for text, _ in self.passages),
            starts=tuple(start for _, start in self.passages),
            because=self.because.strip(),
        )


@router.post("/contracts/{id}/correct")
def correct(visit: Posting, id: str, form: Annotated[Correcting, Form()]) -> Response:
    contract, message = visit.desk.contract(id), form.correction()
    proposed = visit.project.propose(contract, message, by=visit.by, only_here=form.only_here)
    seen = None if form.again else form.preview
    with confirmations.as_worded(visit.project, form.question, form.wording):
        return _preview_or_adopt(visit, proposed, seen, form=form, held=None)


@router.post("/contracts/{id}/correct/cancel")
def cancel(visit: Posting, id: str, form: Annotated[Correcting, Form()]) -> Response:
    asked = (each.number for each in visit.project.playbook.questions if each.id == form.question)
    notice = Notice("Nothing was saved. Your words are back in the form.", unsaved=True, typed=form)
    return visit.go(f"/contracts/{id}?q={next(asked, 0)}", notice)


@router.get("/contracts/{id}/correct")
def leave_preview(visit: Viewing, id: str) -> Response:
    """Signing in again leads here from a preview, which only its form can bring back."""
    return visit.go(f"/contracts/{id}")


@router.get("/pending/{id}/accept")
def leave_pending_preview(visit: Viewing) -> Response:
    return visit.go("/decisions")


@router.post("/pending/{id}/accept")
def accept(visit: Posting, id: int, preview: Annotated[str | None, Form()] = None) -> Response:
    held = find_pending(visit.project, id)
    proposed = visit.project.propose_pending(held.id, by=visit.by)
    return _preview_or_adopt(visit, proposed, preview, form=None, held=held)


def _preview_or_adopt(
    visit: Visit, proposed: Proposed, seen: str | None, **more: object
) -> Response:
    tested = proposed.preview() if seen is None else proposed.adopt(seen)
    for result in tested.results:
        if result.at_desk:
            logging.getLogger("corrigenda").warning("%s", result.error)
    if tested.saved:
        if any(result.conflict for result in tested.results):
            return visit.go("/decisions", _corrected(tested))
        address = f"/contracts/{proposed.contract.id}?q={tested.results[0].question or 0}"
        return visit.go(address, _corrected(tested))
    status = 200 if tested.readable else 400
    return visit.page(
        "preview.html",
        status if seen is None else 409,
        contract=proposed.contract,
        tested=tested,
        stale=seen is not None,
        **more,
    )


def _corrected(tested: Tested) -> Notice:
    results = tested.results
    lines = [f"Question {r.question}: {r.plain}" if r.question else r.plain for r in results]
    lines += [note for result in results for note in result.notes]
    if tested.waits:
        return Notice("Sent to a teacher. It waits under Decisions.", tuple(lines))
    return Notice(
        title=f"Saved. {'; '.join(dict.fromkeys(OUTCOMES[r.outcome] for r in results))}.",
        lines=tuple(lines),
        moves=tuple(move for result in results for move in result.moves),
        warning=any(result.outcome not in ("adopted", "not_needed") for result in results),
        offer=Offer("Refresh", "/refresh") if any(r.case and r.error for r in results) else None,
    )


@router.post("/contracts/{id}/approve")
def approve(visit: Posting, id: str, seen: Seen, question: Annotated[int, Form()] = 0) -> Response:
    """One answer, or without a `question` all that passed."""
    contract, questions = visit.desk.contract(id), [question] if question else []
    try:
        with confirmations.as_seen(visit.project, contract, questions, seen):
            approved = visit.project.approve(contract, questions, by=visit.by)
        what = f"question {question}" if question else count(len(approved), "answer")
        notice = Notice(f"Approved {what}.")
        if clashing := [str(case.question) for case in approved if case.outcome == "conflict"]:
            notice = Notice(notice.title, (CLASHES.format(", ".join(clashing)),), warning=True)
    except StaleError as error:
        notice = Notice(error.plain, warning=True)
    return visit.go(f"/contracts/{id}?q={question}", notice)


@router.get("/decisions")
def decisions_page(visit: Viewing) -> Response:
    return visit.page("decisions.html", stored=visit.project.contract)


@router.post("/reaffirm")
def reaffirm(
    visit: Posting, question: Seen, was: Seen, now: Seen, contract: Annotated[str, Form()] = ""
) -> Response:
    """For one contract, or without a `contract` for all that were confirmed under `was`."""
    only = visit.desk.contract(contract) if contract else None
    with confirmations.as_worded(visit.project, question, now):
        done = visit.project.reaffirm(question, only, was=was, by=visit.by)
    return visit.go("/decisions", withdrawn(done))


@router.post("/pending/{id}/dismiss")
def dismiss(visit: Posting, id: int) -> Response:
    visit.project.dismiss(find_pending(visit.project, id).id, by=visit.by)
    return visit.go("/decisions", Notice("Dismissed. Nothing was changed."))


@router.post("/conflicts/{case}/resolve")
def resolve(
    visit: Posting, case: int, keep: Annotated[Literal["new", "earlier"], Form()]
) -> Response:
    return visit.go("/decisions", withdrawn(visit.project.resolve(case, keep=keep, by=visit.by)))


def withdrawn(withdrawal: Withdrawal, title: str = "") -> Notice:
    lines = [
        f"{case.signed}’s {case.kind}, “{case.said}”, stands again on {short_name(case.file)}."
        for case in withdrawal.restored
    ]
    lines += [
        f"Retested question {retested.confirmation.question} on"
        f" {short_name(retested.confirmation.file)}: {OUTCOMES[retested.outcome].lower()}."
        for retested in withdrawal.retested
    ]
    unlearned = any(each.outcome not in ("adopted", "not_needed") for each in withdrawal.retested)
    offer = None
    if withdrawal.retraction:
        offer = Offer("Undo", f"/retractions/{withdrawal.retraction}/undo")
    elif withdrawal.settlement:
        offer = Offer("Undo", f"/settlements/{withdrawal.settlement}/undo")
    return Notice(title or withdrawal.message, tuple(lines), withdrawal.moves, unlearned, offer)
