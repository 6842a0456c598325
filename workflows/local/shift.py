"""What a refit stores: how far each term and each direction of meaning shifts the odds."""

import base64
from functools import cached_property
from typing import Literal

import numpy as np

from corrigenda.core.answers import Label
from corrigenda.core.base import Record
from corrigenda.verifier.embedding import DIMENSIONS, ENCODER, Vectors
from corrigenda.workflows.local.features import Features
from corrigenda.workflows.local.terms import Array, terms_of


class Shift(Record):
    """It names no passage and no contract, and its size does not grow with the cases."""

    format: Literal[1] = 1
    terms: dict[str, tuple[float, float]]
    """What each term adds to the log-odds of yes and of no."""
    meaning: str
    """The same for each dimension of a passage's embedding, as half floats in base 64."""
    encoder: str = ENCODER
    margin: float
    """The lead by which the refit must prefer an answer before that replaces the earlier one."""
    shown: dict[Label, tuple[int, ...]]
    """The cases behind each answer."""

    def odds(self, features: Features) -> Array:
        terms = terms_of(features)
        weights = np.zeros((len(terms.columns) + 1, 2))
        weights[[terms.columns.get(term, -1) for term in self.terms]] = self._weights
        return np.asarray(terms.values @ weights[:-1] + features.vectors @ self._directions)

    @cached_property
    def _weights(self) -> Array:
        return np.array(list(self.terms.values())).reshape(-1, 2)

    @cached_property
    def _directions(self) -> Vectors:
        # Another encoder's dimensions mean other things, so only the terms would carry over.
        if self.encoder.split()[0] != ENCODER.split()[0]:
            return np.zeros((DIMENSIONS, 2), np.float32)
        halves = np.frombuffer(base64.b64decode(self.meaning), "<f2")
        return halves.astype(np.float32).reshape(DIMENSIONS, 2)


def pack(directions: Array) -> str:
    return base64.b64encode(directions.astype("<f2").tobytes()).decode()
