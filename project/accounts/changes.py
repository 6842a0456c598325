"""Adding, changing and removing accounts. Each is one transaction, with its record."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from corrigenda.core.accounts import ROLES, Account, Role, account_key
from corrigenda.core.errors import AccountError
from corrigenda.core.typed import printable
from corrigenda.memory.accounts import new_stamp
from corrigenda.memory.sessions import Guesses, Sessions
from corrigenda.project.accounts.hashes import hash_name, hash_password, hash_token
from corrigenda.project.accounts.seats import DESK
from corrigenda.project.authors import login
from corrigenda.project.workspace import Workspace

LONGEST_NAME = 80


def find(ws: Workspace, name: str) -> Account:
    if account := ws.store.accounts.named(name):
        return account
    raise AccountError(f'No account is named "{printable(name)}".')


def add(
    ws: Workspace, name: str, role: Role, password: str | None, email: str | None, *, by: str
) -> Account:
    accounts, name = ws.store.accounts, " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise AccountError(f"A name needs 1 to {LONGEST_NAME} characters, none of them invisible.")
    if account_key(name) == DESK.name:
        raise AccountError(f'"{name}" is what the desk signs its own work with. Choose another.')
    _check_role(role)
    hashed = None if password is None else hash_password(password, name)
    with ws.store.db.transaction():
        if taken := accounts.named(name):
            raise AccountError(f"{taken.name} already has an account.")
        if role != "admin" and account_key(name) == account_key(login()) and not _admins(ws):
            raise AccountError(
                f"{name} is this machine's login, and would be left unable to add an admin."
                " Add an admin first."
            )
        accounts.add(name, role, by=by)
        if hashed:
            accounts.change(find(ws, name), "Password set.", by=by, password=hashed)
        if email:
            invite(ws, name, email, None, by=by)
        return find(ws, name)


def remove(ws: Workspace, name: str, *, by: str) -> Account:
    with _changing(ws, name) as account:
        _keep_an_admin(ws, account)
        ws.store.accounts.remove(account, by=by)
    return account


def set_role(ws: Workspace, name: str, role: Role, *, by: str) -> Account:
    _check_role(role)
    with _changing(ws, name) as account:
        if role != account.role:
            _keep_an_admin(ws, account)
            what = f"Role changed from {account.role} to {role}."
            ws.store.accounts.change(account, what, by=by, role=role)
        return find(ws, name)


def set_password(ws: Workspace, name: str, password: str, *, by: str) -> Account:
    hashed = hash_password(password, name)
    with _changing(ws, name) as account:
        columns = {"password": hashed, "stamp": new_stamp()}
        ws.store.accounts.change(account, "Password set.", by=by, **columns)
        Guesses(ws.store.db).forgive(hash_name(name))
        return find(ws, name)


def new_token(ws: Workspace, name: str, *, by: str) -> str:
    token = f"corrigenda_{secrets.token_urlsafe(32)}"
    with _changing(ws, name) as account:
        what = "API token replaced." if account.has_token else "API token made."
        ws.store.accounts.change(account, what, by=by, token=hash_token(token))
    return token


def revoke_token(ws: Workspace, name: str, *, by: str) -> Account:
    with _changing(ws, name) as account:
        if not account.has_token:
            raise AccountError(f"{account.name} has no API token.")
        ws.store.accounts.change(account, "API token revoked.", by=by, token=None)
        return find(ws, name)


def invite(ws: Workspace, name: str, email: str | None, subject: str | None, *, by: str) -> Account:
    accounts, provider = ws.store.accounts, ws.config.oidc
    email, subject = (email or "").strip() or None, (subject or "").strip() or None
    if email and not (re.fullmatch(r"[^@\s<>]+@[^@\s<>]+", email) and email.isprintable()):
        raise AccountError(f'"{printable(email)}" is not an e-mail address.')
    if subject and not subject.isprintable():
        raise AccountError("An identifier has no invisible characters.")
    issuer = provider.issuer if subject and provider else None
    if subject and not issuer:
        raise AccountError("An identifier is one provider's. Set [oidc] in corrigenda.toml first.")
    with _changing(ws, name) as account:
        others = (
            accounts.with_email(email) if email else None,
            accounts.with_identity(issuer, subject) if issuer and subject else None,
        )
        if other := next((each for each in others if each and each.id != account.id), None):
            raise AccountError(f"{other.name} is already invited as that person.")
        what = f"Invited as {subject or email}." if subject or email else "Invitation withdrawn."
        columns = {"email": email, "issuer": issuer, "subject": subject}
        # Whoever was linked before may be signed in still.
        ended = {"stamp": new_stamp()} if account.linked else {}
        accounts.change(account, what, by=by, **columns, **ended)
        return find(ws, name)


def after_restore(ws: Workspace, *, by: str) -> None:
    """A backup cannot know which of its sessions and tokens were ended later, so all are."""
    accounts, what = ws.store.accounts, "API token revoked, as the project was restored."
    with ws.store.db.transaction():
        Sessions(ws.store.db).clear()
        for account in accounts.all():
            if account.has_token:
                accounts.change(account, what, by=by, token=None)


@contextmanager
def _changing(ws: Workspace, name: str) -> Iterator[Account]:
    with ws.store.db.transaction():
        yield find(ws, name)


def _check_role(role: str) -> None:
    if role not in ROLES:
        raise AccountError(f'"{printable(role)}" is no role. Choose from {", ".join(ROLES)}.')


def _admins(ws: Workspace) -> list[Account]:
    return [account for account in ws.store.accounts.all() if account.role == "admin"]


def _keep_an_admin(ws: Workspace, leaving: Account) -> None:
    if _admins(ws) == [leaving]:
        raise AccountError(f"{leaving.name} is the last admin. Make someone else an admin first.")
