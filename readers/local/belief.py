"""What the reader believes about one question on one contract."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from corrigenda.core.answers import LABELS, Label
from corrigenda.readers.local.trained.prediction import Prediction
from corrigenda.verifier.ranking.lexicon import Array

MOST_QUOTES = 3
NEARLY_AS_GOOD = 0.7
"""A further passage is quoted if its log-odds come this close to the best one's."""


@dataclass(frozen=True, eq=False)
class Belief:
    """One choice among "yes, because of this passage", "no, because of this one" and silence."""

    odds: Array
    """Passages by (yes, no): the log-odds of each choice against "not mentioned"."""
    favoured: tuple[int, ...] = ()
    """Passages that trained weights would quote together."""
    judged: Mapping[int, Array] = field(default_factory=dict)
    """What the judge made of each passage that it read, by row, for a refit to weigh anew."""
    unsure_of_silence: str = ""
    """Why "not mentioned" must not pass here, if it must not."""

    @classmethod
    def from_prediction(cls, prior: Prediction) -> Self:
        logs = np.log(np.maximum(prior.probabilities.astype(float), 1e-4))
        shares = prior.evidence - np.logaddexp.reduce(prior.evidence.astype(float))
        return cls(shares[:, None] + logs[:2] - logs[2], prior.chosen)

    def plus(self, odds: Array) -> Self:
        return replace(self, odds=self.odds + odds)

    def reread(self, when: Label, then: Label) -> Self:
        """The same evidence, with whatever spoke for `when` (a yes or no) counted as `then`."""
        odds, old = self.odds.copy(), LABELS.index(when)
        if then == "not mentioned":
            odds -= np.logaddexp.reduce(np.append(odds[:, old], 0))
        else:
            odds[:, 1 - old] = np.logaddexp(odds[:, 0], odds[:, 1])
        # Lowered rather than removed, so that it still ranks the passages.
        odds[:, old] -= 30
        return replace(self, odds=odds)

    @cached_property
    def chances(self) -> dict[Label, float]:
        weights = np.append(np.exp(np.minimum(self.odds, 50)).sum(axis=0), 1.0)
        return dict(zip(LABELS, (weights / weights.sum()).tolist(), strict=True))

    @property
    def answer(self) -> Label:
        return max(LABELS, key=self.chances.__getitem__)

    @property
    def lead(self) -> float:
        """How far the answer's chance is ahead of the runner-up's."""
        _, second, first = sorted(self.chances.values())
        return first - second

    def evidence(self, answer: Label) -> tuple[int, ...]:
        """The passages to quote, best first; for "not mentioned", those that came closest."""
        odds = self.odds.max(axis=1) if answer == LABELS[2] else self.odds[:, LABELS.index(answer)]
        best = np.argsort(-odds, kind="stable")[:MOST_QUOTES].tolist()
        if best and best[0] in self.favoured:
            return self.favoured[:MOST_QUOTES]
        return tuple(row for row in best if odds[row] >= odds[best[0]] - NEARLY_AS_GOOD)
