"""What a tab needs to know about the unsaved typing that it keeps."""

from typing import Annotated

from fastapi import APIRouter, Query

from corrigenda.web.pages.visit import Viewing

router = APIRouter()


@router.get("/forgotten")
def forgotten(visit: Viewing, id: Annotated[tuple[str, ...], Query()] = ()) -> list[str]:
    """Which of these contracts have been erased, so that the tab can drop their words too."""
    return sorted(visit.project.forgotten().intersection(id))
