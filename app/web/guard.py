"""What every request passes before a route sees it: Host, Origin, token and size."""

import re
from urllib.parse import urlencode

from fastapi import HTTPException
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corrigenda.web.access import has_access, is_loopback
from corrigenda.web.failures import failure, is_api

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
    def __init__(self, app: ASGIApp, *, token: str | None, max_upload_mb: int) -> None:
        self._app, self._token, self._max_upload_mb = app, token, max_upload_mb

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

        app = self._refusal(Request(scope)) or self._app
        await app(scope, self._limited(scope, receive), send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host, path = request.headers.get("host", ""), request.scope["path"]
        # A foreign Host on loopback is DNS rebinding, or a proxy that would expose the desk.
        is_local = is_loopback(re.sub(r":\d+$", "", host)) and _is_from_here(request)
        if self._token is None and not is_local:
            problem = "This desk answers only as localhost. To share it, start it with a token."
            return failure(request, 403, problem)
        if request.method not in ("GET", "HEAD") and _is_cross_site(request, host):
            return failure(request, 403, "That request came from another site, so it was refused.")
        is_open = path == "/sign-in" or path.startswith("/static/")
        if self._token is None or is_open or has_access(request, self._token):
            return None
        if is_api(request):
            response = failure(request, 401, "Send the token as `Authorization: Bearer TOKEN`.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        query = request.scope["query_string"].decode("latin-1")
        back = f"{path}?{query}".removesuffix("?") if request.method == "GET" else "/"
        return RedirectResponse(f"/sign-in?{urlencode({'back': back})}", 303)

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
