"""Errors as responses: one line of JSON for the API, and a calm page for people."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from corrigenda.core.errors import (
    ASK,
    CorrigendaError,
    GuessingError,
    ModelError,
    RoleError,
    SignInError,
    StoreError,
)
from corrigenda.core.typed import storable
from corrigenda.core.validation import cause_of
from corrigenda.web.jinja import templates


class NotFoundError(CorrigendaError):
    """The address names nothing in this project."""


class StaleError(CorrigendaError):
    """Someone else changed what the reviewer was looking at."""


STATUSES: Mapping[type[Exception], int] = {
    GuessingError: 429,
    SignInError: 401,
    RoleError: 403,
    NotFoundError: 404,
    StaleError: 409,
    ModelError: 502,
    StoreError: 503,
}
UNEXPECTED = "Something went wrong. The server's log has the details."
ASTRAY = {
    404: "There is nothing at this address.",
    405: "This address cannot be opened that way. Go back, and use the page's own button.",
}
_TYPE = re.compile(r"int|str|(constrained|function)-.*|.*\[.*")


def status_of(error: CorrigendaError) -> int:
    return next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 400)


def told(error: CorrigendaError) -> str:
    """What the desk says of an error. Advice for whoever runs it goes to the log."""
    if error.hint and error.desk == ASK:
        logging.getLogger("corrigenda").warning("%s", error)
    return error.plain


def is_api(request: Request) -> bool:
    path = request.scope["path"]
    wants_json = request.headers.get("accept") == "application/json"
    return wants_json or path.startswith("/api/") or path == "/openapi.json"


def failure(request: Request, status: int, message: str) -> Response:
    """This reads nothing from the project, which may be what is broken."""
    message = storable(message)
    if is_api(request):
        return JSONResponse({"error": message}, status)
    page = templates().get_template("error.html").render(status=status, message=message)
    return HTMLResponse(page, status)


def _field(place: Sequence[int | str]) -> str:
    """A field's name, without the part of the request or the names of the types that were tried."""
    names = (str(step + 1) if isinstance(step, int) else step for step in place[1:])
    return " ".join(name for name in names if not _TYPE.fullmatch(name))


def _complaint(field: str, problem: Mapping[str, Any]) -> str:
    cause = cause_of(problem, unknown="is not a known field")
    named = field and problem["type"] != "json_invalid"
    subject = f"“{field[:80]}”" if named else "The request"
    if problem["type"] == "value_error":
        return f"{subject} cannot be used: {cause}."
    return f"{subject} {cause}."


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(CorrigendaError)
    def refused(request: Request, error: CorrigendaError) -> Response:
        return failure(request, status_of(error), told(error))

    @app.exception_handler(HTTPException)
    def misdirected(request: Request, error: HTTPException) -> Response:
        message = ASTRAY.get(error.status_code, error.detail)
        response = failure(request, error.status_code, message)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        # A value that fits none of several types is reported once for each.
        problems = {_field(problem["loc"]): problem for problem in reversed(error.errors())}
        first = list(problems.items())[::-1][:3]
        return failure(request, 422, " ".join(_complaint(*each) for each in first))

    @app.exception_handler(Exception)
    def crashed(request: Request, error: Exception) -> Response:
        return failure(request, 500, UNEXPECTED)
