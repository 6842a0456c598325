"""Errors as responses: one line of JSON for the API, and a calm page for people."""

from collections.abc import Mapping

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from corrigenda.core.errors import CorrigendaError, ModelError, StoreError
from corrigenda.core.typed import storable
from corrigenda.web.jinja import templates


class NotFoundError(CorrigendaError):
    """The address names nothing in this project."""


class StaleError(CorrigendaError):
    """Someone else changed what the reviewer was looking at."""


STATUSES: Mapping[type[Exception], int] = {
    NotFoundError: 404,
    StaleError: 409,
    ModelError: 502,
    StoreError: 503,
}


def status_of(error: CorrigendaError) -> int:
    return next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 400)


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


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(CorrigendaError)
    def refused(request: Request, error: CorrigendaError) -> Response:
        return failure(request, status_of(error), str(error))

    @app.exception_handler(HTTPException)
    def misdirected(request: Request, error: HTTPException) -> Response:
        message = "There is nothing at this address." if error.status_code == 404 else error.detail
        response = failure(request, error.status_code, message)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        problems = (
            f"{'.'.join(map(str, problem['loc'][1:])) or 'The request'}:"
            f" {problem['msg'].removeprefix('Value error, ')}"
            for problem in error.errors()[:3]
        )
        return failure(request, 422, f"{'; '.join(problems)}.")

    @app.exception_handler(Exception)
    def crashed(request: Request, error: Exception) -> Response:
        return failure(request, 500, "Something went wrong. The server's log has the details.")
