"""Page numbers, running headers and markup that interrupt a sentence in unmarked text.

Such text can be ambiguous. A lone "3" between two lines of a paragraph is kept in the sentence, and
a small figure between blank lines, with no unit or label beside it, is taken for a page number.
"""

import re
from typing import NamedTuple

from corrigenda.core.furniture.headers import is_titled_page, running_headers
from corrigenda.core.furniture.lines import is_page_gap, split_lines
from corrigenda.core.furniture.numbers import is_page_mark, markup, page_endings, page_numbers
from corrigenda.core.spans import Span

_FOOTNOTE = re.compile(
    r"(?:[a-z]{4}|[a-z][.,;)”]|%|\d,\d{3}(?:\.\d\d)?|[$€£] ?[\d.]{1,12})([¹²³⁰⁴-⁹]{1,2})"
)
_RAISED = re.compile("[¹²³⁰⁴-⁹]")
_LONGEST_HEADER = 100


class Furniture(NamedTuple):
    """From most to least sure, so that the contract can be searched with and without each."""

    marks: list[Span]
    """What says that it is furniture: "Page 2 of 7", "- 2 -" and markup."""
    numbers: list[Span]
    headers: list[Span]
    endings: list[Span]
    """Page numbers at the end of a line of text."""
    page_turns: list[Span]
    """Those of all these that stand where a page ends, and so are safe to hide from a reader."""


def find_furniture(text: str) -> Furniture:
    lines = split_lines(text)
    short = {n: line for n, line in enumerate(lines) if len(line.words) <= _LONGEST_HEADER}
    pages = {n for n, line in short.items() if is_page_mark(line)}
    titled = {n for n, line in short.items() if n not in pages and is_titled_page(line.words)}
    numbers = set(page_numbers(text, short, pages | titled))
    headers = titled | running_headers(lines, short, pages | titled | numbers)
    numbered = pages | numbers
    endings = list(page_endings(lines, numbered, headers))
    turns = numbered | {
        n
        for n in headers
        if numbered & {n - 1, n + 1} or is_page_gap(lines[n].above) or is_page_gap(lines[n].below)
    }
    notes = _FOOTNOTE.finditer(text) if _RAISED.search(text) else ()
    return Furniture(
        marks=[lines[n][:2] for n in pages] + list(markup(text)),
        numbers=[lines[n][:2] for n in numbers],
        headers=[lines[n][:2] for n in headers] + [note.span(1) for note in notes],
        endings=endings,
        page_turns=[lines[n][:2] for n in turns] + endings,
    )
