"""What trained weights make of one question on one contract."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corrigenda.core.answers import LABELS, Label


@dataclass(frozen=True, eq=False)
class Prediction:
    evidence: NDArray[np.float32]
    """For each passage, the log-odds that it is evidence."""
    probabilities: NDArray[np.float32]
    """The calibrated probability of each of `LABELS`."""
    chosen: tuple[int, ...]
    """The passages to quote for a yes or no, best first. Empty only if there are no passages."""
    familiar: bool = True
    """False for text unlike any seen in training, where nothing may raise the confidence."""

    @property
    def answer(self) -> Label:
        return LABELS[int(self.probabilities.argmax())]

    @property
    def confidence(self) -> float:
        return min(1.0, float(self.probabilities.max()))
