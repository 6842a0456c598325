"""The admin's page: who has an account, in what role, and the record of that."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Response
from pydantic import BaseModel

from corrigenda.core.accounts import Role, a, account_key
from corrigenda.core.errors import AccountError, RoleError
from corrigenda.web.failures import status_of
from corrigenda.web.notices import Notice
from corrigenda.web.pages.account import in_person
from corrigenda.web.pages.visit import Posting, Viewing, Visit

router = APIRouter(dependencies=[Depends(in_person)])
Action = Literal["role", "password", "invite", "revoke", "remove"]
CHANGES_SHOWN = 100
FIRST_ELSEWHERE = "The first account is made on the machine that runs this desk."


class Person(BaseModel):
    name: str = ""
    role: Role = "reviewer"
    password: str = ""
    again: str = ""
    email: str = ""


Sent = Annotated[Person, Form()]


@router.get("/people")
def people_page(visit: Viewing) -> Response:
    return _page(visit, Person(), None)


@router.post("/people")
def add_person(visit: Posting, form: Sent) -> Response:
    first = visit.desk.person is None
    try:
        if first and visit.desk.shared:  # Whoever has the token could shut everyone else out.
            raise RoleError(FIRST_ELSEWHERE)
        if first and form.password != form.again:
            raise AccountError("The two passwords differ.")
        by_provider = form.email.strip() and not (form.password or first)
        added = visit.project.add_account(
            form.name,
            "admin" if first else form.role,
            password=None if by_provider else form.password,
            email=form.email.strip(),
            by=visit.by,
        )
    except AccountError as error:
        return _page(visit, form, error)
    notice = Notice(f"Added {added.name} as {a(added.role)}.")
    if first:
        return visit.begin(visit.desk.door.admit(added), "/people", notice)
    return visit.go("/people", notice)


@router.post("/people/{action}")
def change_person(visit: Posting, action: Action, form: Sent) -> Response:
    try:
        said = _change(visit, action, form)
    except AccountError as error:
        return _page(visit, Person(), error)
    own = account_key(form.name) == account_key(visit.by)
    return visit.go("/account" if own and action == "role" else "/people", Notice(said))


def _change(visit: Visit, action: Action, form: Person) -> str:
    project = visit.project
    match action:
        case "role":
            return f"{project.set_role(form.name, form.role).name} is now {a(form.role)}."
        case "password":
            name = project.set_password(form.name, form.password).name
            return f"{name} has a new password, and was signed out everywhere."
        case "invite":
            invited = project.invite(form.name, form.email)
            return f"{invited.name} is invited as {invited.email or 'nobody'}."
        case "revoke":
            return f"{project.revoke_token(form.name).name}’s API token was revoked."
        case "remove":
            return f"{project.remove_account(form.name).name} was removed and signed out."


def _page(visit: Visit, typed: Person, error: AccountError | None) -> Response:
    return visit.page(
        "people.html",
        status_of(error) if error else 200,
        people=visit.project.accounts(),
        changes=visit.project.account_changes()[::-1][:CHANGES_SHOWN],
        provider=visit.desk.provider,
        typed=typed,
        problem=error and error.plain,
        first_elsewhere=FIRST_ELSEWHERE,
    )
