"""The firm's OpenID Connect provider: the `[oidc]` table of a config."""

from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, field_validator

from corrigenda.core.base import Record

SECRET = "CORRIGENDA_OIDC_SECRET"
"""The variable that holds the client secret."""


class Provider(Record):
    model_config = ConfigDict(frozen=True, extra="forbid")

    issuer: str
    client_id: str = Field(min_length=1)
    name: str = "single sign-on"
    """The button says "Sign in with" this."""

    @field_validator("issuer")
    @classmethod
    def _is_private(cls, issuer: str) -> str:
        parts = urlsplit(issuer)
        local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        if not (local or (parts.scheme == "https" and parts.hostname)):
            raise ValueError("must start with https://, unless the provider is on this machine")
        return issuer
