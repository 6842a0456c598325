"""Editing, trying out and reordering the playbook's questions."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from corrigenda.core.errors import CorrigendaError, PlaybookError
from corrigenda.core.question import Question
from corrigenda.export.words import count
from corrigenda.project.playbooks.replacement import gives_up
from corrigenda.project.playbooks.tryout import SAMPLE, Tryout
from corrigenda.web import playbook_edits
from corrigenda.web.failures import StaleError, status_of, told
from corrigenda.web.notices import Notice
from corrigenda.web.pages import playbook_choice
from corrigenda.web.pages.visit import Field, Posting, Viewing, Visit
from corrigenda.web.question_form import QuestionForm

router = APIRouter()
router.include_router(playbook_choice.router)
Typing = Annotated[QuestionForm, Form()]
ASKS_FOR_A_VALUE = (
    "It asks for a value, but will be answered yes or no. Set its kind of answer to “{}”."
)
OUTDATES = "The new wording outdates {}. If it means the same, say so under Decisions."


@router.get("/playbook")
def playbook_page(visit: Viewing, at: str = "", went: str = "") -> Response:
    """`at` is the number of the question that was just moved or saved, which gets the focus."""
    return _page(visit, QuestionForm(), at=at, went=went)


@router.post("/playbook")
def save_question(visit: Posting, form: Typing) -> Response:
    project, fields, by = visit.project, form.fields(), visit.by
    try:
        draft = playbook_edits.draft_question(project, form.id, fields, form.version)
        if form.warned != draft.wording and project.gives_up_training(draft):
            return _page(visit, form, untrained=draft)
        question = playbook_edits.save_question(project, form.id, fields, form.version, by)
    except CorrigendaError as error:
        return _page(visit, form, error)
    hint = _hints(question)
    reworded = (each for each in project.rewordings() if each.id == question.id)
    if outdated := sum(len(each.confirmations) for each in reworded):
        hint += (OUTDATES.format(count(outdated, "confirmed answer")),)
    notice = Notice(f"Saved question {question.number}.", hint, warning=bool(hint))
    return visit.go(f"/playbook?at={question.number}", notice)


@router.post("/playbook/try")
def try_question(visit: Posting, form: Typing) -> Response:
    try:
        draft = playbook_edits.draft_question(visit.project, form.id, form.fields(), form.version)
        tryout = visit.project.try_question(draft, start=form.start, by=visit.by)
    except CorrigendaError as error:
        return _page(visit, form, error)
    untrained = draft if tryout.untrained else None
    return _page(visit, form, untrained=untrained, tryout=tryout)


@router.post("/playbook/remove")
def remove_question(visit: Posting, form: Typing) -> Response:
    try:
        question = playbook_edits.remove_question(visit.project, form.id, form.version, visit.by)
    except (PlaybookError, StaleError) as error:
        return _page(visit, form, error)
    how = "The others are numbered from 1. To bring it back, go back to an earlier playbook."
    return visit.go("/playbook", Notice(f"Removed “{question.title}”.", (how,)))


@router.post("/playbook/move")
def move_question(visit: Posting, question: Field, order: Field, to: Field = "") -> Response:
    """`to` is a place, or from a button a direction and a place, as in "up 3"."""
    went, _, place = to.strip().rpartition(" ")
    number = int(place) if place.isdecimal() and len(place) < 9 else 0
    try:
        moved = playbook_edits.move_question(visit.project, question, number, order, visit.by)
    except (PlaybookError, StaleError) as error:
        return visit.go("/playbook", Notice(error.plain, warning=True))
    notice = Notice(f"“{moved.title}” is now question {moved.number}.")
    return visit.go(f"/playbook?at={moved.number}&went={went}", notice)


def _hints(question: Question) -> tuple[str, ...]:
    return (ASKS_FOR_A_VALUE.format(question.lacks_kind),) * bool(question.lacks_kind)


def _page(
    visit: Visit,
    typed: QuestionForm,
    error: CorrigendaError | None = None,
    *,
    untrained: Question | None = None,
    tryout: Tryout | None = None,
    at: str = "",
    went: str = "",
) -> Response:
    """What she typed and has not saved is shown again, beside the question as it now stands."""
    return visit.page(
        "playbook.html",
        status_of(error) if error else 200,
        typed=typed,
        unsaved=bool(error or untrained or tryout),
        blank=QuestionForm(),
        form_of=QuestionForm.of,
        problem=error and told(error),
        stale=isinstance(error, StaleError),
        untrained=untrained,
        gives_up=gives_up,
        tryout=tryout,
        hints=_hints(tryout.question) if tryout else (),
        sample=SAMPLE,
        at=at,
        went=went,
        version_of=playbook_edits.version_of,
    )
