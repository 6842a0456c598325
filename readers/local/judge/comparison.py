"""A threshold question: the judge finds which period is meant, and code compares it."""

import math
from collections.abc import Sequence

import numpy as np

from corrigenda.core.values.duration import Duration, find_durations
from corrigenda.core.values.threshold import Threshold
from corrigenda.readers.local.judge.hearing import Hearing
from corrigenda.readers.local.judge.model import STATE, Judgements

NEVER = -8.0
"""The log-odds of an answer that the figures rule out."""
UNSTATED = 1.0
"""What it costs a passage to have no period in it."""
MOST_PERIODS = 3


def compare(hearing: Hearing, rows: Sequence[int], limit: Threshold) -> Judgements:
    leans, states = np.full((len(rows), 2), NEVER), np.zeros((len(rows), STATE), np.float16)
    for at, row in enumerate(rows):
        words = hearing.features.passages[row].words
        periods = find_durations(words)[:MOST_PERIODS]
        for period in periods:
            judged = hearing.judge([row], limit.claim(words, period))
            side = 0 if limit.is_met_by(period) else 1
            if judged.affirmed[0] > leans[at].max():
                states[at] = judged.states[0]
            leans[at, side] = max(leans[at, side], judged.affirmed[0])
        if not periods:
            # "Until it becomes public" names no period, and is longer than any.
            endless = Duration(math.inf, (0, 0))
            judged = hearing.judge([row], limit.claim(words, endless))
            leans[at, 0 if limit.is_met_by(endless) else 1] = judged.affirmed[0] - UNSTATED
            states[at] = judged.states[0]
    return Judgements(leans, states)
