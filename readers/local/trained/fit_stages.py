"""Fitting the three stages of `model`. Each learns from the one before as scored out of fold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array, vstack

from corrigenda.readers.local.trained.logistic import fit_logistic
from corrigenda.readers.local.trained.model import SIGNALS, score_passages, signals, summarise
from corrigenda.readers.local.trained.vocabulary import Floats, Vocabulary

Flags = NDArray[np.bool_]

FOLDS = 5
_NEVER = -30
_LIKENESS = 4
"""Until the labels say otherwise, evidence is what resembles the statement."""
_OWN_SAY = 0.3
"""How far one question's last stage may stray from what all questions share."""


class Corpus(NamedTuple):
    vocabulary: Vocabulary
    contracts: Sequence[csr_array]
    rows: csr_array
    """The rows of all `contracts`, stacked."""
    vectors: Floats
    owner: NDArray[np.intp]
    """The contract of each row."""


class Labels(NamedTuple):
    """One question's labels: three flags for each contract, and one for each passage."""

    known: Flags
    mentioned: Flags
    yes: Flags
    evidence: Flags


class Stages(NamedTuple):
    passage: Floats
    summary: Floats
    signals: Floats
    """For each contract, from the fold that left it out."""
    best: NDArray[np.intp]
    """The row of each contract's likeliest passage, from that fold too."""
    evidence: Sequence[Floats]
    """For each contract, its passages' log-odds of being evidence, likewise."""


def fit_stages(corpus: Corpus, labels: Labels, statement: Floats) -> Stages:
    """The first two stages, each as the mean of its folds' coefficients."""
    count = len(corpus.contracts)
    scores, passage = np.zeros((len(corpus.owner), 2), np.float32), []
    for taught, held in _folds(labels.known):
        passage.append(_fit_passages(corpus, labels, taught, statement))
        rows = held[corpus.owner]
        scores[rows] = score_passages(passage[-1], corpus.rows[rows], corpus.vectors[rows])
    starts = np.searchsorted(corpus.owner, np.arange(count))
    scored = np.split(scores, starts[1:])
    summaries = _summaries(corpus, scored)
    verdicts, summary = np.zeros((count, 2), np.float32), []
    for taught, held in _folds(labels.known):
        heads = [
            fit_logistic(summaries[among], _no_columns(among), truth[among], freedom=3)
            for among, truth in (
                (taught, labels.mentioned),
                (taught & labels.mentioned, labels.yes),
            )
        ]
        summary.append(np.stack(heads, axis=1))
        verdicts[held] = summaries[held] @ summary[-1][:-1] + summary[-1][-1]
    found = np.stack([signals(*pair) for pair in zip(scored, verdicts, strict=True)])
    best = starts + np.array([each[:, 0].argmax() for each in scored])
    evidence = [each[:, 0] for each in scored]
    return Stages(np.mean(passage, axis=0), np.mean(summary, axis=0), found, best, evidence)


def fit_verdicts(stages: Sequence[Stages], labels: Sequence[Labels]) -> Floats:
    """The last stage of every question, fitted together so that a rare label borrows strength."""
    found = [stage.signals for stage in stages]
    mentioned = _fit_verdict(found, [(each.known, each.mentioned) for each in labels], 0)
    yes = _fit_verdict(found, [(each.mentioned, each.yes) for each in labels], 1)
    return np.stack([mentioned, yes], axis=2)


