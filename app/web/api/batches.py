"""The record of uploads and refreshes."""

from typing import Annotated

from fastapi import APIRouter, Query

from corrigenda.memory.batches import Batch, BatchFile
from corrigenda.web.batches import Files, find_batch
from corrigenda.web.desk import OpenDesk
from corrigenda.web.paging import Page, Paging, paged

router = APIRouter(tags=["Contracts"])
Paged = Annotated[Paging, Query()]


@router.get("/batches")
def list_batches(desk: OpenDesk, paging: Paged) -> Page[Batch]:
    """Each upload and refresh, newest first, with how many files met each fate."""
    found = paged(desk.project.batches.numbers(), paging.page, paging.size)
    batches = list(filter(None, map(desk.project.batches.get, found.items)))
    return Page(batches, found.total, found.page, found.pages)


@router.get("/batches/{number}")
def read_batch(desk: OpenDesk, number: int, paging: Paged) -> Page[BatchFile]:
    """What became of each file of a batch. Those that went wrong come first."""
    return paged(Files(desk.project, find_batch(desk.project, number)), paging.page, paging.size)


@router.delete("/batches/{number}", status_code=204)
def erase_batch(desk: OpenDesk, number: int) -> None:
    """Erase a batch's record, which names its files. The contracts stay."""
    desk.project.erase_batch(find_batch(desk.project, number).batch)
