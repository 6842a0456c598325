"""Contracts and their reviews."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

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
from corrigenda.export.words import short_name
from corrigenda.project.forgetting import Forgotten
from corrigenda.web import grid
from corrigenda.web.api.base import Body, By, Text
from corrigenda.web.desk import About, OpenDesk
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


class Flagged(Cell):
    contract: str
    file: str


class Side(Body):
    we_are: tuple[Text, ...]


@router.get("/project")
def describe_project(desk: OpenDesk) -> About:
    """The present workflow, reader and support model."""
    return desk.about()


@router.get("/contracts")
def list_contracts(desk: OpenDesk, filters: Annotated[grid.Filters, Query()]) -> grid.Page[Row]:
    """The grid, newest contract first."""
    found = grid.paged(filters.apply(desk.project.grid()), filters)
    rows = [
        Row(
            contract=row.contract,
            file=short_name(row.file),
            answers=[
                Cell(question=n, **cell._asdict(), **vars(cell))
                for n, cell in sorted(row.cells.items())
            ],
            verdict=row.verdict,
        )
        for row in found.items
    ]
    return grid.Page(rows, found.total, found.page, found.pages)


@router.post("/contracts", status_code=202, openapi_extra=MULTIPART)
def upload_contracts(desk: OpenDesk, form: UploadForm) -> list[Upload | Failure]:
    """Store files, and review them in the background."""
    return take_in(desk, form)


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


@router.delete("/contracts/{id}")
def forget_contract(
    desk: OpenDesk, id: str, by: By = None, also: Annotated[tuple[str, ...], Query()] = ()
) -> Forgotten:
    """Erase a contract and all that was learned from it, and `also` these versions of it, by id.

    `kept` names the contracts of the same name that are still stored.
    """
    return desk.forget(desk.contract(id), desk.signature(by), also)


@router.get("/queue")
def read_queue(desk: OpenDesk, paging: Annotated[grid.Paging, Query()]) -> grid.Page[Flagged]:
    """What needs review, least sure first."""
    found = grid.paged(grid.queue(desk.project.grid()), paging)
    items = [
        Flagged(
            contract=w.contract,
            file=short_name(w.file),
            question=w.question,
            **w.cell._asdict(),
            **vars(w.cell),
        )
        for w in found.items
    ]
    return grid.Page(items, found.total, found.page, found.pages)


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
def stop_reviews(desk: OpenDesk) -> Progress:
    """Finish the present review and drop the rest, which a refresh takes up again."""
    desk.worker.stop()
    return desk.worker.progress()
