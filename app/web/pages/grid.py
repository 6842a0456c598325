"""The grid and the queue."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from corrigenda.core.documents import SUFFIXES
from corrigenda.export.reading import for_reading
from corrigenda.project.accounts.door import SESSION_SECONDS
from corrigenda.web import access, batches, grid
from corrigenda.web.notices import Notice
from corrigenda.web.pages.exports import own_exports
from corrigenda.web.pages.visit import Viewing
from corrigenda.web.paging import PageNumber, nearest_page

router = APIRouter()


@router.get("/")
def grid_page(visit: Viewing, filters: Annotated[grid.Filters, Query()]) -> Response:
    # Progress is read first: if it says that the work is done, the grid holds all of it.
    project, progress = visit.project, visit.desk.worker.progress()
    found, totals = (
        nearest_page(project.find(filters), filters.page, filters.size),
        project.totals(),
    )
    return visit.page(
        "grid.html",
        found=found,
        rows=project.grid(found.items),
        excerpts=project.excerpts(filters.text, found.items),
        filters=filters,
        contracts=totals.contracts,
        totals=totals,
        progress=progress,
        exports=own_exports(visit),
        told=batches.to_tell(
            project, visit.desk.signature_if_any(access.cookie(visit.request, "name"))
        ),
        summary=batches.summary,
        queued=visit.desk.worker.has,
        suffixes=sorted(SUFFIXES),
        max_upload_mb=visit.desk.max_upload_mb,
    )


@router.get("/queue")
def queue_page(visit: Viewing, page: PageNumber = 1) -> Response:
    project = visit.project
    found = nearest_page(project.queue(), page, 25)
    rows = {row.contract: row for row in project.grid([item.contract for item in found.items])}
    reviews = {c.id: for_reading(c, project.saved(c)) for c in map(visit.desk.contract, rows)}
    items = [
        (item, reviews[item.contract].answer(item.question))
        for item in found.items
        if item.contract in rows
    ]
    return visit.page("queue.html", found=found, items=items, rows=rows)


@router.get("/queue/next")
def next_in_queue(visit: Viewing, contract: str = "", q: int = 0) -> Response:
    """The answer after hers, also once hers has left the queue. With no contract, the first."""
    last = access.cookie(visit.request, "queue")
    here = grid.place(visit.project, contract, q, last) if contract else None
    if (item := grid.after(visit.project.queue(), here)) is None:
        return visit.go("/queue")
    wrapped = Notice("That was the end of the queue. This is its first answer.")
    address = f"/contracts/{item.contract}?q={item.question}"
    response = visit.go(address, wrapped if here and item < here else None)
    access.set_cookie(visit.request, response, "queue", grid.mark(item), SESSION_SECONDS)
    return response
