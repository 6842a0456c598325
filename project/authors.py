"""Who is acting."""

import getpass
import os

_command = ""


def author(by: str | None = None) -> str:
    return given(by) or login()


def given(by: str | None) -> str | None:
    """The name that the caller chose, if she did."""
    return by or os.environ.get("CORRIGENDA_USER")


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def running(command: str) -> None:
    """Name this process's command. Its arguments are left out, since they may name a client."""
    global _command
    _command = command


def actor(by: str | None = None) -> str:
    """The author and her command, for whoever has to wait for them."""
    return f"{author(by)} ({_command})" if _command else author(by)
