"""A contract's own file, and a PDF's real pages."""

from fastapi import APIRouter, Response

from corrigenda.core.errors import ProjectError
from corrigenda.export.memo import file_stem
from corrigenda.web.desk import OpenDesk
from corrigenda.web.downloads import download
from corrigenda.web.failures import NotFoundError

router = APIRouter(tags=["Originals"])
NOT_MARKED = "The quote is on this page, but could not be marked. See the text view."


@router.get("/contracts/{id}/original", response_class=Response)
def download_original(desk: OpenDesk, id: str) -> Response:
    """The file that the contract was read from."""
    contract = desk.contract(id)
    if (original := desk.project.original(contract)) is None:
        raise NotFoundError(f"The original of {contract.name} is not in the project.")
    return download(original.data, f"{file_stem(contract.name)}.{original.format}")


@router.get("/contracts/{id}/pages/{page}", response_class=Response)
def read_page(desk: OpenDesk, id: str, page: int) -> Response:
    """One page of a PDF, as a JPEG."""
    try:
        return Response(desk.project.page_image(desk.contract(id), page), media_type="image/jpeg")
    except ProjectError as error:
        raise NotFoundError(error.plain) from error


@router.get("/contracts/{id}/pages/{page}/marks", response_class=Response)
def read_marks(desk: OpenDesk, id: str, page: int, question: int = 0) -> Response:
    """An SVG to lay over that page. It marks one answer's quotes, or without a `question` all."""
    contract = desk.contract(id)
    answers = desk.project.saved(contract).answers if desk.project.is_reviewed(contract) else ()
    quotes = [quote for a in answers if question in (0, a.question) for quote in a.quotes]
    quotes = quotes or [a.closest for a in answers if a.question == question and a.closest]
    try:
        found = desk.project.page_marks(contract, page, quotes)
    except ProjectError as error:
        raise NotFoundError(error.plain) from error
    boxes = "".join(
        f'<rect x="{b.left:.2%}" y="{b.top:.2%}" width="{b.width:.2%}" height="{b.height:.2%}"/>'
        for each in found
        for b in each
    )
    note = f'<text x="12" y="22" fill="#a3271b" font-family="sans-serif">{NOT_MARKED}</text>'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg"><g fill="#f5c518" opacity=".38">{boxes}</g>'
        f"{'' if all(found) else note}</svg>"
    )
    return Response(svg, media_type="image/svg+xml")
