"""What trained weights ask the judge, and how its word moves their probabilities."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corrigenda.core.question import Question
from corrigenda.readers.local.judge.hearing import Hearing
from corrigenda.readers.local.judge.model import STATE, Judgements
from corrigenda.readers.local.trained.keys import as_built_in
from corrigenda.readers.local.trained.prediction import Prediction
from corrigenda.readers.local.trained.vocabulary import Floats

HOPELESS = 0.97
"""From this chance of "not mentioned", no passage is worth the judge's time."""
RIVAL = 1.5
"""A second passage is judged if its log-odds of being evidence come this close to the first's."""
SHARED = 6
HEARD = SHARED + STATE
"""The signals that all questions weigh much alike, and with the judge's state, all of them."""


class Consultation(NamedTuple):
    rows: list[int]
    judgements: Judgements
    signals: Floats


def consult(hearing: Hearing, question: Question, prediction: Prediction) -> Consultation | None:
    if prediction.probabilities[2] >= HOPELESS or not (
        prediction.familiar and len(prediction.evidence)
    ):
        return None
    evidence = prediction.evidence
    best = np.argsort(-evidence, kind="stable")[:2].tolist()
    rows = [row for row in best if evidence[row] >= evidence[best[0]] - RIVAL]
    # One wording, whichever of a standard question's two the weights were trained in.
    judgements = hearing.judge(rows, as_built_in(question).statement)
    shares = np.exp(evidence[rows] - np.logaddexp.reduce(evidence[rows]))
    leans, state = judgements.leans, shares @ judgements.states
    heard = [*own_odds(prediction), *(shares @ leans), *np.logaddexp(0, leans).max(axis=0), *state]
    return Consultation(rows, judgements, np.array(heard, np.float32))


def own_odds(prediction: Prediction) -> Floats:
    """The log-odds that it is mentioned, and if so that the answer is yes."""
    yes, no, silent = np.log(np.maximum(prediction.probabilities, 1e-5))
    return np.array([np.logaddexp(yes, no) - silent, yes - no], np.float32)


def heed(coefficients: Floats, prediction: Prediction, heard: Consultation) -> Prediction:
    odds = own_odds(prediction) + heard.signals @ coefficients[:-1] + coefficients[-1]
    mentioned, yes = 1 / (1 + np.exp(-odds.clip(-30, 30)))
    probabilities = np.array([mentioned * yes, mentioned * (1 - yes), 1 - mentioned], np.float32)
    return replace(prediction, probabilities=probabilities)
