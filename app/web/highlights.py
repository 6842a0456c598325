"""A contract's text cut into lines and highlighted runs.

Joined again, the runs have exactly the contract's code points, one for one. That is how the
browser turns a selection into offsets.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corrigenda.core.answers import Answer
from corrigenda.core.contract import Contract

_FURNITURE = 0
_HEADING = re.compile(r"#{1,6} .*|[^a-z]*[A-Z]{3}[^a-z]*|\d[\d.]* +[A-Z][^.;:,]{2,50}\.?")
# An HTML parser drops or merges these, which would shift every later offset.
_SHOWN = {0: "\ufffd", ord("\r"): " ", ord("\f"): " ", ord("\v"): " "}


class Run(NamedTuple):
    start: int
    text: str
    questions: tuple[int, ...]
    furniture: bool


class Line(NamedTuple):
    runs: list[Run]
    page: int | None
    """Set on the first line of a page."""
    kind: str


def lines(contract: Contract, answers: Sequence[Answer]) -> Iterator[Line]:
    text, edges = contract.text, _edges(contract, answers)
    ends = {match.end() for match in re.finditer("\n", text)} | {len(text)}
    active: list[int] = []
    runs: list[Run] = []
    start = line_start = 0
    last_page = None
    for offset in sorted(ends | edges.keys()):
        if offset > start:
            questions = tuple(sorted(set(active) - {_FURNITURE}))
            shown = text[start:offset].translate(_SHOWN)
            runs.append(Run(start, shown, questions, _FURNITURE in active))
        for owner, opens in edges.get(offset, ()):
            (active.append if opens else active.remove)(owner)
        if offset in ends and runs:
            page = contract.page_at(line_start)
            yield Line(runs, page if page != last_page else None, _kind(text[line_start:offset]))
            runs, line_start, last_page = [], offset, page
        start = offset


def is_spaced(contract: Contract) -> bool:
    """Whether blank lines part its paragraphs. If not, each line is one."""
    return contract.text.count("\n\n") * 20 > contract.text.count("\n")


def _edges(contract: Contract, answers: Sequence[Answer]) -> dict[int, list[tuple[int, bool]]]:
    spans = [(start, end, _FURNITURE) for start, end in contract.furniture]
    for answer in answers:
        shown = answer.quotes or tuple(filter(None, [answer.closest]))
        spans += [(quote.start, quote.end, answer.question) for quote in shown]
    edges: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for start, end, owner in spans:
        edges[start].append((owner, True))
        edges[end].append((owner, False))
    return edges


def _kind(line: str) -> str:
    line = line.strip()
    if not line:
        return "blank"
    if len(line) > 120:  # Too long to have been wrapped, so it is a whole paragraph.
        return "long"
    return "heading" if len(line) < 70 and _HEADING.fullmatch(line) else ""
