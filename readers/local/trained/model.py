"""How one question is answered, in three linear stages that training and reading share.

1. Each passage gets two scores: is it evidence, and if so does it lean to yes or to no?
2. The likeliest passages are merged into one summary, which gets two: mentioned, and yes.
3. A last pair of scores weighs all of those, as learned on contracts that 1 and 2 had not seen.

One more score watches the best passage for a reversal that is too rare to learn from contracts.

The stages are linear because, in cross-validation, tree ensembles, whole-contract features and
signals from other questions each added under 0.002.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corrigenda.core.passages import Passage
from corrigenda.readers.local.trained.prediction import Prediction
from corrigenda.readers.local.trained.vocabulary import Floats, Vocabulary

MOST_QUOTES = 3
SIGNALS = 8
_SUMMARISED = 12
_FURTHER_QUOTE = 0.6
"""How likely to be evidence a passage must be, to be quoted beside the best one."""


class Model(NamedTuple):
    """One question's coefficients. Each has a column a score, with intercepts in the last row."""

    passage: Floats
    """Over the vocabulary, then the embedding."""
    summary: Floats
    """Over the vocabulary."""
    verdict: Floats
    """Over the signals."""
    reversal: Floats
    """Over the vocabulary."""


def score_passages(coefficients: Floats, rows: csr_array, vectors: Floats) -> Floats:
    words = rows.shape[1]
    scores = rows @ coefficients[:words] + vectors @ coefficients[words:-1] + coefficients[-1]
    return np.asarray(scores, np.float32)


def summarise(
    vocabulary: Vocabulary, rows: csr_array, evidence: Floats
) -> tuple[NDArray[np.intp], Floats]:
    """The features of the likeliest passages, each as strong as the best passage that has it."""
    best = np.argsort(-evidence, kind="stable")[:_SUMMARISED]
    parts = [rows.indices[rows.indptr[row] : rows.indptr[row + 1]] for row in best]
    columns, first = np.unique(np.concatenate(parts).astype(np.intp), return_index=True)
    strength = np.repeat(_chance(evidence[best]) ** 0.35, [len(part) for part in parts])
    values = strength[first] * vocabulary.weights(columns)
    return columns, np.asarray(values / np.sqrt(20 * np.linalg.norm(values) + 1), np.float32)


def signals(passage_scores: Floats, summary_scores: Floats) -> Floats:
    """What the last stage weighs. The summary's two scores come first."""
    evidence, leaning = passage_scores.T
    chance = _chance(evidence)
    behind = np.log(chance / chance.max())
    return np.array(
        [
            *summary_scores,
            evidence.max(),
            np.log(chance.sum()),
            chance @ leaning / chance.sum(),
            (behind + leaning).max(),
            (behind - leaning).max(),
            np.log(np.clip(len(evidence), 15, 300)),
        ],
        np.float32,
    )


def answer(
    model: Model,
    vocabulary: Vocabulary,
    passages: Sequence[Passage],
    rows: csr_array,
    vectors: Floats,
    trust: float,
) -> Prediction:
    """`trust`, from 0 to 1, flattens the probabilities for text unlike any seen in training."""
    scores = score_passages(model.passage, rows, vectors)
    columns, values = summarise(vocabulary, rows, scores[:, 0])
    summary = values @ model.summary[columns] + model.summary[-1]
    reversal = (rows @ model.reversal[:-1] + model.reversal[-1])[scores[:, 0].argmax(), 0]
    probabilities, yes = conclude(model.verdict, signals(scores, summary), reversal)
    return Prediction(
        evidence=scores[:, 0],
        probabilities=(trust * probabilities + (1 - trust) / 3).astype(np.float32),
        chosen=_choose(passages, scores[:, 0], scores[:, 1] * (1 if yes >= 0.5 else -1)),
        familiar=trust == 1,
    )


def conclude(verdict: Floats, found: Floats, reversal: Floats) -> tuple[Floats, float]:
    """The probability of each answer, and that of yes over no before any reversal."""
    mentioned, yes = _chance(found @ verdict[:-1] + verdict[-1])
    stands = yes * _chance(-reversal)
    return np.array([mentioned * stands, mentioned * (1 - stands), 1 - mentioned]), yes


def _choose(passages: Sequence[Passage], evidence: Floats, agreement: Floats) -> tuple[int, ...]:
    """The passages that best show the answer: likely evidence that leans the same way."""
    agrees = _chance(agreement)
    merit = _chance(evidence) * agrees / agrees[evidence.argmax()].clip(min=0.5)
    order = [int(row) for row in np.argsort(-merit, kind="stable")[:_SUMMARISED]]
    chosen = [order[0], *(row for row in order[1:] if merit[row] >= _FURTHER_QUOTE)]
    # A stem such as "The Recipient shall not:" says nothing without the item that completes it.
    stem = passages[order[0]].words
    if completions := [row for row in order if passages[row].lead_in.endswith(stem)]:
        chosen.insert(0, completions[0])
    distinct: dict[str, int] = {}
    for row in chosen:
        distinct.setdefault(passages[row].words, row)
    return tuple(distinct.values())[:MOST_QUOTES]


def _chance(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-30, 30))), np.float32)
