"""Editing the playbook."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from corrigenda.core.errors import CorrigendaError, PlaybookError
from corrigenda.export.words import count
from corrigenda.web import playbook_edits
from corrigenda.web.failures import StaleError, status_of
from corrigenda.web.notices import Notice
from corrigenda.web.pages.visit import Posting, Viewing, Visit
from corrigenda.web.question_form import QuestionForm

router = APIRouter()
ASKS_FOR_A_VALUE = (
    "It asks for a value, but will be answered yes or no. Set its kind of answer to “{}”."
)
OUTDATES = "The new wording outdates {}. If it means the same, say so under Decisions."


@router.get("/playbook")
def playbook_page(visit: Viewing) -> Response:
    return _page(visit, QuestionForm(), None)


@router.post("/playbook")
def save_question(visit: Posting, form: Annotated[QuestionForm, Form()]) -> Response:
    fields, by = form.fields(), visit.by
    try:
        question = playbook_edits.save_question(visit.project, form.id, fields, form.version, by)
    except (PlaybookError, StaleError) as error:
        return _page(visit, form, error)
    hint = (ASKS_FOR_A_VALUE.format(question.lacks_kind),) * bool(question.lacks_kind)
    reworded = (each for each in visit.project.rewordings() if each.id == question.id)
    if outdated := sum(len(each.confirmations) for each in reworded):
        hint += (OUTDATES.format(count(outdated, "confirmed answer")),)
    return visit.go(
        "/playbook", Notice(f"Saved question {question.number}.", hint, warning=bool(hint))
    )


@router.post("/playbook/remove")
def remove_question(visit: Posting, form: Annotated[QuestionForm, Form()]) -> Response:
    try:
        question = playbook_edits.remove_question(visit.project, form.id, form.version, visit.by)
    except (PlaybookError, StaleError) as error:
        return _page(visit, form, error)
    return visit.go("/playbook", Notice(f"Removed question {question.number}, {question.title}."))


def _page(visit: Visit, typed: QuestionForm, error: CorrigendaError | None) -> Response:
    """After an error, what she typed is shown again, beside the question as it now stands."""
    return visit.page(
        "playbook.html",
        status_of(error) if error else 200,
        typed=typed,
        blank=QuestionForm(),
        form_of=QuestionForm.of,
        problem=error and error.plain,
        stale=isinstance(error, StaleError),
        version_of=playbook_edits.version_of,
    )
