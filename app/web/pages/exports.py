"""Exporting what the grid shows, in the background."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import JSONResponse

from corrigenda.core.errors import CorrigendaError
from corrigenda.web import access
from corrigenda.web.downloads import download_export
from corrigenda.web.export_job import ExportJob
from corrigenda.web.exports import Format, shown_by
from corrigenda.web.failures import NotFoundError, is_api
from corrigenda.web.grid import Filters
from corrigenda.web.pages.visit import Field, Posting, Viewing, Visit

router = APIRouter()
SMALL_SECONDS = 1.0
"""An export that is done so soon comes as a plain download."""


def _owner(visit: Visit) -> Hashable:
    """One browser, until someone else signs in there."""
    return visit.csrf, access.cookie(visit.request, "session")


def own_exports(visit: Visit) -> list[ExportJob]:
    return visit.desk.exports.of(_owner(visit))


@router.post("/exports")
def start_export(
    visit: Posting,
    filters: Annotated[Filters, Query()],
    format: Annotated[Format, Form()],
    back: Field = "/",
) -> Response:
    exports, chosen = visit.desk.exports, shown_by(visit.project, filters)
    if not chosen.ids:
        raise CorrigendaError("No contract matches any longer, so there is nothing to export.")
    job = exports.start(format, chosen, _owner(visit))
    exports.traffic.end(visit.request.scope)
    ready = job.ended.wait(SMALL_SECONDS) and not job.error
    if is_api(visit.request):
        return JSONResponse({"file": f"/exports/{job.id}"})
    return visit.go(f"/exports/{job.id}" if ready else back)


@router.get("/exports/{id}")
def fetch_export(visit: Viewing, id: str) -> Response:
    return download_export(visit.desk.exports.find(id, _owner(visit)))


@router.post("/exports/{id}/delete")
def delete_export(visit: Posting, id: str, back: Field = "/") -> Response:
    with suppress(NotFoundError):  # It had expired.
        visit.desk.exports.dismiss(visit.desk.exports.find(id, _owner(visit)))
    return visit.go(back)
