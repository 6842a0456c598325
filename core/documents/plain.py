"""Plain text and Markdown, kept as they are, with the page breaks of printouts and SEC filings."""

import re

from corrigenda.core.contract import Contract
from corrigenda.core.documents.furniture import Line, find_furniture, find_page_numbers
from corrigenda.core.documents.limits import check_length
from corrigenda.core.spans import Span

PAGE_BREAK = re.compile(r"\f|^[ \t]*(<PAGE>(?:[ \t]*\d+)?)[ \t]*$", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


def read_plain(text: str) -> Contract:
    check_length(len(text))
    breaks = list(PAGE_BREAK.finditer(text))
    furniture = {match.span(1) for match in breaks if match[1]}
    starts = [0, *(match.end() for match in breaks)]
    ends = [*(match.start() for match in breaks), len(text)]
    pages = [
        (start, [match.span() for match in _LINE.finditer(text, start, end)])
        for start, end in zip(starts, ends, strict=True)
    ]
    # A break that opens or closes the file starts no page.
    pages = [page for index, page in enumerate(pages) if page[1] or 0 < index < len(breaks)]
    lines = [_lines(text, spans) for _, spans in pages]
    if len(pages) > 1:
        furniture |= {pages[page][1][index] for page, index in find_furniture(lines)}
    elif pages:
        furniture |= {pages[0][1][index] for index in find_page_numbers(lines[0])}
    return Contract(
        text=text,
        pages=(0, *(start for start, _ in pages[1:])) if breaks else (),
        furniture=tuple(sorted(furniture)),
    )


def _lines(text: str, spans: list[Span]) -> list[Line]:
    return [
        Line(text[start:end], not index or text.count("\n", spans[index - 1][1], start) > 1)
        for index, (start, end) in enumerate(spans)
    ]
