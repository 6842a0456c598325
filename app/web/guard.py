"""What every request passes before a route sees it: Host, Origin, sign-in, role and size."""

import re

from fastapi import HTTPException
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corrigenda.core.accounts import Account
from corrigenda.core.errors import CorrigendaError, SignInError
from corrigenda.project.accounts.roles import require
from corrigenda.web import access
from corrigenda.web.access import is_loopback
from corrigenda.web.desk import Desk
from corrigenda.web.detours import to_sign_in
from corrigenda.web.failures import failure, status_of, told
from corrigenda.web.permissions import role_for

MEGABYTE = 2**20
UPLOADS = ("/contracts", "/api/contracts")
FORM_OVERHEAD = 64 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, *, desk: Desk) -> None:
        self._app, self._desk, self._max_upload_mb = app, desk, desk.max_upload_mb

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        if scope["type"] != "http":
            return
        # Contracts must not outlive `forget` in a browser's cache.
        cache = "no-cache" if scope["path"].startswith("/static/") else "no-store"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update({**HEADERS, "Cache-Control": cache})
            await send(message)

        app = await run_in_threadpool(self._refusal, Request(scope)) or self._app
        await app(scope, self._limited(scope, receive), send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host, desk = request.headers.get("host", ""), self._desk
        # A foreign Host on loopback is DNS rebinding, or a proxy that would expose the desk.
        is_local = is_loopback(re.sub(r":\d+$", "", host)) and _is_from_here(request)
        if not (is_local or desk.shared):
            problem = (
                "This desk answers only as localhost. To share it, give it accounts or a token."
            )
            return failure(request, 403, problem)
        if request.method not in ("GET", "HEAD") and _is_cross_site(request, host):
            return failure(request, 403, "That request came from another site, so it was refused.")
        role = role_for(request.method, request.scope["path"])
        try:
            if role != "anyone" and (person := self._identify(request)):
                require(person, role)
                request.state.person = person
        except CorrigendaError as error:
            if status_of(error) == 401:
                return to_sign_in(request)
            return failure(request, status_of(error), told(error))
        return None

    def _identify(self, request: Request) -> Account | None:
        """None if the desk lets her in without an account."""
        desk, door = self._desk, self._desk.door
        token, session = access.bearer(request), access.cookie(request, "session")
        if desk.has_accounts:  # The shared token would be a way round the roles.
            if person := door.person(session) if token is None else door.holder(token):
                return person
        elif desk.token is None:
            return None
        elif token is not None:
            door.check_shared_token(token, access.address(request))
            return None
        elif door.has_shared_session(session):
            return None
        raise SignInError("Sign in first.")

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        """Bytes are counted as they arrive, because a body need not declare its length."""
        if scope["path"] in UPLOADS:
            left = self._max_upload_mb * MEGABYTE + FORM_OVERHEAD
            problem = f"An upload may be {self._max_upload_mb} MB at most. Split or compress it."
        else:
            left, problem = MEGABYTE, "That request is larger than 1 MB. Send less text."

        async def counted() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise HTTPException(413, problem)
            return message

        return counted


def _is_from_here(request: Request) -> bool:
    """A request over a Unix socket has no address."""
    return request.client is None or is_loopback(request.client.host)


def _is_cross_site(request: Request, host: str) -> bool:
    """Browsers always send one of these headers with a write; other clients send neither."""
    origin = request.headers.get("origin")
    if origin is not None and origin.partition("://")[2].casefold() != host.casefold():
        return True
    return request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
