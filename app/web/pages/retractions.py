"""Retracting a confirmed answer, after a question, and undoing that."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from corrigenda.core.errors import ProjectError
from corrigenda.web.notices import Notice
from corrigenda.web.pages.corrections import withdrawn
from corrigenda.web.pages.visit import Posting, Viewing

router = APIRouter()
CHANGED = "That answer changed while you were looking, so nothing was retracted."


@router.get("/contracts/{id}/retract")
def retract_page(visit: Viewing, id: str, question: int) -> Response:
    contract = visit.desk.contract(id)
    try:
        retraction = visit.project.preview_retraction(contract, question, by=visit.by)
    except ProjectError as error:
        return visit.go(f"/contracts/{id}?q={question}", Notice(error.plain, warning=True))
    return visit.page("retract.html", contract=contract, question=question, retraction=retraction)


@router.post("/contracts/{id}/retract")
def retract(
    visit: Posting, id: str, seen: Annotated[str, Form()], question: Annotated[int, Form()]
) -> Response:
    """Only the confirmations that the question named."""
    project, contract = visit.project, visit.desk.contract(id)
    try:
        with project.locked():
            if project.preview_retraction(contract, question, by=visit.by).stamp == seen:
                notice = withdrawn(project.retract(contract, question, by=visit.by))
            else:
                notice = Notice(CHANGED, warning=True)
    except ProjectError as error:
        notice = Notice(error.plain, warning=True)
    return visit.go(f"/contracts/{id}?q={question}", notice)


@router.post("/retractions/{number}/undo")
def reinstate(visit: Posting, number: int) -> Response:
    done = visit.project.reinstate(number, by=visit.by)
    case = done.restored[0]
    return visit.go(f"/contracts/{case.contract}?q={case.question}", withdrawn(done))
