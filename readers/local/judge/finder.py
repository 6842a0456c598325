"""A quick first look at every passage, which decides what the judge reads and adds to its word.

A small network maps a passage's embedding and topics to where the questions that it settles lie.
It knows subjects, not which way a clause goes.
"""

from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from corrigenda.core.question import Question
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.hub import shipped_arrays
from corrigenda.verifier.ranking.features import Features
from corrigenda.verifier.ranking.lexicon import Array, lexicon, stems, unit
from corrigenda.verifier.ranking.likeness import odds_by_likeness
from corrigenda.verifier.ranking.terms import terms_of

FILE = files(__package__) / "finder.safetensors"
GAIN, RARITY = 3.0, 6.0
"""What the network's inputs are multiplied by, and the log-odds against evidence it starts from."""
LEARNED, LIKENESS = 0.6, 0.5
"""What each counts for in the order of reading. Likeness serves where a subject is new."""

_placed: WeakKeyDictionary[Features, Array] = WeakKeyDictionary()


class Found(NamedTuple):
    """Two guesses at each passage's log-odds of settling a question."""

    learned: Array
    likeness: Array

    @property
    def odds(self) -> Array:
        return LEARNED * self.learned + LIKENESS * self.likeness


def find(features: Features, question: Question) -> Found:
    others = [gist_of(words) for words in (question.opposite, question.yes, question.no) if words]
    gist = gist_of(question.statement)
    if others:
        gist = (2 * gist + np.mean(others, axis=0)) / 3
    if (placed := _placed.get(features)) is None:
        hidden = np.maximum(_through("hidden", describe(features)), 0)
        placed = _placed[features] = _through("passage", hidden)
    learned = placed @ _through("question", gist) - RARITY
    return Found(learned, odds_by_likeness(features, question).max(axis=1))


def describe(features: Features) -> Array:
    """A row for each passage: its meaning and its topics."""
    parts = features.vectors - lexicon().middle, terms_of(features).topics
    return np.asarray(GAIN * np.hstack(parts))


@lru_cache(maxsize=512)
def gist_of(statement: str) -> Array:
    """The same for a statement."""
    known = lexicon()
    topics = unit(known.loadings(list(dict.fromkeys(stems(statement)))).sum(axis=0))
    return np.asarray(GAIN * np.hstack([embed([statement])[0] - known.middle / 2, topics]))


def _through(layer: str, x: Array) -> Array:
    return np.asarray(x @ _weights()[f"{layer}.weight"].T + _weights()[f"{layer}.bias"])


@cache
def _weights() -> dict[str, Array]:
    return {name: tensor.astype(float) for name, tensor in shipped_arrays(FILE).items()}
