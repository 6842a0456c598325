"""What the local reader believes about a question before any correction."""

from dataclasses import replace

import numpy as np

from corrigenda.core.question import Question
from corrigenda.core.values.threshold import find_threshold
from corrigenda.readers.local.belief import Belief
from corrigenda.readers.local.judge.hearing import Hearing
from corrigenda.readers.local.judge.model import Judgements
from corrigenda.readers.local.judge.scales import weigh
from corrigenda.readers.local.judge.search import WIDE, Search, search
from corrigenda.readers.local.trained import Weights
from corrigenda.readers.local.trained.consultation import consult
from corrigenda.verifier.ranking.lexicon import Array, lexicon
from corrigenda.verifier.ranking.terms import terms_of

FOUND_SOMETHING = "The closest passage may answer this question; read it before relying on silence."
NO_PERIOD = "No period was found. Check whether it runs with no end, which is easily missed."
FOREIGN = "Much of this contract is not in English, which is all that this reader knows."
NOTHING = -1.0
"""The judge has found nothing if every passage's log-odds of an answer are below this."""
ENGLISH = 0.6
"""The least share of a contract's words that the lexicon knows, if it is in English."""
LEAN_SCALE, STATE_SCALE = 0.075, 0.05
"""Scales that let a refit treat the judge's numbers as it does an embedding's."""


def judged_prior(hearing: Hearing, question: Question) -> Belief:
    """From the judge's search, for a question that no weights cover."""
    if not hearing.features.passages:
        return Belief(np.zeros((0, 2)), unsure_of_silence=FOREIGN)
    found = search(hearing, question)
    return Belief(
        weigh(found),
        judged=_by_row(found.rows, found.judgements),
        unsure_of_silence=_against_silence(hearing, question, found),
    )


def trained_prior(hearing: Hearing, weights: Weights, question: Question) -> Belief:
    """From trained weights, which hear the judge on the passages that they would quote."""
    prediction = weights.prior(hearing.features, question)
    if weights.heeds_judge and (heard := consult(hearing, question, prediction)):
        belief = Belief.from_prediction(weights.heed(question, prediction, heard))
        return replace(belief, judged=_by_row(heard.rows, heard.judgements))
    return Belief.from_prediction(prediction)


def _against_silence(hearing: Hearing, question: Question, found: Search) -> str:
    if _is_foreign(hearing):
        return FOREIGN
    wide = len(found.rows) >= min(WIDE, len(hearing.features.passages))
    if not wide or found.judgements.leans.max() >= NOTHING:
        return FOUND_SOMETHING
    return NO_PERIOD if find_threshold(question.statement) else ""


def _by_row(rows: list[int], judgements: Judgements) -> dict[int, Array]:
    vectors = np.c_[LEAN_SCALE * judgements.leans, STATE_SCALE * judgements.states]
    return dict(zip(rows, vectors.astype(np.float16), strict=True))


def _is_foreign(hearing: Hearing) -> bool:
    terms = terms_of(hearing.features)
    counts = dict(zip(terms.columns, np.diff(terms.present.indptr), strict=True))
    words = {term: count for term, count in counts.items() if not term.startswith("#")}
    known = sum(count for term, count in words.items() if term in lexicon().shares)
    return bool(known <= ENGLISH * sum(words.values()))
