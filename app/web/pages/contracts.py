"""A contract beside its answers, its name, and erasing it."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response

from corrigenda.core.answers import Review
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.core.names import folder_name
from corrigenda.export.reading import for_reading
from corrigenda.export.report import findings
from corrigenda.export.words import count, support_models
from corrigenda.project.originals import NEVER_KEPT, NOT_KEPT
from corrigenda.project.sides import SideError
from corrigenda.web import confirmations, highlights
from corrigenda.web.notices import Notice
from corrigenda.web.pages.visit import Field, Posting, Viewing, Visit

router = APIRouter()


@router.post("/contracts/{id}/refresh")
def refresh_contract(visit: Posting, id: str, back: Field = "/") -> Response:
    visit.desk.worker.review([visit.desk.contract(id).id], first=True)
    return visit.go(back)


@router.post("/contracts/{id}/side")
def set_side(visit: Posting, id: str, we_are: Field = "") -> Response:
    try:
        visit.project.set_side(visit.desk.contract(id), we_are, by=visit.by)
    except SideError as error:
        return visit.go(f"/contracts/{id}", Notice(error.plain, warning=True, unsaved=True))
    visit.desk.worker.review([id], first=True)
    return visit.go(f"/contracts/{id}")


@router.get("/contracts/{id}/name")
def name_page(visit: Viewing, id: str) -> Response:
    return _name_page(visit, id)


@router.post("/contracts/{id}/name")
def rename(visit: Posting, id: str, name: Field = "", folder: Field = "") -> Response:
    contract = visit.desk.contract(id)
    try:
        visit.project.rename(contract, name, folder=folder, by=visit.by)
    except ProjectError as error:
        return _name_page(visit, id, 400, name=name, folder=folder, problem=error.plain)
    return visit.go(f"/contracts/{id}", Notice("The name was saved."))


def _name_page(visit: Visit, id: str, status: int = 200, **typed: str) -> Response:
    contract = visit.desk.contract(id)
    [row] = visit.project.grid([id])
    shown = {"name": contract.name, "folder": folder_name(row.file), "problem": "", **typed}
    renamings = visit.project.renamings(contract)
    return visit.page("name.html", status, row=row, renamings=renamings, **shown)


@router.get("/contracts/{id}")
def contract_page(visit: Viewing, id: str, q: int = 0, view: str = "") -> Response:
    contract, busy = visit.desk.contract(id), visit.desk.worker.has(id)
    review, playbook = _saved(visit, contract), visit.project.playbook
    answers = review.answers if review else ()
    about, formats = visit.desk.about(), visit.project.original_formats(contract)
    has_pages = "pdf" in formats and bool(contract.pages)
    if review:
        ran = {"reader": review.reader, "support_model": support_models(review)}
        about = about.model_copy(update={"workflow": review.workflow, **ran})
    return visit.page(
        "contract.html",
        about=about,
        playbook=playbook,
        contract=contract,
        review=review,
        findings=findings(playbook, review and for_reading(contract, review)),
        formats=formats,
        has_pages=has_pages,
        real=has_pages and view == "pages",
        no_original=NOT_KEPT if visit.project.config.keep_originals else NEVER_KEPT,
        chosen=q,
        busy=busy,
        failure=visit.desk.worker.failure(id),
        lines=highlights.lines(contract, answers),
        spaced=highlights.is_spaced(contract),
        stamp=partial(confirmations.stamp, answers),
        shaped_by=visit.project.shaped_by,
        parties=visit.project.parties(contract) if playbook.takes_sides else (),
    )


def _saved(visit: Visit, contract: Contract) -> Review | None:
    return visit.project.saved(contract) if visit.project.is_reviewed(contract) else None


@router.get("/contracts/{id}/forget")
def forget_page(visit: Viewing, id: str) -> Response:
    contract = visit.desk.contract(id)
    return visit.page("forget.html", contract=contract, versions=visit.project.versions(contract))


@router.post("/contracts/{id}/forget")
def forget(visit: Posting, id: str, also: Annotated[tuple[str, ...], Form()] = ()) -> Response:
    done = visit.desk.forget(visit.desk.contract(id), visit.by, also)
    title = f"Erased {count(len(done.erased), 'contract')}, with all that was learned there."
    left = (*(f"Still stored, with the same name: {each}." for each in done.kept), *done.warnings)
    return visit.go("/", Notice(title, left, warning=bool(left)))
