"""What a request says of its sender: her address, token, cookies and name."""

import hmac
import ipaddress
import re
from urllib.parse import quote, unquote

from starlette.requests import HTTPConnection
from starlette.responses import Response

from corrigenda.project.authors import author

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


def bearer(request: HTTPConnection) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.casefold() == "bearer" else None


def address(request: HTTPConnection) -> str:
    """Whom guesses are counted against. One subscriber has a whole IPv6 /64."""
    host = request.client.host if request.client else ""
    try:
        parsed = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def tidy_name(name: str | None) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name or "").split())[:80]


def reviewer(given: str | None, *, shared: bool) -> str:
    """The name to record. Only on loopback may the login stand in for it."""
    return tidy_name(given) or ("" if shared else author())
