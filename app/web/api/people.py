"""Whose token this is. Accounts are managed on the pages and the command line, not by token."""

from fastapi import APIRouter

from corrigenda.core.accounts import Account
from corrigenda.web.desk import OpenDesk

router = APIRouter(tags=["Accounts"])


@router.get("/me")
def read_own_account(desk: OpenDesk) -> Account | None:
    """The caller's name and role; null if the project has no accounts."""
    return desk.person
