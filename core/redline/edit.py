"""What a caller asks for, and the ways in which it can be refused."""

import re

from corrigenda.core.base import Record
from corrigenda.core.errors import CorrigendaError

_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Edit(Record):
    """`words` in place of `contract.text[start:end]`. The same words make a comment alone."""

    start: int
    end: int
    words: str
    """Empty to strike."""
    comment: str = ""
    paragraph: bool = False
    """Add `words` as a new clause after the one in which `start` falls. `end` equals `start`."""
    heading: str = ""
    """The new clause's title."""


class Unplaced(Record):
    """An edit that cannot be made exactly."""

    position: int
    """Its index among the edits given."""
    edit: Edit
    reason: str


class RedlineError(CorrigendaError):
    """A file cannot be marked up."""


class UnfaithfulRedline(RedlineError):
    """A redline failed its check, and was not handed over."""


class Unplaceable(Exception):
    """Why one edit cannot be made, as a sentence for a lawyer."""


def printable(text: str) -> str:
    """Without the control characters that Office files cannot hold."""
    if text.isprintable():
        return text
    return _NOT_XML.sub("\ufffd", re.sub(r"\r\n?|[\v\f]", "\n", text))


def lines(text: str) -> list[str]:
    """The printable lines that are not blank."""
    return [line.strip() for line in printable(text).split("\n") if line.strip()]
