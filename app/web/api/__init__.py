"""The JSON API. It offers what the pages do, and OpenAPI describes it."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from corrigenda.core.base import Record
from corrigenda.web.api import (
    batches,
    checking,
    contracts,
    corrections,
    exports,
    learning,
    originals,
    people,
    playbooks,
    redlines,
)


class Problem(Record):
    error: str


router = APIRouter(
    prefix="/api",
    # This only documents the scheme; the guard enforces it.
    dependencies=[Depends(HTTPBearer(auto_error=False, description="Your token, or the desk's."))],
    responses={"4XX": {"model": Problem, "description": "What is wrong, and what to do."}},
)
for module in (
    contracts,
    batches,
    exports,
    originals,
    redlines,
    corrections,
    learning,
    checking,
    playbooks,
    people,
):
    router.include_router(module.router)
