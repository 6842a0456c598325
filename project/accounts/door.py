"""Signing in to a desk: passwords, the shared token, sessions, and the limits on guessing."""

import hmac
import math
import secrets
import threading
import time

from corrigenda.core.accounts import Account
from corrigenda.core.errors import GuessingError, SignInError
from corrigenda.core.typed import printable
from corrigenda.memory.sessions import Guesses, InMemory, Sessions
from corrigenda.project.accounts.hashes import hash_name, hash_token, is_password
from corrigenda.project.api import Project

SESSION_SECONDS = 12 * 3600
GUESS_SECONDS = 15 * 60
GUESSES_AT_A_NAME, GUESSES_FROM_AN_ADDRESS = 5, 20
WRONG = "That name and password do not match."


class Door:
    """Methods that let someone in return her session's secret, of which only a hash is kept."""

    def __init__(self, project: Project, shared_token: str | None = None) -> None:
        store = project.workspace.store
        self._accounts, self._token = store.accounts, shared_token
        self._db = InMemory() if store.db.read_only else store.db
        self._sessions, self._guesses = Sessions(self._db), Guesses(self._db)
        self._one_token_at_a_time = threading.Lock()

    def by_password(self, name: str, password: str, address: str) -> str:
        return self._begin(self.check_password(name, password, address))

    def check_password(self, name: str, password: str, address: str) -> str:
        """Gives the account's stamp. A name that has no account is treated like any other."""
        target = hash_name(name)
        # It counts as wrong until it is found right, so that guesses sent together all count.
        with self._db.transaction():
            _refuse_beyond(self._guesses.sent_from(address), GUESSES_FROM_AN_ADDRESS)
            _refuse_beyond(self._guesses.at(target), GUESSES_AT_A_NAME)
            self._guesses.add(target, address, GUESS_SECONDS)
        account = self._accounts.named(name)
        stored, stamp = self._accounts.keys(account) if account else (None, "")
        if not is_password(password, stored):
            raise SignInError(WRONG)
        self._guesses.forgive(target, address)
        return stamp

    def admit(self, account: Account) -> str:
        """For someone who has just shown who she is."""
        return self._begin(self._accounts.keys(account).stamp)

    def by_provider(self, issuer: str, subject: str, verified_email: str | None) -> str:
        """An invitation links the first identity that proves its address, and no other."""
        accounts = self._accounts
        with self._db.transaction():
            account = accounts.with_identity(issuer, subject)
            if account is None:
                account = accounts.with_email(verified_email) if verified_email else None
                if account is None or account.linked:
                    raise SignInError(_not_invited(subject, verified_email))
                what = f"Linked to {subject} at {issuer}."
                accounts.change(account, what, by=account.name, issuer=issuer, subject=subject)
            return self.admit(account)

    def by_shared_token(self, given: str, address: str) -> str:
        self.check_shared_token(given, address)
        secret = secrets.token_urlsafe(32)
        self._sessions.add(hash_token(secret), self._shared_stamp(secret), SESSION_SECONDS)
        return secret

    def check_shared_token(self, given: str, address: str) -> None:
        """A script that repeats one stale token has made one guess, and locks nobody out."""
        with self._one_token_at_a_time:
            _refuse_beyond(self._guesses.sent_from(address), GUESSES_FROM_AN_ADDRESS)
            if self._token and hmac.compare_digest(hash_token(given), hash_token(self._token)):
                return
            if not self._guesses.at(target := hash_token(f"{address} {given}")[:12]):
                self._guesses.add(target, address, GUESS_SECONDS)
        raise SignInError("That is not this desk’s token.")

    def person(self, session: str) -> Account | None:
        stamp = self._sessions.stamp(hash_token(session))
        return self._accounts.with_stamp(stamp) if stamp else None

    def holder(self, token: str) -> Account | None:
        """A personal token is too random to guess, so tries at one are not counted."""
        return self._accounts.with_token(hash_token(token.strip()))

    def has_shared_session(self, session: str) -> bool:
        return self._sessions.stamp(hash_token(session)) == self._shared_stamp(session)

    def sign_out(self, session: str) -> None:
        if self._sessions.stamp(key := hash_token(session)):
            self._sessions.end(key)

    def _begin(self, stamp: str) -> str:
        secret = secrets.token_urlsafe(32)
        self._sessions.add(hash_token(secret), stamp, SESSION_SECONDS)
        return secret

    def _shared_stamp(self, secret: str) -> str:
        """A new token ends every session, yet the database gives no means of guessing it."""
        return hash_token(f"{secret} {self._token}")


def _refuse_beyond(ends: list[float], limit: int) -> None:
    if len(ends) >= limit:
        minutes = max(1, math.ceil((ends[limit - 1] - time.time()) / 60))
        wait = "a minute" if minutes == 1 else f"{minutes} minutes"
        raise GuessingError(f"There have been too many wrong tries. Try again in {wait}.")


def _not_invited(subject: str, email: str | None) -> str:
    cause = f"{email} has no invitation" if email else "Your provider vouches for no e-mail address"
    return printable(f"{cause}. Ask an admin to invite you; your identifier is {subject}.")
