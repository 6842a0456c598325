"""Contracts and their reviews."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from corrigenda.core.answers import (
    Failure,
    KindName,
    Label,
    Position,
    Review,
    Status,
    Value,
    Verdict,
)
from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.names import folder_name, short_name
from corrigenda.project.forgetting import Forgotten
from corrigenda.web import grid
from corrigenda.web.api.base import Body, By, Text
from corrigenda.web.desk import About, OpenDesk
from corrigenda.web.paging import Page, Paging, paged
from corrigenda.web.uploads import Upload, UploadForm, take_in
from corrigenda.web.worker import Progress

router = APIRouter(tags=["Contracts"])
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FORM = {"schema": {"type": "object", "properties": {"file": _FILES}, "required": ["file"]}}
MULTIPART: dict[str, Any] = {
    "requestBody": {"required": True, "content": {"multipart/form-data": _FORM}}
}


class Cell(Record):
    question: int
    answer: Label | None
    status: Status
    confidence: float
    outdated: bool
    departs: bool
    kind: KindName = "yes_no"
    value: Value | None = None
    position: Position | None = None


class Row(Record):
    contract: str
    file: str
    answers: list[Cell]
    verdict: Verdict | None = None
    folder: str = ""
    added: str = ""
    excerpt: str = ""
    """With `text`, a passage that has its words."""


class Flagged(Cell):
    contract: str
    file: str


class Side(Body):
    we_are: tuple[Text, ...]


class Name(Body):
    name: Text
    folder: Text | None = None
    """By default it stays in its own."""


@router.get("/project")
def describe_project(desk: OpenDesk) -> About:
    """The present workflow, reader and support model."""
    return desk.about()


@router.get("/contracts")
def list_contracts(desk: OpenDesk, filters: Annotated[grid.Filters, Query()]) -> Page[Row]:
    """The grid, newest contract first."""
    found = paged(desk.project.find(filters), filters.page, filters.size)
    excerpts = desk.project.excerpts(filters.text, found.items)
    rows = [
        Row(
            contract=row.contract,
            file=short_name(row.file),
            answers=[Cell(question=n, **c._asdict(), **vars(c)) for n, c in row.cells.items()],
            verdict=row.verdict,
            folder=folder_name(row.file),
            added=row.added,
            excerpt="".join(excerpts.get(row.contract, ())),
        )
        for row in desk.project.grid(found.items)
    ]
    return Page(rows, found.total, found.page, found.pages)


@router.post("/contracts", status_code=202, openapi_extra=MULTIPART)
def upload_contracts(
    desk: OpenDesk, form: UploadForm, response: Response, by: By = None
) -> list[Upload | Failure]:
    """Store files, and review them in the background. `Location` names the batch's record."""
    batch, taken = take_in(desk, form, desk.signature_if_any(by))
    response.headers["Location"] = f"/api/batches/{batch}"
    return taken


@router.get("/contracts/{id}")
def read_review(desk: OpenDesk, id: str) -> Review:
    """A saved review, with confirmations applied and outdated answers marked."""
    return desk.project.saved(desk.contract(id))


@router.get("/contracts/{id}/text")
def read_text(desk: OpenDesk, id: str) -> Contract:
    """The extracted text, in whose code points all offsets count."""
    return desk.contract(id)


@router.put("/contracts/{id}/side")
def set_side(desk: OpenDesk, id: str, body: Side, by: By = None) -> Progress:
    """Say which party we are, and answer the questions about us again in the background."""
    desk.project.set_side(desk.contract(id), body.we_are, by=desk.signature(by))
    desk.worker.review([id], first=True)
    return desk.worker.progress()


@router.put("/contracts/{id}/name")
def rename_contract(desk: OpenDesk, id: str, body: Name, by: By = None) -> Name:
    """Call a contract something else."""
    contract, signed = desk.contract(id), desk.signature(by)
    name = desk.project.rename(contract, body.name, folder=body.folder, by=signed).name
    return Name(name=short_name(name), folder=folder_name(name))


@router.delete("/contracts/{id}")
def forget_contract(
    desk: OpenDesk, id: str, by: By = None, also: Annotated[tuple[str, ...], Query()] = ()
) -> Forgotten:
    """Erase a contract and all that was learned from it, and `also` these versions of it, by id.

    `kept` names the contracts of the same name that are still stored.
    """
    return desk.forget(desk.contract(id), desk.signature(by), also)


@router.get("/queue")
def read_queue(desk: OpenDesk, paging: Annotated[Paging, Query()]) -> Page[Flagged]:
    """What needs review, least sure first."""
    found = paged(desk.project.queue(), paging.page, paging.size)
    rows = {row.contract: row for row in desk.project.grid([x.contract for x in found.items])}
    items = [
        Flagged(
            contract=row.contract,
            file=short_name(row.file),
            question=item.question,
            **cell._asdict(),
            **vars(cell),
        )
        for item in found.items
        if (row := rows.get(item.contract)) and (cell := row.cells.get(item.question))
    ]
    return Page(items, found.total, found.page, found.pages)


@router.post("/refresh", status_code=202)
def refresh(desk: OpenDesk, contract: str | None = None, by: By = None) -> Progress:
    """Answer the outdated questions again in the background, on one contract or on all."""
    if contract is None:
        desk.worker.refresh(desk.signature(by))
    else:
        desk.worker.review([desk.contract(contract).id], first=True)
    return desk.worker.progress()


@router.get("/progress")
def read_progress(desk: OpenDesk) -> Progress:
    """How the background reviews are going, and which answers they moved."""
    return desk.worker.progress()


@router.post("/progress/stop")
def stop_reviews(desk: OpenDesk, by: By = None) -> Progress:
    """Finish the present review and drop the rest, which a refresh takes up again."""
    desk.worker.stop(desk.signature_if_any(by))
    return desk.worker.progress()
