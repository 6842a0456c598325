"""A contract's passages as named terms: word stems, and signs of a clause's force."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from corrigenda.core.passages import Passage
from corrigenda.verifier.ranking.features import Features
from corrigenda.verifier.ranking.lexicon import WORD, Array, lexicon, stem, stems, unit

CONTEXT = 0.5
"""What a word counts for when it stands in a passage's heading or lead-in."""
TYPICAL_WORDS = 40
TYPICAL_NORM = 16.0
BIAS, LENGTH = "#bias", "#length"
SIGNS = {
    "#negation": re.compile(r"\b(?:not|no|never|neither|nor|cannot|prohibited|refrain)\b"),
    "#permission": re.compile(r"\b(?:may\b(?! not)|permitted|entitled|allowed)"),
    "#exception": re.compile(r"\b(?:except|unless|other than|save|provided|notwithstanding)\b"),
    "#consent": re.compile(
        r"\b(?:without|with|unless|subject to)\b.{0,60}\b(?:consent|approval|permission|authori)"
    ),
    "#limit": re.compile(r"\b(?:only|solely)\b"),
    "#entirety": re.compile(r"\ball\b"),
    "#breadth": re.compile(r"whether or not|regardless|irrespective|not limited|without limit"),
    "#need": re.compile(r"\b(?:necessary|needs?)\b"),
}
"""Lessons store weights under these names, so a name must keep its meaning."""


@dataclass(frozen=True, eq=False)
class Terms:
    columns: dict[str, int]
    present: sparse.csc_array
    """Passages by terms: 1 in the passage, `CONTEXT` around it."""
    values: sparse.csr_array
    """The same with rare words weighed up and long passages down, as lessons see them."""
    topics: Array
    """A unit vector for each passage."""
    lengths: Array
    """Zero for a full sentence, and below zero for a fragment."""
    names: frozenset[str]
    """Unknown words that are never in lower case. Nothing is learned from them."""

    def strongest(self, closeness: Mapping[str, float]) -> Array:
        """For each passage, the closeness of the best of these terms that it holds."""
        best, held = np.zeros(len(self.lengths)), self.present
        for term, weight in closeness.items():
            if (column := self.columns.get(term)) is not None:
                cells = slice(held.indptr[column], held.indptr[column + 1])
                rows = held.indices[cells]
                best[rows] = np.maximum(best[rows], weight * held.data[cells])
        return best

    def has(self, term: str) -> Array:
        return self.strongest({term: 1.0})


_known: WeakKeyDictionary[Features, Terms] = WeakKeyDictionary()


def terms_of(features: Features) -> Terms:
    if (terms := _known.get(features)) is None:
        terms = _known[features] = _index(features.passages)
    return terms


def _index(passages: tuple[Passage, ...]) -> Terms:
    columns = {name: column for column, name in enumerate((BIAS, LENGTH, *SIGNS))}
    fixed, known = len(columns), lexicon()
    rows = [_row(passage) for passage in passages]
    indices = [columns.setdefault(term, len(columns)) for row in rows for term in row]
    present = sparse.csr_array(
        (
            np.array([value for row in rows for value in row.values()]),
            np.array(indices, np.int32),
            np.cumsum([0, *map(len, rows)]),
        ),
        shape=(len(rows), len(columns)),
    )
    row_of = np.repeat(np.arange(len(rows)), np.diff(present.indptr))
    is_word = present.indices >= fixed
    rarity = np.array([known.rarity(term) for term in columns])
    weighed = present.data * rarity[present.indices] * is_word
    norms = (TYPICAL_NORM + np.sqrt(np.bincount(row_of, weighed**2))) / 2
    values = present.copy()
    values.data = np.where(is_word, weighed / norms[row_of], present.data)

    words = set(WORD.findall(" ".join(passage.words for passage in passages)))
    plain = {stem(word) for word in words if not word[0].isupper()}
    return Terms(
        columns=columns,
        present=present.tocsc(),
        values=values,
        topics=unit(present @ known.loadings(list(columns))),
        lengths=np.array([row[LENGTH] for row in rows]),
        names=frozenset(t for t in list(columns)[fixed:] if not (t in known.shares or t in plain)),
    )


def _row(passage: Passage) -> dict[str, float]:
    own = stems(passage.words)
    clause = f"{passage.lead_in} {passage.words}".casefold()
    return {
        BIAS: 1.0,
        LENGTH: math.log(min(max(len(own), 3), TYPICAL_WORDS) / TYPICAL_WORDS),
        **{name: 1.0 for name, pattern in SIGNS.items() if pattern.search(clause)},
        **dict.fromkeys(stems(f"{passage.heading} {passage.lead_in}"), CONTEXT),
        **dict.fromkeys(own, 1.0),
    }
