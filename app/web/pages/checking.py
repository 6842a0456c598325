"""Checking any AI answer."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from corrigenda.core.base import digest
from corrigenda.core.errors import CorrigendaError
from corrigenda.verifier.score import Score
from corrigenda.verifier.support import HHEM
from corrigenda.web import checker
from corrigenda.web.failures import status_of, told
from corrigenda.web.pages.visit import Posting, Typed, Viewing, Visit

router = APIRouter()


class Checking(BaseModel):
    do: Literal["correct", "hallucinated", "own", "evaluate"] = "evaluate"
    source: Typed = ""
    question: Typed = ""
    response: Typed = ""
    without_source: bool = False
    written: str = ""
    """A hash of what the model wrote, so that an edited response loses the model's name."""
    own: Typed = ""
    """Her own response, while an example stands in its place."""
    opened: str = ""
    """The scenario that the form began with."""


@router.get("/check")
def check_page(visit: Viewing, scenario: str | None = None) -> Response:
    stored = checker.scenarios()
    chosen = stored[0] if scenario is None else next((s for s in stored if s.id == scenario), None)
    if chosen is None:
        return _page(visit, Checking())
    texts = {"source": chosen.source, "question": chosen.question, "response": chosen.correct}
    return _page(visit, Checking.model_validate(texts | {"opened": chosen.id}))


@router.post("/check")
def check(visit: Posting, form: Annotated[Checking, Form()]) -> Response:
    try:
        if form.do == "evaluate":
            source = None if form.without_source else form.source
            return _page(
                visit, form, checker.evaluate(visit.project, form.question, form.response, source)
            )
        if _example(visit, form) is None:
            form.own = form.response
        if form.do == "own":
            form.response = form.own
        else:
            reply = checker.respond(visit.project, form.question, form.source, form.do)
            form.response, form.written = reply.text, _written(reply.text, reply.kind, reply.model)
    except CorrigendaError as error:
        return _page(visit, form, error=error)
    return _page(visit, form)


def _written(text: str, kind: str, model: str | None) -> str:
    return digest(text.split(), kind, model)


def _example(visit: Visit, form: Checking) -> checker.Reply | None:
    """The response, unless the words are her own."""
    scenario, model = checker.matching(form.question, form.source), checker.writer(visit.project)
    for kind in checker.INSTRUCTIONS:
        if model and form.written == _written(form.response, kind, model):
            return checker.Reply(text=form.response, kind=kind, model=model)
        if scenario and form.response.split() == getattr(scenario, kind).split():
            return checker.Reply(text=form.response, kind=kind, model=None)
    return None


def _page(
    visit: Visit, form: Checking, score: Score | None = None, error: CorrigendaError | None = None
) -> Response:
    return visit.page(
        "check.html",
        status_of(error) if error else 200,
        form=form,
        scenarios=checker.scenarios(),
        echo=visit.request.method == "POST",
        scenario=checker.matching(form.question, form.source),
        model=checker.writer(visit.project),
        reply=_example(visit, form),
        score=score,
        hhem=HHEM,
        problem=error and told(error),
    )
