"""A contract as passages: sentences and list items, each with the context that it needs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from corrigenda.core.answers import Quote
from corrigenda.core.contract import Contract, Span
from corrigenda.core.sentences import MARKER, bounded, items, paragraphs, sentences

LONGEST_LEAD_IN = 400

_WORD = re.compile(r"[^\W\d_]+")
_VERB = re.compile(r"\b(?:shall|will|may|must|is|are|agrees?|means)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?。！？؟।][\"”’')\]*_」』]*$")
_ROMAN = re.compile(r"[ivx]+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    end: int
    text: str
    """Equal to `contract.text[start:end]`."""
    words: str
    """The text as a model should read it: on one line, without page furniture."""
    section: str | None = None
    heading: str = ""
    lead_in: str = ""
    """The stem that a list item completes."""


def passages(contract: Contract) -> tuple[Passage, ...]:
    """The contract's passages in order. Headings and clause numbers are context, not passages."""
    return _split(contract.text, contract.furniture).passages


def quote_at(contract: Contract, start: int, end: int) -> Quote:
    """The contract's own words in this span, with the page and section where they start."""
    split = _split(contract.text, contract.furniture)
    clause = bisect_right(split.clauses, start, key=lambda clause: clause[0])
    return Quote(
        text=contract.text[start:end],
        start=start,
        end=end,
        page=contract.page_at(start),
        section=split.clauses[clause - 1][1] if clause else None,
    )


class _Split(NamedTuple):
    passages: tuple[Passage, ...]
    clauses: tuple[tuple[int, str | None], ...]


class _Piece(NamedTuple):
    start: int
    end: int
    words: str
    number: str | None
    """The clause number before it, which starts at `opens`."""
    opens: int
    mark: str
    """The list marker that it starts with, such as "(a)"."""
    place: str
    """What it starts: a "paragraph", "sentence" or "item", or the "rest" of a long one."""
    title: bool


@lru_cache(maxsize=128)
def _split(text: str, furniture: tuple[Span, ...]) -> _Split:
    pieces = list(_pieces(_blank(text, furniture)))
    found: list[Passage] = []
    clauses: list[tuple[int, str | None]] = []
    lists, section, heading, headed = _Lists(), None, "", ""
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        if piece.number:
            section = piece.number
            clauses.append((piece.opens, section))
            if headed and not f"{section}.".startswith(f"{headed}."):
                heading = ""
        if _heads(piece, following):
            heading = piece.words.removeprefix(piece.mark).strip("#*_.: ")
            headed = (section or "").removesuffix(".0")
            lists = _Lists()
        elif _WORD.search(piece.words) or any(map(str.isdigit, piece.words)):
            start, end, lead_in = piece.start, piece.end, lists.lead_in(piece)
            found.append(
                Passage(start, end, text[start:end], piece.words, section, heading, lead_in)
            )
    return _Split(tuple(found), tuple(clauses))


def _blank(text: str, furniture: tuple[Span, ...]) -> str:
    parts, done = [], 0
    for start, end in sorted(furniture):
        start, end = max(start, done), min(end, len(text))
        if start < end:
            parts += [text[done:start], " " * (end - start)]
            done = end
    return "".join([*parts, text[done:]])


def _pieces(text: str) -> Iterator[_Piece]:
    for paragraph in paragraphs(text):
        for sentence in sentences(text, *paragraph):
            opens, last = sentence
            first, number = opens, None
            marker = MARKER.match(text, opens, last)
            if marker and marker.end() < last and (opens == paragraph[0] or "." in marker[0]):
                number = marker["named"] or marker["number"]
                if number and number.isdigit() and not marker["named"] and "." not in marker[0]:
                    # Without its full stop, a number is as likely to open an address or a date.
                    dated = re.search(r"\d", text[marker.end() : min(last, marker.end() + 60)])
                    number = None if dated or int(number) > 40 else number
                first = marker.end() if number else opens
            for item in items(text, first, last):
                for start, end in bounded(text, *item):
                    words = " ".join(text[start:end].split())
                    mark = MARKER.match(words)
                    if start == first:
                        place = "paragraph" if opens == paragraph[0] else "sentence"
                    else:
                        place = "item" if start == item[0] else "rest"
                    body = words[mark.end() :] if mark else words
                    yield _Piece(
                        start,
                        end,
                        words,
                        number if start == first else None,
                        opens,
                        (mark["item"] or mark["bullet"] or "") if mark else "",
                        place,
                        place == "paragraph" and end == last and _is_title(body, bool(number)),
                    )


def _is_title(words: str, numbered: bool) -> bool:
    if words.startswith("#") and len(words) < 120:
        return True
    names = _WORD.findall(words)
    if not 0 < len(names) <= 10 or _VERB.search(words) or re.search(r"[:|\d].|[;,]$", words):
        return False
    if not names[0][0].isupper():
        return False
    capitalised = all(name[0].isupper() for name in names if len(name) > 4)
    if numbered or words.startswith("**"):
        return capitalised or (len(names) <= 6 and words[-1].isalpha()) or len(names) <= 2
    return capitalised or (len(names) <= 4 and words[-1].isalpha())


def _heads(piece: _Piece, following: _Piece | None) -> bool:
    """A title heads something. One in a run of titles is a name or a table's cell, so is kept."""
    if not piece.title or following is None:
        return False
    if piece.number:
        return not following.number or following.number.startswith(piece.number.split(".")[0] + ".")
    if piece.mark and following.mark:
        return False
    return not following.title


class _Lists:
    """The lists that are open at a point in the text, outermost first."""

    def __init__(self) -> None:
        self._open: dict[str, str] = {}
        self._inline: set[str] = set()
        self._letter = ""
        self._last = ""
        self._last_lead_in = ""

    def lead_in(self, piece: _Piece) -> str:
        unfinished = bool(self._last) and not _SENTENCE_END.search(self._last[-8:])
        introduces = unfinished or "following" in self._last[-80:]
        stem = f"{self._last_lead_in} {self._last}".strip()
        if len(stem) > LONGEST_LEAD_IN:
            stem = stem[-LONGEST_LEAD_IN:].split(" ", 1)[-1]
        style = self._style(piece)
        if style in self._open:
            while next(reversed(self._open)) != style:
                self._open.popitem()
            lead_in = self._open[style]
        elif style and (introduces if style != "plain" else self._last.endswith((":", "："))):
            lead_in = self._open[style] = stem
            (self._inline.add if piece.place == "item" else self._inline.discard)(style)
        else:
            lead_in = stem if piece.place == "rest" else ""
            if piece.place == "paragraph":
                self._open = {style: ""} if piece.mark else {}
            elif piece.place == "sentence" and not piece.mark:
                self._open = {
                    name: self._open[name] for name in self._open if name not in self._inline
                }
        if not unfinished and style == "plain" and lead_in:
            self._open, lead_in = {}, ""
        self._last, self._last_lead_in = piece.words, lead_in
        return lead_in

    def _style(self, piece: _Piece) -> str:
        if piece.number:
            return f"level {piece.number.count('.')}"
        if not piece.mark:
            return "plain" if piece.place == "paragraph" else ""
        name = piece.mark.strip("().")
        if not name.isalpha():
            return "digit" if name.isdigit() else "bullet"
        # "(i)" is a letter after "(h)", and a numeral anywhere else.
        follows = len(name) == 1 and self._letter == chr(ord(name) - 1)
        kind = "roman" if _ROMAN.fullmatch(name) and not follows else "letter"
        if kind == "letter":
            self._letter = name
        return kind.upper() if name.isupper() else kind
