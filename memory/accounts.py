"""Accounts, and the record of what was done to them. Secrets reach this file only as hashes."""

import secrets
from typing import NamedTuple

from corrigenda.core.accounts import Account, AccountChange, Role, account_key
from corrigenda.core.typed import storable
from corrigenda.memory.database import Database, now

SHOWN = (
    "id, name, role, email, password IS NOT NULL AS has_password,"
    " token IS NOT NULL AS has_token, subject IS NOT NULL AS linked"
)


class Keys(NamedTuple):
    """Read together, so that a session belongs to the password that was checked."""

    password: str | None
    stamp: str
    """A session lasts only while its account has the stamp that it began under."""


class Accounts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def exist(self) -> bool:
        """Removed ones count, so that removing people never opens a project to everyone."""
        return bool(self._db.value("SELECT EXISTS (SELECT 1 FROM accounts)"))

    def all(self) -> list[Account]:
        return self._select("1")

    def get(self, id: int) -> Account | None:
        return self._one("id = ?", id)

    def named(self, name: str) -> Account | None:
        return self._one("key = ?", _key(name))

    def ever_named(self, name: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM accounts WHERE key = ?", _key(name)))

    def with_token(self, token: str) -> Account | None:
        return self._one("token = ?", token)

    def with_stamp(self, stamp: str) -> Account | None:
        return self._one("stamp = ?", stamp)

    def with_email(self, email: str) -> Account | None:
        """Only ASCII capitals are folded, since a wider folding would join different mailboxes."""
        return self._one("email = ? COLLATE NOCASE", storable(email))

    def with_identity(self, issuer: str, subject: str) -> Account | None:
        return self._one("issuer = ? AND subject = ?", issuer, storable(subject))

    def keys(self, account: Account) -> Keys:
        rows = self._db.rows("SELECT password, stamp FROM accounts WHERE id = ?", account.id)
        return Keys(**rows[0])

    def add(self, name: str, role: Role, *, by: str) -> None:
        with self._db.transaction():
            self._db.insert("accounts", key=_key(name), name=name, role=role, stamp=new_stamp())
            self._record(name, f"Added as {role}.", by)

    def change(self, account: Account, what: str, *, by: str, **columns: str | None) -> None:
        """`what` goes on record."""
        setting = ", ".join(f"{column} = ?" for column in columns)
        with self._db.transaction():
            sql = f"UPDATE accounts SET {setting} WHERE id = ?"
            self._db.execute(sql, *columns.values(), account.id)
            self._record(account.name, what, by)

    def remove(self, account: Account, *, by: str) -> None:
        """The row stays, with no role and no way in."""
        gone = dict.fromkeys(("role", "password", "token", "email", "issuer", "subject"))
        self.change(account, "Removed.", by=by, **gone)

    def changes(self) -> list[AccountChange]:
        rows = self._db.rows("SELECT name, what, by, at FROM account_changes ORDER BY id")
        return [AccountChange(**row) for row in rows]

    def _record(self, name: str, what: str, by: str) -> None:
        self._db.insert("account_changes", name=name, what=what, by=storable(by), at=now())

    def _one(self, where: str, *values: object) -> Account | None:
        return next(iter(self._select(where, *values)), None)

    def _select(self, where: str, *values: object) -> list[Account]:
        sql = f"SELECT {SHOWN} FROM accounts WHERE role IS NOT NULL AND {where} ORDER BY key"
        return [Account(**row) for row in self._db.rows(sql, *values)]


def new_stamp() -> str:
    return secrets.token_hex(16)


def _key(name: str) -> str:
    return account_key(storable(name))
