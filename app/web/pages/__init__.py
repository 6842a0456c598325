"""The pages. Each works with plain forms and links; script only makes them quicker."""

from fastapi import APIRouter

from corrigenda.web.pages import (
    account,
    batches,
    checking,
    contracts,
    corrections,
    drafts,
    exports,
    grid,
    learning,
    people,
    playbook,
    redlines,
    retractions,
    session,
)

router = APIRouter(include_in_schema=False)
for module in (
    grid,
    batches,
    exports,
    contracts,
    redlines,
    corrections,
    retractions,
    drafts,
    learning,
    playbook,
    checking,
    session,
    account,
    people,
):
    router.include_router(module.router)
