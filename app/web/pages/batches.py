"""Uploading and refreshing, and the record of each batch."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from corrigenda.core.answers import Failure
from corrigenda.web import batches
from corrigenda.web.failures import is_api
from corrigenda.web.notices import Notice
from corrigenda.web.pages.visit import Field, Posting, Viewing
from corrigenda.web.paging import PageNumber, nearest_page
from corrigenda.web.uploads import UploadForm, take_in

router = APIRouter()


@router.post("/contracts")
def upload(visit: Viewing, form: UploadForm) -> Response:
    visit.check(form)  # `Posting` would parse the form again, and spool it to disk.
    batch, taken = take_in(visit.desk, form, visit.by)
    if is_api(visit.request):
        problems = [each.error for each in taken if isinstance(each, Failure)]
        return JSONResponse({"batch": batch, "problems": problems})
    return visit.go("/")


@router.post("/refresh")
def refresh(visit: Posting, back: Field = "/") -> Response:
    visit.desk.worker.refresh(visit.by)
    return visit.go(back)


@router.post("/progress/dismiss")
def dismiss_progress(visit: Posting, back: Field = "/") -> Response:
    visit.project.batches.dismiss(visit.by)
    return visit.go(back)


@router.post("/progress/stop")
def stop_reviews(visit: Posting, back: Field = "/") -> Response:
    visit.desk.worker.stop(visit.by)
    return visit.go(back)


@router.get("/batches")
def batches_page(visit: Viewing, page: PageNumber = 1) -> Response:
    found = nearest_page(visit.project.batches.numbers(), page, 20)
    listed = filter(None, map(visit.project.batches.get, found.items))
    return visit.page("batches.html", found=found, batches=listed, summary=batches.summary)


@router.get("/batches/{number}")
def batch_page(visit: Viewing, number: int, page: PageNumber = 1) -> Response:
    batch = batches.find_batch(visit.project, number)
    return visit.page(
        "batch.html",
        batch=batch,
        found=nearest_page(batches.Files(visit.project, batch), page, 100),
        summary=batches.summary,
        FATES=batches.FATES,
    )


@router.post("/batches/{number}/erase")
def erase_batch(visit: Posting, number: int) -> Response:
    visit.project.erase_batch(batches.find_batch(visit.project, number).batch)
    return visit.go("/batches", Notice("The record was erased. Its contracts are still here."))
