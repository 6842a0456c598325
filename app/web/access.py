"""Who may use the desk, and under what name."""

import hashlib
import hmac
import ipaddress
import re
import time
from urllib.parse import quote, unquote

from starlette.requests import HTTPConnection
from starlette.responses import Response

from corrigenda.project.authors import author

SESSION_SECONDS = 12 * 3600
YEAR = 365 * 24 * 3600


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.casefold() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def token_problem(token: str) -> str | None:
    if re.fullmatch(r"[!-~]{16,}", token):
        return None
    return "A token needs at least 16 characters, all ASCII, and no spaces."


def same(given: object, wanted: str) -> bool:
    return isinstance(given, str) and hmac.compare_digest(
        given.encode(errors="replace"), wanted.encode()
    )


def cookie(request: HTTPConnection, name: str) -> str:
    return unquote(request.cookies.get(_cookie_name(request, name), ""))


def set_cookie(
    request: HTTPConnection, response: Response, name: str, value: str, age: int
) -> None:
    response.set_cookie(
        _cookie_name(request, name),
        quote(value, safe=""),
        max_age=age,
        httponly=True,
        samesite="lax",
        secure=request.scope["scheme"] == "https",
    )


def _cookie_name(request: HTTPConnection, name: str) -> str:
    """Browsers share cookies between ports, and each port may serve another project."""
    port = re.search(r":(\d+)$", request.headers.get("host", ""))
    return f"corrigenda_{name}_{port[1]}" if port else f"corrigenda_{name}"


def new_session(token: str) -> str:
    """A cookie that proves the token without holding it. A new token ends every session."""
    return _signed(token, str(int(time.time()) + SESSION_SECONDS))


def has_access(request: HTTPConnection, token: str) -> bool:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    if scheme.casefold() == "bearer":
        return same(bearer.strip(), token)
    session = cookie(request, "session")
    ends = session.partition(".")[0]
    return same(session, _signed(token, ends)) and time.time() < int(ends)


def _signed(token: str, ends: str) -> str:
    return f"{ends}.{hmac.new(token.encode(), ends.encode(), hashlib.sha256).hexdigest()}"


def tidy_name(name: str | None) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name or "").split())[:80]


def reviewer(given: str | None, *, shared: bool) -> str:
    """The name to record. Only on loopback may the login stand in for it."""
    return tidy_name(given) or ("" if shared else author())
