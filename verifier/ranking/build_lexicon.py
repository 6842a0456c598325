"""Builds the lexicon from contracts' text. Labels are never read.

python -m corrigenda.verifier.ranking.build_lexicon verifier/ranking/lexicon.json DATASET...
"""

import base64
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from corrigenda.core.contract import Contract
from corrigenda.core.dataset import load_dataset
from corrigenda.core.passages import passages
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.ranking.lexicon import RAREST, WORD, Lexicon, stem, stems

UNRELATED, SAME = 0.4, 0.9
"""The cosines between two words' embeddings that count as closeness 0 and 1."""


def build_lexicon(contracts: Sequence[Contract], *, topics: int = 128, fewest: int = 8) -> Lexicon:
    """A stem must stand in `fewest` contracts, which keeps out names."""
    found = [passage for contract in contracts for passage in passages(contract)]
    texts = [passage.words for passage in found]
    spread = Counter(term for contract in contracts for term in set(stems(contract.text)))
    terms = sorted({term for text in texts for term in stems(text) if spread[term] >= fewest})
    counter = CountVectorizer(analyzer=stems, vocabulary=terms, binary=True)
    held = counter.transform(texts)
    shares = np.asarray(held.mean(axis=0)).ravel().round(4)

    # Latent semantic analysis. The first direction is common to all passages, so it is dropped.
    rarity = -np.log(shares + RAREST)
    held = held.maximum(counter.transform([passage.lead_in for passage in found]) / 2)
    directions = randomized_svd(normalize(held.multiply(rarity)), topics + 1, random_state=0)[2]
    loadings = directions[1:].T * rarity[:, None]
    quantised = np.round(127 * loadings / np.abs(loadings).max()).astype(np.int8)

    centre = embed(texts[:: len(texts) // 2000 + 1]).mean(axis=0)
    return Lexicon(
        shares=dict(zip(terms, shares.tolist(), strict=True)),
        related=_related(terms, texts),
        centre=tuple(centre.astype(float).round(4).tolist()),
        topics=base64.b64encode(quantised.tobytes()).decode(),
    )


def _related(terms: list[str], texts: list[str]) -> dict[str, dict[str, float]]:
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for word, _ in Counter(WORD.findall(" ".join(texts).casefold())).most_common():
        forms[stem(word)].append(word)
    vectors = np.stack([embed(forms[term][:2]).mean(axis=0) for term in terms]).astype(float)
    vectors = normalize(vectors - vectors.mean(axis=0))
    closeness = np.minimum((vectors @ vectors.T - UNRELATED) / (SAME - UNRELATED), 1).round(2)
    np.fill_diagonal(closeness, 0)
    return {
        term: {terms[other]: float(row[other]) for other in np.flatnonzero(row >= 0.1)}
        for term, row in zip(terms, closeness, strict=True)
        if row.max() >= 0.1
    }


if __name__ == "__main__":
    examples = [example for path in sys.argv[2:] for example in load_dataset(path).examples]
    built = build_lexicon([example.contract for example in examples])
    Path(sys.argv[1]).write_text(built.model_dump_json() + "\n", "utf-8")
