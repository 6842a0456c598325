"""One browser's request: its CSRF token, its reviewer, and how to answer it."""

import re
import secrets
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Form, HTTPException, Request
from pydantic import AfterValidator
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, RedirectResponse, Response

from corrigenda.project.accounts.door import SESSION_SECONDS
from corrigenda.web import access
from corrigenda.web.desk import Desk, OpenDesk
from corrigenda.web.jinja import templates
from corrigenda.web.notices import Notice

Field = Annotated[str, Form()]
Typed = Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n"))]
"""Text from a form, whose line ends the browser has turned into CRLF."""


class Visit:
    def __init__(self, request: Request, desk: Desk) -> None:
        self.request, self.desk, self.project = request, desk, desk.project
        self.csrf = access.cookie(request, "csrf") or secrets.token_urlsafe(24)

    @property
    def by(self) -> str:
        return self.desk.signature(access.cookie(self.request, "name"))

    def check(self, form: FormData) -> None:
        if not access.same(form.get("csrf"), self.csrf):
            raise HTTPException(403, "That form has expired. Go back, reload it and try again.")

    def link(self, **changes: object) -> str:
        """This address, with some of its query changed."""
        query = {**self.request.query_params, **changes}
        kept = urlencode({name: value for name, value in query.items() if value})
        return f"{self.request.scope['path']}?{kept}".removesuffix("?")

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        request, desk = self.request, self.desk
        polling = "x-poll" in request.headers
        waiting, conflicts = self.project.pending(), self.project.conflicts()
        rewordings = self.project.rewordings()
        shared = {
            "about": desk.about(),
            "conflicts": conflicts,
            "decisions": len(waiting) + len(conflicts) + len(rewordings),
            "here": self.link() if request.method == "GET" else "/",
            "link": self.link,
            "may": desk.may,
            "notice": None if polling else desk.notices.take(self.csrf),
            "person": desk.person,
            "playbook": self.project.playbook,
            "reviewer": desk.name_of(access.cookie(request, "name")),
            "rewordings": rewordings,
            "row_of": lambda contract: self.project.grid([contract.id])[0],
            "shared": desk.shared,
            "waiting": waiting,
        }
        return self.bare_page(template, status, **shared | values)

    def bare_page(self, template: str, status: int = 200, /, **values: object) -> Response:
        """A page that shows nothing of the project."""
        html = templates().get_template(template).render(csrf=self.csrf, **values)
        response = HTMLResponse(html, status)
        access.set_cookie(self.request, response, "csrf", self.csrf, access.YEAR)
        return response

    def go(self, address: str, notice: Notice | None = None) -> Response:
        if notice:
            self.desk.notices.leave(self.csrf, notice)
        # A form names where to go back to, and that must not be another site.
        return RedirectResponse(address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else "/", 303)

    def begin(self, session: str, address: str, notice: Notice | None = None) -> Response:
        """Go on in a new session. Any that this browser had ends."""
        self.desk.door.sign_out(access.cookie(self.request, "session"))
        self.desk.notices.take(self.csrf)  # It may have been meant for someone else.
        response = self.go(address, notice)
        access.set_cookie(self.request, response, "session", session, SESSION_SECONDS)
        return response


async def _visit(request: Request, desk: OpenDesk) -> Visit:
    return Visit(request, desk)


async def _posting(request: Request, desk: OpenDesk) -> Visit:
    visit = Visit(request, desk)
    visit.check(await request.form())
    return visit


Viewing = Annotated[Visit, Depends(_visit)]
Posting = Annotated[Visit, Depends(_posting)]
"""A visit whose form carried the browser's CSRF token."""
