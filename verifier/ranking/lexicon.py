"""Contract English, from unlabelled text: how rare each word is, and which words go together.

The text was ContractNLI's training NDAs and 40 contracts of CUAD (both CC BY 4.0).
"""

import base64
import math
import re
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from snowballstemmer.english_stemmer import EnglishStemmer

from corrigenda.core.base import Record, digest

Array = NDArray[np.float64]

WORD = re.compile(r"[^\W\d_]+")
RAREST = 0.002
"""A word counts as standing in at least this share of passages, so that no name dominates."""
TELLING = 2.3
"""Words rarer than this carry a sentence's meaning; the rest are in one passage out of ten."""


class Lexicon(Record):
    shares: dict[str, float]
    """For each stem, the share of passages that hold it."""
    related: dict[str, dict[str, float]]
    """For each stem, the stems near it in meaning, with a closeness from 0 to 1."""
    centre: tuple[float, ...]
    """The mean embedding of a passage."""
    topics: str
    """For each stem in turn, its place among the topics of contracts, as bytes in base 64."""

    def rarity(self, term: str) -> float:
        return -math.log(self.shares.get(term, 0.0) + RAREST)

    def kin(self, term: str) -> dict[str, float]:
        return {**self.related.get(term, {}), term: 1.0}

    def loadings(self, terms: list[str]) -> Array:
        """Terms by topics. A term that is not in the lexicon has none."""
        return self._table[[self._rows.get(term, -1) for term in terms]].astype(float)

    @cached_property
    def name(self) -> str:
        return digest(self.topics)

    @cached_property
    def middle(self) -> Array:
        return np.array(self.centre)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.shares)}

    @cached_property
    def _table(self) -> NDArray[np.int8]:
        table = np.frombuffer(base64.b64decode(self.topics), np.int8).reshape(len(self.shares), -1)
        return np.pad(table, ((0, 1), (0, 0)))


@cache
def lexicon() -> Lexicon:
    return Lexicon.model_validate_json((files(__package__) / "lexicon.json").read_bytes())


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    # A stemmer holds state, so threads must not share one.
    return str(EnglishStemmer().stemWord(word.casefold()))


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text.casefold())]


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
