"""What a visitor who is not signed in is told, and where she is led back to afterwards."""

import re
from urllib.parse import urlencode

from fastapi.routing import iter_route_contexts
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from corrigenda.web.failures import failure, is_api

UNSAVED = "Your session had ended, so nothing was saved. Sign in, and send it again."


def to_sign_in(request: Request) -> Response:
    path, reading = request.scope["path"], request.method in ("GET", "HEAD")
    if "x-poll" in request.headers or is_api(request):
        message = "Send a valid token as `Authorization: Bearer TOKEN`."
        if "sec-fetch-site" in request.headers:  # Only browsers send that.
            message = "Your session has ended. Sign in again." if reading else UNSAVED
        response = failure(request, 401, message)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    if reading:
        asked = request.scope["query_string"].decode("latin-1")
        query = {"back": f"{path}?{asked}".removesuffix("?")}
    else:
        query = {"back": _page_of_form(request), "unsaved": "1"}
    return RedirectResponse(f"/sign-in?{urlencode(query)}", 303)


def _page_of_form(request: Request) -> str:
    """A page that only a form leads to, as a preview is, gives way to the nearest above it."""
    host = re.escape(request.headers.get("host", ""))
    sender = re.fullmatch(rf"(?i)https?://{host}(/[^?]*)(.*)", request.headers.get("referer", ""))
    path, query = sender.groups() if sender else ("", "")
    pages = [r for r in iter_route_contexts(request.app.routes) if "GET" in (r.methods or ())]
    while path and not any(page.path_regex.match(path) for page in pages):
        path, query = path.rpartition("/")[0], ""
    return f"{path}{query}" or "/"
