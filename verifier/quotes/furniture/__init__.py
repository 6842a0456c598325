"""Page numbers, running headers and markup that interrupt a sentence in unmarked text."""

import re
from typing import NamedTuple

from corrigenda.core.spans import Span
from corrigenda.verifier.quotes.furniture.headers import is_titled_page, running_headers
from corrigenda.verifier.quotes.furniture.lines import split_lines
from corrigenda.verifier.quotes.furniture.numbers import INLINE, is_page_mark, page_numbers

_FOOTNOTE = re.compile(r"[¹²³⁰⁴-⁹](?:(?<=[a-z]{4}.)|(?<=[a-z][.,;)”].))[¹²³⁰⁴-⁹]?")
_LONGEST_HEADER = 100


class Furniture(NamedTuple):
    """From most to least sure, so that the contract can be searched with and without each."""

    marks: list[Span]
    """What says that it is furniture: "Page 2 of 7", "- 2 -" and markup."""
    numbers: list[Span]
    headers: list[Span]


def find_furniture(text: str) -> Furniture:
    lines = split_lines(text)
    short = {n: line for n, line in enumerate(lines) if len(line.words) <= _LONGEST_HEADER}
    pages = {n for n, line in short.items() if is_page_mark(line)}
    titled = {n for n, line in short.items() if n not in pages and is_titled_page(line.words)}
    numbers = set(page_numbers(text, short, pages | titled))
    headers = titled | running_headers(lines, short, pages | titled | numbers)
    return Furniture(
        marks=[lines[n][:2] for n in pages] + [m.span() for m in INLINE.finditer(text)],
        numbers=[lines[n][:2] for n in numbers],
        headers=[lines[n][:2] for n in headers] + [m.span() for m in _FOOTNOTE.finditer(text)],
    )
