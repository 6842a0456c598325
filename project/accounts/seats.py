"""The ways in which a `Project` comes to know who is acting.

A seat is asked at every call, so that a new role or a removal counts at once. It is given the
call's `by`. It returns the account, or None if no role holds the caller, or else it refuses.
"""

from collections.abc import Callable

from corrigenda.core.accounts import Account
from corrigenda.core.errors import RoleError, SignInError
from corrigenda.memory.accounts import Accounts
from corrigenda.project.accounts.hashes import hash_token
from corrigenda.project.authors import given, login

Seat = Callable[[Accounts, str | None], Account | None]
DESK = Account(id=0, name="the desk", role="reviewer")


def terminal(accounts: Accounts, by: str | None) -> Account | None:
    """Python and the command line. Whoever keeps the folder could edit the database anyway."""
    if not accounts.exist():
        return None
    if name := given(by):
        return _named(accounts, name)
    return _named(accounts, login()) if accounts.ever_named(login()) else None


def signed_in(account: Account) -> Seat:
    """She acts as herself, whatever `by` says."""

    def seat(accounts: Accounts, by: str | None) -> Account:
        if person := accounts.get(account.id):
            return person
        raise SignInError(f"{account.name} no longer has an account, so nothing was changed.")

    return seat


def holding(token: str | None) -> Seat:
    """An agent acts as the person whose API token it holds, until that is revoked."""

    def seat(accounts: Accounts, by: str | None) -> Account | None:
        person = accounts.with_token(hash_token((token or "").strip()))
        if person or not accounts.exist():
            return person
        raise SignInError(
            "This project has accounts, and nobody's API token was given.",
            hint="Make one with `corrigenda user token NAME`, and give it to the MCP server in"
            " CORRIGENDA_TOKEN.",
        )

    return seat


def stranger(accounts: Accounts, by: str | None) -> None:
    """Someone at the desk who has no account."""
    if accounts.exist():
        raise SignInError("This project has accounts, so sign in first. Nothing was changed.")


def background(accounts: Accounts, by: str | None) -> Account | None:
    """The desk's own threads. They review, and do more only in the name of whoever asked."""
    if not accounts.exist():
        return None
    return _named(accounts, by) if by and by != DESK.name else DESK


def _named(accounts: Accounts, name: str) -> Account:
    if person := accounts.named(name):
        return person
    raise RoleError(
        f'This project has accounts, and none is named "{name}", so nothing was done.',
        hint="Give your own name with --by or CORRIGENDA_USER.",
        desk="",
    )
