"""Covering a contract that is longer than a model's context."""

from corrigenda.core.spans import Span
from corrigenda.core.typed import storable

BYTES_PER_TOKEN = 3
"""English runs to more than 4. The room to spare is for numbers, names and other scripts."""
OVERLAP = 1500
"""The most characters that neighbouring parts share, so that a clause stands whole in one."""


def most_tokens(text: str) -> int:
    """A high estimate, for the tokenizer of a model behind an endpoint is unknown."""
    return len(storable(text).encode()) // BYTES_PER_TOKEN + 1


def parts(text: str, span: Span, tokens: int) -> list[Span]:
    """Overlapping spans of about `tokens` at most, which together cover `span`."""
    start, stop = span
    found: list[Span] = []
    while True:
        end = min(stop, start + tokens * BYTES_PER_TOKEN)
        while most_tokens(text[start:end]) > tokens + 1:
            end = start + (end - start) * 9 // 10
        if end == stop:
            return [*found, (start, end)]
        end = _break_between(text, start + (end - start) * 3 // 4, end)
        found.append((start, end))
        shared = min(OVERLAP, (end - start) // 4)
        start = _break_between(text, end - shared, end - shared // 2)


def _break_between(text: str, low: int, high: int) -> int:
    """The last place in this range where a paragraph ends, or else a sentence, line or word."""
    for mark in ("\n\n", ".\n", ". ", "\n", " "):
        if (at := text.rfind(mark, low, high)) >= 0:
            return at + len(mark)
    return high
