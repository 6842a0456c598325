"""Signing in, the reviewer's name, and the API's table of contents."""

from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Form, Response

from corrigenda.web import access
from corrigenda.web.pages.visit import Posting, Viewing

router = APIRouter()
Field = Annotated[str, Form()]


@router.get("/sign-in")
def sign_in_page(visit: Viewing, back: str = "/") -> Response:
    if visit.desk.token is None:
        return visit.go("/")
    name = access.cookie(visit.request, "name")
    return visit.bare_page("sign_in.html", back=back, name=name, problem=None)


@router.post("/sign-in")
def sign_in(visit: Posting, name: Field = "", token: Field = "", back: Field = "/") -> Response:
    wanted, name = visit.desk.token, access.tidy_name(name)
    if wanted is None:
        return visit.go("/")
    if not (name and access.same(token.strip(), wanted)):
        problem = "That is not this desk’s token." if name else "Give your name."
        return visit.bare_page("sign_in.html", 401, back=back, name=name, problem=problem)
    response, session = visit.go(back), access.new_session(wanted)
    access.set_cookie(visit.request, response, "session", session, access.SESSION_SECONDS)
    access.set_cookie(visit.request, response, "name", name, access.YEAR)
    return response


@router.post("/sign-out")
def sign_out(visit: Posting) -> Response:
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
