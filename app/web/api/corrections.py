"""Corrections, approvals, pending corrections and conflicts."""

from typing import Literal, Self

from fastapi import APIRouter, Response
from pydantic import Field, JsonValue, model_validator

from corrigenda.core.answers import Label
from corrigenda.core.cases import Correction
from corrigenda.core.errors import CorrectionError
from corrigenda.project.previews import Proposed, Tested
from corrigenda.project.results import Confirmation, Conflict, Rewording, Waiting, Withdrawal
from corrigenda.web.api.base import Body, By, Text
from corrigenda.web.confirmations import as_worded
from corrigenda.web.desk import OpenDesk
from corrigenda.web.pending import find_pending

router = APIRouter(tags=["Corrections"])
STALE: dict[int | str, dict[str, object]] = {
    409: {"model": Tested, "description": "The result has changed. This is the new preview."}
}


class Trying(Body):
    dry_run: bool = False
    preview: Text | None = Field(default=None, description="From the reply to a dry run.")


class Correcting(Trying):
    """Give a `message` in a lawyer's words, or a `question` and an `answer` or a `value`."""

    message: Text | None = None
    question: int | Text | None = None
    answer: Label | None = None
    quotes: tuple[Text, ...] = Field(default=(), max_length=20)
    starts: tuple[int, ...] = Field(default=(), description="They pick among repeated passages.")
    because: Text = ""
    only_here: bool = False
    value: JsonValue = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        self.correction()
        return self

    def correction(self) -> str | Correction:
        parts = self.question, self.answer, self.value, self.quotes, self.because
        if self.message is not None and not any(parts):
            return self.message
        if (
            self.message is not None
            or self.question is None
            or (self.answer is None and self.value is None)
        ):
            raise ValueError("give either a message, or a question and an answer")
        return Correction(
            question=self.question,
            answer=self.answer or "yes",
            value=self.value,
            quotes=self.quotes,
            starts=self.starts,
            because=self.because,
        )


class Approving(Body):
    questions: tuple[int, ...] = Field(default=(), description="By default, the passed answers.")
    flagged: bool = False


class Resolving(Body):
    keep: Literal["new", "earlier"]


class Reaffirming(Body):
    contract: Text | None = Field(default=None, description="An id. By default, every contract.")
    was: Text | None = Field(default=None, description="An earlier wording. By default, the last.")
    now: Text | None = Field(default=None, description="If given, it must still be the wording.")


def _try(proposed: Proposed, body: Trying, response: Response) -> Tested:
    tested = proposed.preview() if body.dry_run else proposed.adopt(body.preview)
    if all(result.outcome == "rejected" for result in tested.results):
        raise CorrectionError(" ".join(result.message for result in tested.results))
    if tested.preview and not body.dry_run:
        response.status_code = 409
    return tested


@router.post("/contracts/{id}/corrections", responses=STALE)
def correct(desk: OpenDesk, id: str, body: Correcting, response: Response, by: By = None) -> Tested:
    """Correct answers, or with `dry_run` see the tests and the answers that would move.

    A reviewer's correction `waits` for a teacher: it is saved as pending, and changes nothing yet.
    """
    contract, message = desk.contract(id), body.correction()
    proposed = desk.project.propose(
        contract, message, by=desk.signature(by), only_here=body.only_here
    )
    return _try(proposed, body, response)


@router.post("/contracts/{id}/approvals")
def approve(desk: OpenDesk, id: str, body: Approving, by: By = None) -> list[Confirmation]:
    """Confirm answers as they stand."""
    contract, name = desk.contract(id), desk.signature(by)
    return desk.project.approve(contract, body.questions, flagged=body.flagged, by=name)


@router.delete("/contracts/{id}/confirmations/{question}")
def retract(desk: OpenDesk, id: str, question: int, by: By = None) -> Withdrawal:
    """Withdraw a correction or approval, and what was learned from it."""
    return desk.project.retract(desk.contract(id), question, by=desk.signature(by))


@router.get("/pending")
def list_pending(desk: OpenDesk) -> list[Waiting]:
    """Agents' and reviewers' corrections that wait for a decision."""
    return desk.project.pending()


@router.post("/pending/{id}/accept", responses=STALE)
def accept(desk: OpenDesk, id: int, body: Trying, response: Response, by: By = None) -> Tested:
    """Make a pending correction your own, or with `dry_run` preview it.

    One that is `stale` is accepted only with the `preview` that shows what it would replace.
    """
    held = find_pending(desk.project, id)
    return _try(desk.project.propose_pending(held.id, by=desk.signature(by)), body, response)


@router.delete("/pending/{id}", status_code=204)
def dismiss(desk: OpenDesk, id: int, by: By = None) -> None:
    """Turn a pending correction down."""
    desk.project.dismiss(find_pending(desk.project, id).id, by=desk.signature(by))


@router.get("/conflicts")
def list_conflicts(desk: OpenDesk) -> list[Conflict]:
    """Corrections that cannot be learned without breaking earlier ones."""
    return desk.project.conflicts()


@router.post("/conflicts/{case}/resolve")
def resolve(desk: OpenDesk, case: int, body: Resolving, by: By = None) -> Withdrawal:
    """Choose which side guides other contracts."""
    return desk.project.resolve(case, keep=body.keep, by=desk.signature(by))


@router.get("/rewordings")
def list_rewordings(desk: OpenDesk) -> list[Rewording]:
    """Confirmations that are outdated because their question was reworded."""
    return desk.project.rewordings()


@router.post("/questions/{question}/reaffirm")
def reaffirm(desk: OpenDesk, question: int, body: Reaffirming, by: By = None) -> Withdrawal:
    """Say that a reworded question means the same, so that its confirmations stand again."""
    contract = desk.contract(body.contract) if body.contract else None
    with as_worded(desk.project, question, body.now):
        return desk.project.reaffirm(question, contract, was=body.was, by=desk.signature(by))
