"""The result of checking one quote."""

from typing import Literal

from corrigenda.core.base import Record
from corrigenda.core.spans import Span


class QuoteMatch(Record):
    found: bool
    start: int | None = None
    end: int | None = None
    text: str | None = None
    """The contract's own `text[start:end]`, with whatever an ellipsis left out."""
    reason: str
    warnings: tuple[str, ...] = ()
    """Ways in which a true quote could still mislead."""
    occurrences: tuple[Span, ...] = ()
    nearest: str | None = None
    """On a miss, the passage that is most like the quote."""
    fault: Literal["absent", "altered", "spliced"] | None = None


def cite(words: str, limit: int = 60) -> str:
    """Words in quotation marks, on one line and of bounded length."""
    line = " ".join("".join(c if c.isprintable() else " " for c in words[:2000]).split())
    if len(line) > limit:
        head, tail = line[: limit // 2 + 1], line[-(limit // 2) - 1 :]
        line = f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"
    return f"“{line}”"
