"""How like a question each passage is, in meaning, topic and words.

The constants are round numbers that every question of every playbook shares.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from corrigenda.core.question import Question
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.ranking.features import Features
from corrigenda.verifier.ranking.lexicon import (
    RAREST,
    TELLING,
    WORD,
    Array,
    lexicon,
    stem,
    stems,
    unit,
)
from corrigenda.verifier.ranking.terms import Terms, terms_of

STATEMENT, GIST, WORDS, TOPIC, FRAGMENT = 4.0, 5.0, 7.5, 3.5, 1.25
"""What each kind of likeness to the question adds to the log-odds that a passage is evidence."""
THRESHOLD = 7.2
DENIAL = -2.0
"""The log-odds that evidence denies the statement, until a correction shows what does."""
CROWDING = 0.25
"""A long contract has more passages that look like evidence by chance."""
COMMON = 1.5
"""Words less rare than this are not searched for."""
CONTRAST = 0.5
"""How far a passage that is more like the opposite than the statement turns towards no."""


@dataclass(frozen=True, eq=False)
class Search:
    """Words to look for, each with its near-synonyms and its share of a full match."""

    wanted: tuple[tuple[dict[str, float], float], ...]
    strength: float
    """About 1 for a statement of usual length. A few common words are easier to match by chance."""

    def match(self, terms: Terms) -> Array:
        """For each passage, how much of the search it holds, from 0 to 1."""
        nothing = np.zeros(len(terms.lengths))
        return sum((share * terms.strongest(kin) for kin, share in self.wanted), nothing)


@lru_cache(maxsize=512)
def search_for(words: str, stressed: frozenset[str] = frozenset()) -> Search:
    known = lexicon()
    terms = [term for term in dict.fromkeys(stems(words)) if known.rarity(term) > COMMON]
    kins = [known.kin(term) for term in terms]
    shares = [sum(known.shares.get(t, 0) * close for t, close in kin.items()) for kin in kins]
    weights = np.log(np.minimum(np.array(shares) + RAREST, 0.9)) ** 2
    weights *= [2 if term in stressed else 1 for term in terms]
    strength = math.sqrt(min(sum(known.rarity(term) ** 2 for term in terms), 200) / 100)
    return Search(tuple(zip(kins, (weights / weights.sum()).tolist(), strict=True)), strength)


def odds_by_likeness(features: Features, question: Question) -> Array:
    """Passages by (yes, no): the log-odds that each is evidence for that answer."""
    terms = terms_of(features)
    evidence = _likeness(features, question.title, question.statement)
    denial = np.full(len(evidence), DENIAL)
    if question.opposite:
        other = _likeness(features, question.title, question.opposite)
        denial += CONTRAST * (other - evidence)
        evidence = np.maximum(evidence, (evidence + other) / 2)
    evidence += FRAGMENT * terms.lengths - CROWDING * math.log(max(len(evidence), 1) / 50)
    return np.asarray(evidence[:, None] - np.logaddexp(0, np.stack([denial, -denial], axis=1)))


def _likeness(features: Features, title: str, statement: str) -> Array:
    terms = terms_of(features)
    meaning, topic, search = _query(title, statement)
    return np.asarray(
        features.vectors @ meaning
        + TOPIC * (terms.topics @ topic)
        + WORDS * search.strength * search.match(terms)
        - THRESHOLD
    )


@lru_cache(maxsize=512)
def _query(title: str, statement: str) -> tuple[Array, Array, Search]:
    known, words = lexicon(), statement if title == statement else f"{title}. {statement}"
    telling = [word for word in WORD.findall(words) if known.rarity(stem(word)) > TELLING]
    claim, whole, bare = embed([statement, words, " ".join(telling) or words]).astype(float)
    gist, centre = unit(whole + bare / 2), unit(known.middle)
    # Every clause is somewhat like every other; the gist is what remains without that.
    gist -= centre * (gist @ centre)
    return (
        STATEMENT * claim + GIST * gist,
        unit(known.loadings(list(dict.fromkeys(stems(words)))).sum(axis=0)),
        search_for(words, frozenset(stems(title)) & frozenset(stems(statement))),
    )