def fit_reversal(affirming: csr_array, pairs: csr_array) -> Floats:
    """Tells the second clause of each pair from the first, and from real passages that say yes."""
    written, real = pairs.shape[0], affirming.shape[0]
    if not written:
        return np.asarray(np.r_[np.zeros(pairs.shape[1]), _NEVER], np.float32)[:, None]
    turned = np.r_[np.arange(written) % 2 == 1, np.zeros(real, bool)]
    # The few written clauses must hold their own against hundreds of real ones.
    weights = np.r_[np.tile([3, 12], written // 2), np.ones(real)]
    return fit_logistic(
        vstack([pairs, affirming], format="csr"),
        np.zeros((written + real, 0), np.float32),
        turned,
        freedom=30,
        weights=weights.astype(np.float32),
        steps=100,
    )[:, None]


def _folds(known: Flags) -> Iterator[tuple[Flags, Flags]]:
    """The contracts to learn from and those to score. A lone contract has to serve as both."""
    fold = np.where(known, (np.cumsum(known) - 1) % FOLDS, -1)
    for held in (fold == number for number in range(fold.max() + 1)):
        yield known & ~held if fold.max() else known, held


def _fit_passages(corpus: Corpus, labels: Labels, taught: Flags, statement: Floats) -> Floats:
    marked = np.bincount(corpus.owner, labels.evidence)
    # Where a yes or no comes without evidence, any passage might be it, so none is an example.
    rows = (taught & ((marked > 0) | ~labels.mentioned))[corpus.owner]
    centre = corpus.vectors.mean(axis=0)
    vectors, guess = corpus.vectors[rows] - centre, _LIKENESS * statement
    evidence = fit_logistic(
        corpus.rows[rows], vectors, labels.evidence[rows], freedom=3, offset=vectors @ guess
    )
    evidence[-1 - len(guess) : -1] += guess
    rows &= labels.evidence
    owner = corpus.owner[rows]
    leaning = fit_logistic(
        corpus.rows[rows],
        corpus.vectors[rows] - centre,
        labels.yes[owner],
        freedom=5,
        weights=(marked[owner] ** -0.5).astype(np.float32),
    )
    both = np.stack([evidence, leaning], axis=1)
    both[-1] -= centre @ both[-1 - len(centre) : -1]
    return both


def _summaries(corpus: Corpus, scored: Sequence[Floats]) -> csr_array:
    pairs = zip(corpus.contracts, scored, strict=True)
    columns, values = zip(
        *(summarise(corpus.vocabulary, r, s[:, 0]) for r, s in pairs), strict=True
    )
    ends = np.cumsum([0, *map(len, columns)])
    shape = len(scored), corpus.rows.shape[1]
    return csr_array((np.concatenate(values), np.concatenate(columns), ends), shape=shape)


def _fit_verdict(
    found: Sequence[Floats], targets: Sequence[tuple[Flags, Flags]], signal: int
) -> Floats:
    """For each question, coefficients that start from the summary's own score, `signal`."""
    samples = [each[among] for each, (among, _) in zip(found, targets, strict=True)]
    centres = np.stack([each.sum(axis=0) / max(1, len(each)) for each in samples])
    centred = [(each - centre) / 2 for each, centre in zip(samples, centres, strict=True)]
    own = block_diag([np.c_[_OWN_SAY * each, np.full(len(each), 2)] for each in centred]).toarray()
    design = np.c_[np.concatenate(centred), own].astype(np.float32)
    truth = np.concatenate([truth[among] for among, truth in targets])
    rate = (truth.sum() + 0.5) / (len(truth) + 1)
    # The summary's score holds the base rate already, and `fit_logistic` adds it again.
    repeated = float(np.log(rate / (1 - rate)))
    offset = np.concatenate(samples)[:, signal] - repeated
    empty = csr_array((len(truth), 1), dtype=np.float32)
    fitted = fit_logistic(empty, design, truth, freedom=1, offset=offset, steps=300)[1:]
    each = fitted[SIGNALS:-1].reshape(len(found), SIGNALS + 1)
    slopes = (fitted[:SIGNALS] + _OWN_SAY * each[:, :-1]) / 2
    intercepts = fitted[-1] - repeated + 2 * each[:, -1] - (slopes * centres).sum(axis=1)
    slopes[:, signal] += 1
    return np.asarray(np.c_[slopes, intercepts], np.float32)


def _no_columns(among: Flags) -> Floats:
    return np.zeros((among.sum(), 0), np.float32)
