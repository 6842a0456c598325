"""Reviews as files."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from starlette.background import BackgroundTask

from corrigenda.core.errors import CorrigendaError
from corrigenda.export import Selection
from corrigenda.web.desk import Desk, OpenDesk
from corrigenda.web.downloads import download_export
from corrigenda.web.export_job import ExportJob
from corrigenda.web.exports import Format, in_words, shown_by
from corrigenda.web.grid import Filters

router = APIRouter(tags=["Contracts"])
LOOK_SECONDS = 0.05


class Wanted(Filters):
    contract: str | None = Field(default=None, description="One reviewed contract's id.")


@router.get("/export/{format}", response_class=Response)
async def export_reviews(
    request: Request, desk: OpenDesk, format: Format, wanted: Annotated[Wanted, Query()]
) -> Response:
    """Every contract, oldest first; or every page of the filtered grid; or one contract's review.

    The headers `X-Contracts`, `X-Unreviewed` and `X-Outdated` count what the file holds.
    """
    job = await run_in_threadpool(_start, desk, format, wanted)
    desk.exports.traffic.end(request.scope)
    # The file is finished before it is sent, so that a failure is an error and never half a file.
    while job.busy and not await request.is_disconnected():
        await asyncio.sleep(LOOK_SECONDS)
    if job.busy or job.error:
        await run_in_threadpool(desk.exports.drop, job)
    response = download_export(job)
    response.background = BackgroundTask(desk.exports.drop, job)
    return response


def _start(desk: Desk, format: Format, wanted: Wanted) -> ExportJob:
    if wanted.contract is not None:
        if in_words(wanted):
            raise CorrigendaError("Give `contract` or filters, not both.")
        # The desk's copy is named without its folder.
        contract = desk.project.contract(desk.contract(wanted.contract).id)
        return desk.exports.start(format, [contract])
    if in_words(wanted) or wanted.sort:
        return desk.exports.start(format, shown_by(desk.project, wanted))
    return desk.exports.start(format, Selection(list(desk.project.saved_reviews().names)))
