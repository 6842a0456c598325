"""Finding running headers, footers and page numbers.

A quote may skip furniture, so marking real wording would let an altered quote through. A line is
therefore marked only if it lies at a page's edge, stands apart from the body, and either counts
the pages or recurs on them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from corrigenda.core.page_marks import BARE_NUMBER, PAGE_LABEL

_DEPTH = 9
"""More lines than a header or footer has."""
_LONGEST = 250
_PAGE_OF = re.compile(r"\bpage (\d{1,4}) ?(?:of|/) ?\d{1,4}\b")
_HEADING = re.compile(
    r"(?:article|section|clause|schedule|exhibit|annex\w*|appendix|attachment|part) \d+\b(?!.*\d)"
    r"|\(?\d+[.)]"
)
_SIGNATURE = re.compile(r"(?:by|name|title|its|dated?|signed|signature) ?[:_]")
_OPERATIVE = re.compile(r"\b(?:shall|must|may|will|agrees?|not|except|unless)\b")

Place = tuple[int, int]
"""A page's index, and a line's index on it."""


class Line(NamedTuple):
    text: str
    apart: bool = True
    """Whether blank space parts it from the line before."""


def find_furniture(pages: Sequence[Sequence[Line]]) -> set[Place]:
    found: set[Place] = set()
    for top in (True, False):
        edges = [_edge(lines, top) for lines in pages]
        seen: dict[object, set[int]] = defaultdict(set)
        for page, edge in enumerate(edges):
            for index in edge:
                for key in _keys(pages[page][index].text, page):
                    seen[key].add(page)
        for page, (lines, edge) in enumerate(zip(pages, edges, strict=True)):
            repeats = [
                max((len(seen[key]) for key in _keys(lines[index].text, page)), default=0)
                for index in edge
            ]
            # If even the body recurs, the file holds copies of a page, such as one for each signer.
            copied = min(repeats, default=0) > 1
            for depth, (index, times) in enumerate(zip(edge, repeats, strict=True)):
                text = _fold(lines[index].text)
                numbered = _is_page_number(text, page, times, len(pages))
                if not numbered and (copied or not _is_running(text, times, len(pages))):
                    break
                inner = index + top
                if inner in (0, len(lines)) or lines[inner].apart or _PAGE_OF.search(text):
                    found.update((page, outer) for outer in edge[: depth + 1])
    return found


def find_page_numbers(lines: Sequence[Line]) -> set[int]:
    """Page numbers in text without page breaks: labels, and bare numbers a page apart."""
    found = {index for index, line in enumerate(lines) if PAGE_LABEL.fullmatch(_fold(line.text))}
    numbers, offset = [], 0
    for index, line in enumerate(lines):
        alone = line.apart and (index + 1 == len(lines) or lines[index + 1].apart)
        if alone and re.fullmatch(r"\d{1,3}", line.text.strip()):
            numbers.append((index, int(line.text.strip()), offset))
        offset += len(line.text)
    for (index, number, at), (later, following, then) in pairwise(numbers):
        if (
            following == number + 1
            and then - at > 1500
            and number * 1000 < at + 1000 < number * 8000
        ):
            found |= {index, later}
    return found


def _edge(lines: Sequence[Line], top: bool) -> range:
    """The lines nearest one edge, outermost first."""
    return (range(len(lines)) if top else range(len(lines))[::-1])[:_DEPTH]


def _keys(text: str, page: int) -> Iterator[object]:
    """What a line shares with its repeats: all of it, or all but a number that counts pages."""
    if len(text := _fold(text)) > _LONGEST:
        return
    yield text.replace(" ", "")
    if (label := _PAGE_OF.search(text)) and not _OPERATIVE.search(text):
        yield int(label[1]) - page
    if not _HEADING.match(text) or re.fullmatch(r"\d+\.", text):
        for number in re.finditer(r"\d{1,9}", text):
            rest = text[: number.start()] + "#" + text[number.end() :]
            yield rest.replace(" ", ""), int(number[0]) - page


def _is_page_number(text: str, page: int, repeats: int, pages: int) -> bool:
    if (counted := _bare_number(text)) is not None:
        return counted == page + 1 or (repeats > 1 and counted <= pages + 1) or repeats > 2
    return bool(PAGE_LABEL.fullmatch(text))


def _bare_number(text: str) -> int | None:
    match = BARE_NUMBER.fullmatch(text)
    return int(match["number"]) if match and match["number"] else None


def _is_running(text: str, repeats: int, pages: int) -> bool:
    if _bare_number(text) is not None or _SIGNATURE.match(text):
        return False
    if _OPERATIVE.search(text):  # A notice on every page, but not a clause that happens to recur.
        return repeats >= max(3, pages - 1) or (repeats == pages == 2 and "page" in text)
    return repeats >= 3 or (repeats == 2 and pages <= 5)


def _fold(text: str) -> str:
    return " ".join(text.lower().split())
