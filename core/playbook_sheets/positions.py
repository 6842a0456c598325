"""A firm's position as a lawyer types it in a cell, such as "Max. 3 years, or silent".

A cell is understood whole or not at all: "3 years, unless a trade secret" is not "3 years".
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from corrigenda.core.answers import KindName, Label
from corrigenda.core.rule import Rule
from corrigenda.core.values import KINDS
from corrigenda.core.values.kind import letters
from corrigenda.core.values.place import is_known

Accept = Rule | tuple[str, ...]
_LABELS: dict[str, Label] = {
    **dict.fromkeys(("yes", "y", "true"), "yes"),
    **dict.fromkeys(("no", "n", "false"), "no"),
    **dict.fromkeys(("notmentioned", "silent", "silence", "notstated"), "not mentioned"),
}
_SILENT = re.compile(r"(?:^|[,;/\n]|\bor\b)[\s,]*(?:or )?(?:not mentioned|silen(?:t|ce))\W*$", re.I)
_BETWEEN = re.compile(r"(?:between|from) (.+?) (?:and|to) (.+)", re.I)
_LIMITS = {
    "at_most": re.compile(
        r"(?:at most|max(?:imum|\.)?(?: of|:)?|up to|not? (?:more|longer|later) than|not exceeding"
        r"|on or before|≤|<=) ?(.+)|(.+?),? (?:or (?:less|fewer|shorter|earlier)|max(?:imum)?)",
        re.I,
    ),
    "at_least": re.compile(
        r"(?:at least|min(?:imum|\.)?(?: of|:)?|not? (?:less|fewer|shorter|earlier) than"
        r"|on or after|≥|>=) ?(.+)|(.+?),? (?:or (?:more|longer|later)|min(?:imum)?)",
        re.I,
    ),
}
_EXCEPT = re.compile(r"(?:any(?:thing|where)? (?:but|except)|none of:?|not) (.+)", re.I | re.S)
_AROUND = re.compile(r"(?:the)?(?:(?:laws?|courts?|state)of(?:the)?)*(?:laws?|courts?)?")
"""The letters that may stand around a value without changing it."""


def read_position(text: str, kind: KindName, choices: Sequence[str] = ()) -> Accept | None:
    """None where code cannot tell what it accepts."""
    if (listed := _listed(text, kind, choices)) or kind == "yes_no":
        return listed
    rest = _SILENT.sub("", text).strip(" ,.\n")
    silent = bool(_SILENT.search(text))
    if (refused := _EXCEPT.fullmatch(rest)) and (listed := _listed(refused[1], kind, choices)):
        return None if any(map(label_of, listed)) else Rule(none_of=listed, silent=silent)
    limits = _limits(" ".join(rest.split()))
    if KINDS[kind].ordered and limits and all(_is_value(x, kind) for x in limits.values()):
        return Rule.model_validate({**limits, "silent": silent})
    return None


def kind_of_position(text: str) -> KindName | None:
    """The kind of answer that a position can only be about."""
    kinds: tuple[KindName, ...] = ("yes_no", "duration", "date", "number", "money", "place")
    return next((kind for kind in kinds if read_position(text, kind)), None)


def label_of(words: str) -> Label | None:
    return _LABELS.get(letters(words))


def _limits(words: str) -> dict[str, str]:
    if between := _BETWEEN.fullmatch(words):
        return {"at_least": between[1], "at_most": between[2]}
    parts = re.split(r"(?:[,;]| and) (?=at (?:most|least)|max|min|not? \w+ than|up to)", words)
    found = {
        name: match[1] or match[2]
        for part in parts
        for name, pattern in _LIMITS.items()
        if (match := pattern.fullmatch(part))
    }
    return found if len(found) == len(parts) else {}


def _listed(text: str, kind: KindName, choices: Sequence[str]) -> tuple[str, ...] | None:
    """A line is split further only if it is no answer as it stands, as "Ontario, Canada" is."""
    found: list[str] = []
    for line in filter(letters, text.split("\n")):
        line = re.sub(r"^\s*(?:[•*-] |one of:? |either )", "", line, flags=re.I).strip()
        pieces = filter(letters, re.split(r";|,(?!\d)|(?<!\d)/|\bor\b", line, flags=re.I))
        whole = _answer(line, kind, choices)
        answers = [whole] if whole else [_answer(p.strip(), kind, choices) for p in pieces]
        if not all(answers):
            return None
        found += filter(None, answers)
    return tuple(dict.fromkeys(found)) or None


def _answer(words: str, kind: KindName, choices: Sequence[str]) -> str | None:
    if chosen := [choice for choice in choices if letters(choice) == letters(words)]:
        return chosen[0]
    if label := label_of(words):
        allowed = kind == "yes_no" or label == "not mentioned" or (label == "yes" and not choices)
        return label if allowed else None
    return words if kind != "yes_no" and _is_value(words, kind) else None


def _is_value(words: str, kind: KindName) -> bool:
    """Any words would pass for a text, a formula or a town, so those are never taken from here."""
    if kind == "money" and _is_value(words, "number") and "%" not in words:
        return True
    if kind in ("text", "list", "choice"):
        return False
    with suppress(ValueError):
        KINDS[kind].parse(words)
        found = KINDS[kind].find(words.upper() if kind == "place" else words)
        if not found or (kind == "place" and not is_known(found[0].value)):
            return False
        rest = words[: found[0].span[0]] + words[found[0].span[1] :]
        if kind == "place" and found[1:]:  # It has parsed, so the one lies within the other.
            rest = words[: found[0].span[0]] + words[found[0].span[1] : found[1].span[0]]
            rest += words[found[1].span[1] :]
        return not re.search("[<>≤≥+~?]", rest) and bool(_AROUND.fullmatch(letters(rest)))
    return False
