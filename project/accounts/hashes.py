"""What is stored in place of a secret: Argon2id for a password, SHA-256 for a random token."""

import hashlib
import threading
import unicodedata

from corrigenda.core.accounts import account_key
from corrigenda.core.errors import AccountError

SHORTEST, LONGEST = 12, 1000
_turns = threading.Semaphore(2)
"""Each hash takes 64 MB, and anyone who can reach the desk may ask for one."""


def hash_password(password: str, name: str) -> str:
    from argon2 import PasswordHasher

    if not SHORTEST <= len(password) <= LONGEST:
        raise AccountError(
            f"A password needs {SHORTEST} to {LONGEST:,} characters. A few unrelated words will do."
        )
    if account_key(password) == account_key(name):
        raise AccountError("A password cannot be the account's name.")
    with _turns:
        return PasswordHasher().hash(_encoded(password))


def is_password(password: str, stored: str | None) -> bool:
    """It takes as long with nothing stored, so that the time does not tell who has an account."""
    from argon2 import PasswordHasher
    from argon2.exceptions import VerifyMismatchError

    with _turns:
        if stored is None:
            PasswordHasher().hash(_encoded(password))
            return False
        try:
            return PasswordHasher().verify(stored, _encoded(password))
        except VerifyMismatchError:
            return False


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="surrogatepass")).hexdigest()


def hash_name(name: str) -> str:
    """For counting guesses, as people type passwords where the name goes."""
    return hash_token(account_key(name))[:16]


def _encoded(password: str) -> bytes:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
