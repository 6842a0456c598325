"""Reviews as files."""

from typing import Literal

from fastapi import APIRouter, Response

from corrigenda.export import export
from corrigenda.export.memo import file_stem
from corrigenda.web.desk import OpenDesk
from corrigenda.web.downloads import download

router = APIRouter(tags=["Contracts"])


@router.get("/export/{format}", response_class=Response)
def export_reviews(
    desk: OpenDesk,
    format: Literal["xlsx", "csv", "json", "docx", "zip"],
    contract: str | None = None,
) -> Response:
    """Every saved review, or one contract's, as a file."""
    chosen = None if contract is None else [desk.contract(contract)]
    made = export(desk.project, format, chosen)
    name = f"{file_stem(chosen[0].name)} review" if chosen else "reviews"
    return download(made.data, f"{name}.{format}", made.media_type)
