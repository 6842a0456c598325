"""Single sign-on by OpenID Connect's code flow. Authlib makes the requests and checks the token."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from corrigenda.core.errors import ProjectError, SignInError
from corrigenda.core.typed import printable
from corrigenda.project.accounts.provider import SECRET, Provider
from corrigenda.web import access

log = logging.getLogger("corrigenda")
TRIP_SECONDS, TRIPS_KEPT = 600, 1024


class Identity(NamedTuple):
    issuer: str
    subject: str
    verified_email: str | None


class Trips:
    """Browsers that have left for the provider. Each may come back once.

    Its state, nonce and PKCE verifier stay here, and its cookie only says which are its own.
    """

    def __init__(self) -> None:
        self._away: dict[str, dict[str, Any]] = {}

    async def begin(self, request: Request, provider: Provider, back: str) -> Response:
        session = request.scope["session"] = {"back": back}
        with _explained(provider):
            callback = f"{request.base_url}sign-in/oidc/callback"
            response: Response = await _client(provider).authorize_redirect(request, callback)
        self._away[trip := secrets.token_urlsafe(32)] = session
        if len(self._away) > TRIPS_KEPT:
            del self._away[next(iter(self._away))]
        access.set_cookie(request, response, "trip", trip, TRIP_SECONDS)
        return response

    async def finish(self, request: Request, provider: Provider) -> tuple[Identity, str]:
        """Who came back, and the page that she had wanted."""
        session = request.scope["session"] = self._away.pop(access.cookie(request, "trip"), None)
        if session is None:
            raise SignInError("That sign-in began too long ago, or in another browser. Try again.")
        with _explained(provider):
            client = _client(provider)
            token = await client.authorize_access_token(request)
            claims = about = token["userinfo"]
            if "email" not in claims and client.server_metadata.get("userinfo_endpoint"):
                about = await client.userinfo(token=token)
        # Some providers write it as a string.
        verified = about.get("email_verified") in (True, "true") and about.get("email")
        email = verified if isinstance(verified, str) else None
        return Identity(provider.issuer, str(claims["sub"]), email), session["back"]


def _client(provider: Provider) -> Any:
    """Made for each step, so that an edited config or the provider's new keys count at once."""
    from authlib.integrations.starlette_client import OAuth

    if not (secret := os.environ.get(SECRET)):
        raise ProjectError(f"{SECRET} is not set")
    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=secret,
        issuer=provider.issuer,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": 15},
    )


@contextmanager
def _explained(provider: Provider) -> Iterator[None]:
    """Whatever a provider sends, the visitor gets one line and the server's log the cause."""
    try:
        yield
    except Exception as error:
        cause = printable(f"{type(error).__name__}: {error}")
        log.warning("Signing in through %s failed: %s", provider.issuer, cause)
        raise SignInError(
            f"Signing in with {provider.name} did not work. Try again; if it fails again, tell"
            " whoever runs this desk, whose log has the cause."
        ) from error
