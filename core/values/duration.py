"""Lengths of time, as contracts and playbooks write them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from text_to_num import text2num

from corrigenda.core.spans import Span

DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365, "anniversary": 365}
"""Rough, but the same on both sides of a comparison: 24 months are exactly two years."""
WORKING = 7 / 5
_PERIOD = re.compile(
    r"(?:(?<![\w.,/])\(?(?P<figure>\d{1,4}(?:\.\d+)?)(?P<nth>st|nd|rd|th)?\)?"
    r"[ -]?(?:\([a-z -]+\) ?)?"
    r"|\b(?P<words>(?:[a-z]+[ -]){1,5}?))"
    r"(?:(?P<working>business|working)[ -]|(?:calendar|consecutive|full|additional|further) )?"
    r"(?P<unit>hour|day|week|month|year|anniversary)s?\b",
    re.I,
)
_ENDLESS = re.compile(
    r"\b(?:in perpetuity|perpetual(?:ly)?|indefinite(?:ly)?|forever|without (?:any )?"
    r"(?:time limit\w*|limit\w* (?:in|of|as to) (?:point of )?time)"
    r"|unlimited (?:period|time|duration))",
    re.I,
)
_ORDINALS = (
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
)


@dataclass(frozen=True)
class Duration:
    days: float
    """Infinite for a period with no end."""
    span: Span
    """Where the text says it."""


def find_durations(text: str) -> list[Duration]:
    """Every length of time in a text that is on one line, in order."""
    endless = (Duration(math.inf, match.span()) for match in _ENDLESS.finditer(text))
    return sorted([*_periods(text), *endless], key=lambda duration: duration.span)


def _periods(text: str) -> Iterator[Duration]:
    for match in _PERIOD.finditer(text):
        unit, start = match["unit"].lower(), match.start()
        if match["figure"]:
            if match["nth"] and unit != "anniversary":
                continue  # "The 15th day of May" is a date.
            count: float | None = float(match["figure"])
            spelled, length = _spelled(text[:start], unit)
            # "Three (5) years" says two things, so it says nothing that code should compare.
            if spelled is not None and text[start] == "(":
                count, start = count if spelled == count else None, start - length
        else:
            count, length = _spelled(text[: match.end("words")], unit)
            start = match.end("words") - length
        if count is not None:
            days = count * DAYS[unit] * (WORKING if match["working"] else 1)
            yield Duration(round(days, 3), (start, match.end()))


def _spelled(before: str, unit: str) -> tuple[float | None, int]:
    """The number in words that ends `before`, and how many characters it takes."""
    if re.search(r"\bhalf (?:an? )?$", before, re.I):
        return None, 0  # "Two and a half" is not two, nor one.
    words = list(re.finditer(r"[A-Za-z]+", before[-60:]))[-5:]
    for first in words:
        tail = before[-60:][first.start() :]
        phrase = tail.strip(" -").lower()
        if unit == "anniversary":
            if phrase in _ORDINALS:
                return _ORDINALS.index(phrase) + 1, len(tail)
        elif phrase in ("a", "an"):
            return 1, len(tail)
        else:
            try:
                return text2num(phrase, "en"), len(tail)
            except ValueError:
                continue
    return None, 0
