"""The people who share a project, and their roles."""

import unicodedata
from typing import Literal, get_args

from corrigenda.core.base import Record

Role = Literal["viewer", "reviewer", "teacher", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each includes those before it."""


def includes(role: Role, needed: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(needed)


def a(role: Role) -> str:
    return f"an {role}" if role == "admin" else f"a {role}"


def account_key(name: str) -> str:
    """The same for names that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(folded.split())


class Account(Record):
    """A person, as an admin sees her. It holds no secret."""

    id: int
    name: str
    role: Role
    has_password: bool = False
    has_token: bool = False
    email: str | None = None
    """The address that is invited to sign in as her through the firm's provider."""
    linked: bool = False
    """Whether the provider's own identifier for her is known. From then on, that alone counts."""


class AccountChange(Record):
    name: str
    what: str
    by: str
    at: str
