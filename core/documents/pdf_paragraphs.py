"""Joining a PDF's lines into paragraphs, since a PDF does not record where one ends."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from corrigenda.core.documents.extraction import MARKER
from corrigenda.core.documents.pdf_lines import Piece
from corrigenda.core.documents.pdf_order import Block

_CLOSED = re.compile(r"(?:[.:;!?。；：][”’\")\]]*|[;,] (?:and|or|and/or))$")
_OPEN = re.compile(r"(?:,|\b(?:the|of|to|an?|and|or|in|for|by|with|any|such|that|this|not))$")
_REFERENCE = re.compile(r"(?i)\b(?:(?:sub)?(?:section|clause|paragraph)s?|articles?|of|in|to)$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_PREFIXES = {"non", "self", "third", "co", "cross", "post", "know", "well", "e", "on", "then"}


class Flowed(NamedTuple):
    line: Piece
    has_room: float
    """How far short of its block's right edge the line ends."""


def usual_pitch(blocks: Iterable[Block]) -> float:
    """The distance from one line of a paragraph to the next, in heights of the type."""
    pitches = Counter(
        round((after.bottom - before.bottom) / after.height * 20) / 20
        for block in blocks
        for before, after in pairwise(block)
        if after.text[0].islower() and not MARKER.match(after.text)
    )
    return pitches.most_common(1)[0][0] if pitches else 1.15


def flow(block: Block, widest: float) -> Iterator[Flowed]:
    """`widest` stands in for the right edge of a block too short to show its own."""
    rights = sorted(line.right for line in block)
    edge = rights[-1 - len(rights) // 10]
    wrapped = sum(line.text[0].islower() for line in block[1:]) >= max(1, len(block) / 10)
    return (Flowed(line, (edge if wrapped else max(edge, widest)) - line.right) for line in block)


def continues(before: Flowed, after: Piece, pitch: float | None) -> bool:
    """Whether `after` goes on with a paragraph. `pitch` is None across a column or page break."""
    last, closed = before.line, bool(_CLOSED.search(before.line.text[-12:]))
    if pitch is None and last.text.isdigit():
        return False  # Perhaps a page number that could not be told from wording.
    numbered = bool(MARKER.match(after.text))
    mid_sentence = after.text[0].islower() and not numbered and not last.text.endswith((".", ":"))
    step = 0.0 if pitch is None else (after.bottom - last.bottom) / after.height / max(pitch, 0.5)
    if mid_sentence and step < 1.25:
        return True
    word = min(len(after.text.partition(" ")[0]), 30) + 2
    full = before.has_room < word * (after.right - after.left) / len(after.text) + after.height
    if mid_sentence and full:
        return step < 2.6
    if step > 1.2 or not 0.85 < after.height / last.height < 1.18:
        return False
    if numbered:
        # "thirty / (30) days" wraps; a list item follows a stop or stands at another indent.
        hangs = abs(after.left - last.left) < after.height or MARKER.match(last.text)
        running = after.text.partition(" ")[2][:1].islower() or after.text.startswith("(")
        cited = _REFERENCE.search(last.text[-16:])
        return full and not closed and bool(cited or (running and hangs))
    if pitch is None:
        return full and not closed and (len(last.text) > 30 or bool(_OPEN.search(last.text)))
    if closed and after.left - last.left > after.height and not MARKER.match(last.text):
        return False  # The indent of a paragraph's first line.
    return full or (len(last.text) > 40 and bool(_OPEN.search(last.text[-8:])))


class Joiner:
    """Joins wrapped lines. The document's other words show whether a line-end hyphen is real."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines).lower()
        self._words = set(re.findall(r"\w+(?:-\w+)*", re.sub(r"\b\w+-\n\w+", " ", text)))
        splits = re.findall(r"\b(\w+)-\n(\w+)", text)
        self._hyphenates = any(start + end in self._words for start, end in splits)

    def join(self, lines: list[str]) -> str:
        return "".join([*(self._end(line, after) for line, after in pairwise(lines)), *lines[-1:]])

    def _end(self, line: str, after: str) -> str:
        if line.endswith("\xad") or (_UNSPACED.match(line[-1]) and _UNSPACED.match(after)):
            return line
        head, tail = re.search(r"\b(\w+)-$", line[-60:].lower()), re.match(r"\w+", after.lower())
        if not head or not tail or tail[0] in ("and", "or"):
            return f"{line} "
        start, end = head[1], tail[0]
        if f"{start}-{end}" in self._words or not (start + end).isalpha():
            return line
        compound = start in _PREFIXES or {start, end} <= self._words or after[0].isupper()
        split = start + end in self._words or (self._hyphenates and not compound)
        return line[:-1] if split else line
