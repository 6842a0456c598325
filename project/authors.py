"""Who is acting."""

import getpass
import os


def author(by: str | None = None) -> str:
    try:
        return by or os.environ.get("CORRIGENDA_USER") or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
