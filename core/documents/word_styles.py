"""What Word works out as it draws a paragraph: inherited formatting and automatic numbers."""

import re
from collections import defaultdict
from typing import NamedTuple

from corrigenda.core.documents.numerals import integer, numeral
from corrigenda.core.documents.word_package import Element, W, value

_LEVELS = 9
_LONGEST_CHAIN = 32
"""Styles may be based on each other in a circle."""


def is_on(switch: Element) -> bool:
    return switch.get(W + "val") not in ("0", "false", "off")


def _by(parent: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    children = () if parent is None else parent.iterchildren(W + tag)
    return {child.get(W + key, ""): child for child in children}


class Styles:
    def __init__(self, part: Element | None) -> None:
        self._styles = _by(part, "style", "styleId")
        self._switches: dict[str | None, dict[str, bool]] = {}

    def chain(self, id: str | None) -> list[Element]:
        """A style and those that it is based on, nearest first."""
        chain: list[Element] = []
        while id in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[id])
            id = value(chain[-1], "basedOn")
        return chain

    def switches(self, run: Element | None, paragraph_style: str | None) -> set[str]:
        """Which of vanish, strike and dstrike are on, given a run's own properties."""
        state = self._inherited(paragraph_style)
        if run is not None:
            state = state | self._inherited(value(run, "rStyle")) | _switches(run)
        return {name for name, on in state.items() if on}

    def _inherited(self, id: str | None) -> dict[str, bool]:
        if id not in self._switches:
            self._switches[id] = {}
            for style in reversed(self.chain(id)):
                if (properties := style.find(W + "rPr")) is not None:
                    self._switches[id] |= _switches(properties)
        return self._switches[id]


def _switches(properties: Element) -> dict[str, bool]:
    found = properties.iterchildren(W + "vanish", W + "strike", W + "dstrike")
    return {str(switch.tag).removeprefix(W): is_on(switch) for switch in found}


class _List(NamedTuple):
    family: str | None
    """Lists made from one abstract definition count on from each other."""
    levels: dict[int, Element]
    restarts: dict[int, int]
    """Starting values that apply once, when the list first reaches a level."""


class Numbering:
    """Gives each paragraph's number. Ask for them in the document's order."""

    def __init__(self, part: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._abstracts = _by(part, "abstractNum", "abstractNumId")
        self._nums = _by(part, "num", "numId")
        self._lists: dict[str, _List] = {}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def label(self, paragraph: Element) -> str:
        chain = self._styles.chain(value(paragraph, "pPr", "pStyle"))
        id = _first([paragraph, *chain], "numId")
        if id is None or id not in self._nums:
            return ""
        family, levels, restarts = self._list(id)
        depth = self._depth(paragraph, chain, levels)
        if depth not in levels:
            return ""

        def start(at: int) -> int:
            return integer(value(levels.get(at), "start"), 0)

        counts = self._counts[family]
        for above in range(depth):  # A level that was skipped shows, and uses up, its first number.
            counts.setdefault(above, start(above))
        counts[depth] = restarts.pop(depth, counts[depth] + 1 if depth in counts else start(depth))
        for below in [at for at in counts if at > depth]:
            if depth < integer(value(levels.get(below), "lvlRestart"), below):
                del counts[below]

        level = levels[depth]
        legal = any(map(is_on, level.iterchildren(W + "isLgl")))

        def written(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = _format(levels.get(at))
            digits = legal and style != "decimalZero"
            return numeral(counts.get(at, start(at)), "decimal" if digits else style)

        pattern = (value(level, "lvlText") or "")[:100]
        if _format(level) == "bullet":
            return "• " if pattern.strip() else ""
        if "vanish" in self._styles.switches(level.find(W + "rPr"), None):
            return ""
        return re.sub(r"%([1-9])", written, pattern) + " "

    def _depth(self, paragraph: Element, chain: list[Element], levels: dict[int, Element]) -> int:
        if own := _first([paragraph], "ilvl"):
            return integer(own, 0)
        linked = {value(level, "pStyle"): depth for depth, level in levels.items()}
        for style in chain:
            if (id := style.get(W + "styleId")) in linked:
                return linked[id]
            if stated := _first([style], "ilvl"):
                return integer(stated, 0)
        return 0

    def _list(self, id: str) -> _List:
        if id not in self._lists:
            family = value(self._nums[id], "abstractNumId")
            if style := value(self._abstracts.get(family), "numStyleLink"):
                num = self._nums.get(_first(self._styles.chain(style), "numId"))
                family = value(num, "abstractNumId")
            defined = _by(self._abstracts.get(family), "lvl", "ilvl")
            levels = {at: defined[str(at)] for at in range(_LEVELS) if str(at) in defined}
            restarts = {}
            for key, override in _by(self._nums[id], "lvlOverride", "ilvl").items():
                at = integer(key, 0) % _LEVELS
                if (level := override.find(W + "lvl")) is not None:
                    levels[at] = level
                if start := value(override, "startOverride"):
                    restarts[at] = integer(start, 1)
            self._lists[id] = _List(family, levels, restarts)
        return self._lists[id]


def _first(sources: list[Element], name: str) -> str | None:
    return next(filter(None, (value(source, "pPr", "numPr", name) for source in sources)), None)


def _format(level: Element | None) -> str:
    return value(level, "numFmt") or "decimal"
