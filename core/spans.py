"""Stretches of a contract's text, and how they meet."""

from collections.abc import Iterable, Sequence

Span = tuple[int, int]
"""A start and an end, in code points. The end is not included."""


def shared(this: Span, that: Span) -> int:
    """How many characters lie in both."""
    return max(0, min(this[1], that[1]) - max(this[0], that[0]))


def overlaps(these: Iterable[Span], those: Sequence[Span]) -> bool:
    return any(shared(this, that) for this in these for that in those)


def blank(text: str, spans: Iterable[Span]) -> str:
    """`text` with spaces over `spans`, so that every offset still holds."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        start, end = max(start, done), min(end, len(text))
        if start < end:
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join(pieces) + text[done:]
