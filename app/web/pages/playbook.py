"""Editing the playbook."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from corrigenda.core.errors import CorrigendaError, PlaybookError
from corrigenda.web import playbook_edits
from corrigenda.web.failures import StaleError, status_of
from corrigenda.web.notices import Notice
from corrigenda.web.pages.visit import Posting, Typed, Viewing, Visit

router = APIRouter()


class Edited(BaseModel):
    id: str = ""
    version: str = ""
    title: Typed = ""
    statement: Typed = ""
    opposite: Typed = ""
    yes: Typed = ""
    no: Typed = ""
    not_mentioned: Typed = ""
    prefer: str = ""


@router.get("/playbook")
def playbook_page(visit: Viewing) -> Response:
    return _page(visit, Edited(), None)


@router.post("/playbook")
def save_question(visit: Posting, form: Annotated[Edited, Form()]) -> Response:
    fields = form.model_dump(exclude={"id", "version"})
    try:
        question = playbook_edits.save_question(visit.project, form.id, fields, form.version)
    except (PlaybookError, StaleError) as error:
        return _page(visit, form, error)
    return visit.go("/playbook", Notice(f"Saved question {question.number}."))


@router.post("/playbook/remove")
def remove_question(visit: Posting, form: Annotated[Edited, Form()]) -> Response:
    try:
        question = playbook_edits.remove_question(visit.project, form.id, form.version)
    except (PlaybookError, StaleError) as error:
        return _page(visit, form, error)
    return visit.go("/playbook", Notice(f"Removed question {question.number}, {question.title}."))


def _page(visit: Visit, typed: Edited, error: CorrigendaError | None) -> Response:
    """After an error, what she typed is shown again, beside the question as it now stands."""
    return visit.page(
        "playbook.html",
        status_of(error) if error else 200,
        typed=typed,
        blank=Edited(),
        problem=error and str(error),
        stale=isinstance(error, StaleError),
        version_of=playbook_edits.version_of,
    )
