"""The values that lawyers ask for most, and the words that stand around each.

The cues were written and weighted on CUAD's training split.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from corrigenda.core.answers import KindName
from corrigenda.verifier.ranking.lexicon import stems


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    kinds: list[KindName]
    asks: str
    words: str
    needs: float
    cues: list[tuple[float, str]]
    unless: str = "$^"
    if_silent: str = ""
    """Why "not mentioned" must not pass, for a value that is seldom really missing."""
    or_else: str = ""
    """Another subject, whose figure answers where this one has none of its own."""
    early: float = 0
    """What a figure gains from standing at the very start of the contract."""

    @cached_property
    def patterns(self) -> list[re.Pattern[str]]:
        phrases = _table()["phrases"]
        spelled = (re.sub(r"\{([a-z]+)\}", lambda m: phrases[m[1]], cue) for _, cue in self.cues)
        return list(map(re.compile, spelled))

    def narrowing(self, statement: str) -> set[str]:
        """The question's words that make it about less than the whole subject."""
        if not self.cues:
            return set()
        return set(stems(statement)) - set(stems(self.words)) - plain_words()


@lru_cache(maxsize=512)
def subject_for(kind: KindName, statement: str) -> Subject | None:
    for subject in subjects():
        asked = re.search(subject.asks, statement, re.I)
        if kind in subject.kinds and asked and not re.search(subject.unless, statement, re.I):
            return subject
    return None


def named(name: str) -> Subject:
    return next(subject for subject in subjects() if subject.name == name)


@cache
def plain_words() -> frozenset[str]:
    """Words that any question about a value may use."""
    grammar = (
        "a an the this that it its is are was be been do does did has have must shall will may can"
        " of to in on for by at from with as and or if how what which when where who whom whose s"
        " we us our they their them there into about within any not no up out off so than one all"
    )
    return frozenset(stems(f"{_table()['words']} {grammar}"))


@cache
def subjects() -> list[Subject]:
    return [Subject(**entry) for entry in _table()["subject"]]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "subjects.toml").read_text("utf-8"))
