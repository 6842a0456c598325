"""Answering from a question's wording alone, before any correction or training."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from corrigenda.core.question import Question
from corrigenda.verifier.embedding import embed
from corrigenda.workflows.local.belief import Belief
from corrigenda.workflows.local.features import Features
from corrigenda.workflows.local.lexicon import RAREST, WORD, lexicon, stem, stems
from corrigenda.workflows.local.terms import LENGTH, Array, Terms, terms_of

MEANING, WORDS, THRESHOLD = 10.0, 10.0, 5.7
"""Log-odds that a passage is evidence, from its likeness to the question in meaning and words."""
DENIAL, FORCE = -1.5, 1.5
"""Log-odds that evidence denies the statement, and what each sign of a prohibition adds."""
COMMON, TELLING = 1.5, 2.3
"""Words less rare than the first are ignored; those rarer than the second carry the meaning."""


@dataclass(frozen=True, eq=False)
class Search:
    """Words to look for, each with its near-synonyms and its share of a full match."""

    wanted: tuple[tuple[dict[str, float], float], ...]

    def match(self, terms: Terms) -> Array:
        """For each passage, how much of the search it holds, from 0 to 1."""
        nothing = np.zeros(terms.values.shape[0])
        return sum((share * terms.strongest(kin) for kin, share in self.wanted), nothing)


@lru_cache(maxsize=512)
def search_for(words: str) -> Search:
    known = lexicon()
    kins = [known.kin(term) for term in dict.fromkeys(stems(words)) if known.rarity(term) > COMMON]
    shares = [sum(known.shares.get(t, 0) * close for t, close in kin.items()) for kin in kins]
    weights = np.log(np.minimum(np.array(shares) + RAREST, 0.9)) ** 2
    return Search(tuple(zip(kins, (weights / weights.sum()).tolist(), strict=True)))


def believe_wording(features: Features, question: Question) -> Belief:
    terms, words = terms_of(features), f"{question.title}. {question.statement}"
    evidence = (
        MEANING * (features.vectors @ _meaning(words))
        + WORDS * search_for(words).match(terms)
        + _length(terms)
        - THRESHOLD
    )
    denial = np.full(len(evidence), DENIAL)
    if re.search(r"\bmay\b(?! not)", question.statement.casefold()):
        forbids = terms.sign("#negation") * (1 - terms.sign("#exception")) + terms.sign("#consent")
        denial += FORCE * (forbids - terms.sign("#permission"))
    return Belief(evidence[:, None] - np.logaddexp(0, np.stack([denial, -denial], axis=1)))


def _length(terms: Terms) -> Array:
    return -terms.strongest({LENGTH: -1.0})


@lru_cache(maxsize=512)
def _meaning(words: str) -> Array:
    telling = [word for word in WORD.findall(words) if lexicon().rarity(stem(word)) > TELLING]
    whole, gist = embed([words, " ".join(telling) or words]).astype(float)
    vector, centre = whole + gist / 2, np.array(lexicon().centre)
    vector /= np.linalg.norm(vector)
    return np.asarray(vector - centre * (vector @ centre))
