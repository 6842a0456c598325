"""Fits how far each question's weights should heed the judge."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from corrigenda.core.answers import Label
from corrigenda.readers.local.trained.consultation import HEARD, SHARED
from corrigenda.readers.local.trained.vocabulary import Floats
from corrigenda.verifier.ranking.lexicon import Array

COMMON, OWN, STATE, INTERCEPT = 0.2, 0.08, 0.03, 0.3
"""Prior spreads: of the weights that all questions share, a question's departure from those,
its weights on the judge's state, and its intercept."""


class Heard(NamedTuple):
    """One labelled contract, as weights that had not seen it put it to the judge."""

    question: int
    signals: Floats
    truth: Label


def fit_heed(heard: Sequence[Heard], questions: int) -> Floats:
    """For each question, coefficients for (mentioned, yes), with the intercept last."""
    mentioned = [each for each in heard if each.truth != "not mentioned"]
    return np.stack(
        [
            _fit(heard, [each.truth != "not mentioned" for each in heard], 0, questions),
            _fit(mentioned, [each.truth == "yes" for each in mentioned], 1, questions),
        ],
        axis=2,
    ).astype(np.float32)


def _fit(heard: Sequence[Heard], truths: list[bool], odds: int, questions: int) -> Array:
    if not heard:
        return np.zeros((questions, HEARD + 1))
    table = np.array([[*each.signals, 1] for each in heard], float)
    owner, truth = np.eye(questions)[[each.question for each in heard]], np.array(truths)
    offset = table[:, odds].copy()
    centres = owner.T @ table / np.maximum(owner.sum(axis=0), 1)[:, None]
    centres[:, :SHARED] = centres[:, -1] = 0
    table -= owner @ centres
    common = np.r_[[COMMON] * SHARED, np.zeros(HEARD - SHARED), INTERCEPT]
    own = np.r_[[OWN] * SHARED, [STATE] * (HEARD - SHARED), INTERCEPT]

    def weights(point: Array) -> Array:
        rows = point.reshape(questions + 1, -1)
        return np.asarray(rows[0] * common + rows[1:] * own)

    def loss(point: Array) -> tuple[float, Array]:
        scores = offset + (table @ weights(point).T * owner).sum(axis=1)
        slope = (owner * (expit(scores) - truth)[:, None]).T @ table
        value = (np.logaddexp(0, scores) - truth * scores).sum() + point @ point / 2
        return value, point + np.vstack([slope.sum(axis=0) * common, slope * own]).ravel()

    start = np.zeros((questions + 1) * (HEARD + 1))
    fitted = weights(minimize(loss, start, jac=True, method="L-BFGS-B").x)
    fitted[:, -1] -= (fitted * centres).sum(axis=1)
    return fitted
