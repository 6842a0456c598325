"""A contract's name, which may be a path from any system."""

import re

from corrigenda.core.errors import ProjectError
from corrigenda.core.typed import storable

LONGEST = 200
_SEPARATOR = re.compile(r"[/\\]")
_ROOTED = re.compile(r"[/\\~]|[A-Za-z]:[/\\]")


def short_name(name: str) -> str:
    """The file's own name."""
    return _SEPARATOR.split(name)[-1] or name


def folder_name(name: str) -> str:
    """The folders that it came in, which tell two files of one name apart.

    A path from a disk's root gives only its last, since the rest is nobody's business.
    """
    folders = [each for each in _SEPARATOR.split(name)[:-1] if each.strip(".")]
    return "/".join(folders[-1:] if _ROOTED.match(name) else folders)


def uploaded_name(sent: str) -> str:
    """What a client calls a file, with its folders. It is a label, and never opened."""
    return "/".join(filter(None, (folder_name(sent)[-LONGEST:], short_name(sent)[-LONGEST:])))


def renamed(old: str, name: str, folder: str | None) -> str:
    """With no `folder`, it stays in the one that it has."""
    name = _tidy(name)
    if not name:
        raise ProjectError("A contract needs a name.")
    if _SEPARATOR.search(name):
        raise ProjectError("A name cannot have a slash in it, since a slash marks a folder.")
    if max(len(name), len(folder or "")) > LONGEST:
        raise ProjectError(f"A name or a folder may have {LONGEST} characters at most.")
    if folder is None or _tidy(folder) == folder_name(old):
        return old.removesuffix(short_name(old)) + name
    return "/".join([*filter(None, map(str.strip, _SEPARATOR.split(_tidy(folder)))), name])


def _tidy(typed: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in storable(typed)).split())
