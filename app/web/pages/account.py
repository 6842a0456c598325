"""A person's own page: her password and her API token."""

from fastapi import APIRouter, Depends, Response

from corrigenda.core.accounts import Account
from corrigenda.core.errors import AccountError, GuessingError, RoleError, SignInError
from corrigenda.web import access
from corrigenda.web.failures import NotFoundError, status_of
from corrigenda.web.notices import Notice
from corrigenda.web.pages.visit import Field, Posting, Viewing, Visit


async def in_person(visit: Viewing) -> None:
    """Else a stolen token could make itself a way in that outlasts its revocation."""
    if visit.desk.person and access.bearer(visit.request) is not None:
        raise RoleError("An API token cannot manage accounts. Sign in to do that.")


router = APIRouter(dependencies=[Depends(in_person)])


@router.get("/account")
def account_page(visit: Viewing) -> Response:
    return _page(visit)


@router.post("/account/password")
def change_password(
    visit: Posting, current: Field = "", password: Field = "", again: Field = ""
) -> Response:
    name, door, address = _me(visit).name, visit.desk.door, access.address(visit.request)
    try:
        if password != again:
            raise AccountError("The two new passwords differ. Nothing was changed.")
        try:
            door.check_password(name, current, address)
        except GuessingError:
            raise
        except SignInError as error:
            raise AccountError("That is not your present password. Nothing was changed.") from error
        visit.project.set_password(name, password)
    except AccountError as error:
        return _page(visit, status_of(error), problem=error.plain)
    notice = Notice("Your password was changed, and you were signed out everywhere else.")
    return visit.begin(door.admit(_me(visit)), "/account", notice)


@router.post("/account/token")
def make_token(visit: Posting) -> Response:
    return _page(visit, token=visit.project.new_token(_me(visit).name))


@router.post("/account/token/revoke")
def revoke_token(visit: Posting) -> Response:
    visit.project.revoke_token(_me(visit).name)
    return visit.go("/account", Notice("Your API token was revoked."))


def _me(visit: Visit) -> Account:
    if visit.desk.person is None:
        raise NotFoundError("This desk has no accounts.")
    return visit.desk.person


def _page(visit: Visit, status: int = 200, problem: str = "", token: str = "") -> Response:
    return visit.page("account.html", status, me=_me(visit), problem=problem, token=token)
