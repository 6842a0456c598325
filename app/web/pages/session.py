"""Signing in, the reviewer's name, and the API's table of contents."""

from collections import defaultdict

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from corrigenda.core.errors import SignInError
from corrigenda.project.accounts.provider import Provider
from corrigenda.web import access
from corrigenda.web.detours import UNSAVED
from corrigenda.web.failures import NotFoundError, status_of
from corrigenda.web.pages.visit import Field, Posting, Viewing, Visit

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(visit: Viewing, back: str = "/", unsaved: bool = False) -> Response:
    if not visit.desk.shared:
        return visit.go("/")
    return _form(visit, back, access.cookie(visit.request, "name"), UNSAVED if unsaved else "")


@router.post("/sign-in")
def sign_in(
    visit: Posting, name: Field = "", password: Field = "", token: Field = "", back: Field = "/"
) -> Response:
    desk, name, address = visit.desk, access.tidy_name(name), access.address(visit.request)
    if not desk.shared:
        return visit.go("/")
    try:
        if not name:
            raise SignInError("Give your name.")
        if desk.has_accounts:
            return visit.begin(desk.door.by_password(name, password, address), back)
        response = visit.begin(desk.door.by_shared_token(token.strip(), address), back)
    except SignInError as error:
        return _form(visit, back, name, error.plain, status_of(error))
    access.set_cookie(visit.request, response, "name", name, access.YEAR)
    return response


# A link leads here, since the policy lets no form lead on to another site.
@router.get("/sign-in/oidc")
async def leave_for_provider(visit: Viewing, back: str = "/") -> Response:
    provider = await run_in_threadpool(_provider, visit)
    try:
        return await visit.desk.trips.begin(visit.request, provider, back)
    except SignInError as error:
        return await run_in_threadpool(_form, visit, back, "", error.plain, 502)


@router.get("/sign-in/oidc/callback")
async def return_from_provider(visit: Viewing) -> Response:
    provider, back = await run_in_threadpool(_provider, visit), "/"
    try:
        identity, back = await visit.desk.trips.finish(visit.request, provider)
        session = await run_in_threadpool(visit.desk.door.by_provider, *identity)
    except SignInError as error:
        return await run_in_threadpool(_form, visit, back, "", error.plain, 401)
    return await run_in_threadpool(visit.begin, session, back)


def _provider(visit: Visit) -> Provider:
    if provider := visit.desk.provider:
        return provider
    raise NotFoundError("This desk has no single sign-on.")


def _form(visit: Visit, back: str, name: str, problem: str, status: int = 200) -> Response:
    how = {"accounts": visit.desk.has_accounts, "provider": visit.desk.provider}
    return visit.bare_page("sign_in.html", status, back=back, name=name, problem=problem, **how)


@router.post("/sign-out")
def sign_out(visit: Posting) -> Response:
    visit.desk.door.sign_out(access.cookie(visit.request, "session"))
    response = visit.go("/sign-in")
    access.set_cookie(visit.request, response, "session", "", 0)
    return response


@router.post("/reviewer")
def rename(visit: Posting, name: Field = "", back: Field = "/") -> Response:
    response = visit.go(back)
    access.set_cookie(visit.request, response, "name", visit.desk.signature(name), access.YEAR)
    return response


@router.get("/api")
def api_page(visit: Viewing) -> Response:
    groups = defaultdict(list)
    for path, methods in visit.request.app.openapi()["paths"].items():
        for method, operation in methods.items():
            groups[operation["tags"][0]].append((method.upper(), path, operation["description"]))
    return visit.page("api.html", groups=groups)
