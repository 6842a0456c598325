"""How rare each word of contract English is, and which words mean nearly the same.

It is made from contracts' text alone, never from labels:

    python -m corrigenda.workflows.local.lexicon DATASET... > workflows/local/lexicon.json
"""

import json
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
import snowballstemmer

from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.dataset import load_dataset
from corrigenda.core.passages import passages
from corrigenda.verifier.embedding import embed

WORD = re.compile(r"[^\W\d_]+")
RAREST = 0.002
"""A word counts as standing in at least this share of passages, so that no name dominates."""
_FEWEST_CONTRACTS = 8
_UNRELATED, _SAME = 0.4, 0.9


class Lexicon(Record):
    shares: dict[str, float]
    """For each stem, the share of passages that hold it."""
    related: dict[str, dict[str, float]]
    """For each stem, the stems near it in meaning, with a closeness from 0 to 1."""
    centre: tuple[float, ...]
    """The direction in which every passage's embedding points, whatever it says."""

    def rarity(self, term: str) -> float:
        return -math.log(self.shares.get(term, 0.0) + RAREST)

    def kin(self, term: str) -> dict[str, float]:
        return {**self.related.get(term, {}), term: 1.0}


@cache
def lexicon() -> Lexicon:
    path = files("corrigenda.workflows.local") / "lexicon.json"
    return Lexicon.model_validate_json(path.read_bytes())


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    # A stemmer holds state, so threads must not share one.
    return str(snowballstemmer.stemmer("english").stemWord(word.casefold()))


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text.casefold())]


def build_lexicon(contracts: Iterable[Contract]) -> Lexicon:
    texts: list[str] = []
    spread: Counter[str] = Counter()
    for contract in contracts:
        texts += [passage.words for passage in passages(contract)]
        spread.update(set(stems(contract.text)))
    counts = Counter(term for text in texts for term in set(stems(text)))
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for word, _ in Counter(WORD.findall(" ".join(texts).casefold())).most_common():
        forms[stem(word)].append(word)

    terms = sorted(term for term in counts if spread[term] >= _FEWEST_CONTRACTS)
    vectors = np.stack([embed(forms[term][:2]).mean(axis=0) for term in terms])
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    closeness = np.minimum((vectors @ vectors.T - _UNRELATED) / (_SAME - _UNRELATED), 1).round(2)
    np.fill_diagonal(closeness, 0)
    related = {
        term: {terms[other]: round(float(row[other]), 2) for other in np.flatnonzero(row >= 0.1)}
        for term, row in zip(terms, closeness, strict=True)
    }
    centre = embed(texts[:: len(texts) // 2000 + 1]).mean(axis=0)
    return Lexicon(
        shares={term: round(counts[term] / len(texts), 4) for term in terms},
        related={term: near for term, near in related.items() if near},
        centre=tuple(round(float(value), 4) for value in centre / np.linalg.norm(centre)),
    )


if __name__ == "__main__":
    examples = [example for path in sys.argv[1:] for example in load_dataset(path).examples]
    built = build_lexicon(example.contract for example in examples)
    json.dump(built.model_dump(), sys.stdout, separators=(",", ":"))
