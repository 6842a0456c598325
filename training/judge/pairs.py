"""Draws the judge's training pairs from the corpus."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from corrigenda.core.question import Question
from corrigenda.readers.local.judge.finder import find
from corrigenda.readers.local.judge.model import NEITHER, NO, YES
from corrigenda.verifier.ranking.likeness import odds_by_likeness
from training.judge.corpus import Corpus, Place, lines, place_of

CLASSES = {"no": NO, "yes": YES, "not mentioned": NEITHER, "neither": NEITHER}
REVERSED_SHARE = 0.4
"""How often a topic is put the other way round, so that its wording does not give its answer."""
RANKS = 8


class Pair(NamedTuple):
    premise: str
    claim: str
    right: tuple[int, ...]
    """The classes that would be right."""


class Pool:
    def __init__(self, corpus: Corpus, *, finder: bool) -> None:
        """Lookalikes are those that the finder puts first, or else those most like in wording."""
        self._corpus, self._finder = corpus, finder

    def draw(self, seed: int, in_ndas: float, scale: float) -> list[Pair]:
        """`in_ndas` scales the pairs from labelled NDAs, and `scale` the rest; 1 is 14,000 each."""
        chance = random.Random(seed)
        pairs = [*self._written(chance, scale), *self._retrieved(chance, scale)]
        for row in _some(chance, lines("contrasts"), scale):
            pairs += [
                Pair(row[k], row["statement"], (CLASSES[k],)) for k in ("yes", "no", "neither")
            ]
        for name, topic, labels in self._corpus.topics():
            nda = name.startswith("nda")
            invented = {"affirming": YES, "denying": NO, "near": NEITHER}
            clauses = [
                (clause, label) for kind, label in invented.items() for clause in topic[kind]
            ]
            for clause, label in _some(chance, clauses, 1.4 * scale):
                tag = chance.choice(["", "Mutual: ", "Unilateral: "])
                tagged = tag + clause if nda and "mutual" not in topic["id"] else clause
                pairs.append(Pair(tagged, *_worded(chance, topic, (label,))))
            real = self._in_ndas if nda else self._in_lists
            for place, classes in real(chance, topic, labels, in_ndas if nda else scale):
                pairs += self._pair(place, *_worded(chance, topic, classes))
        return list(dict.fromkeys(pairs))

    def reworded(self, seed: int) -> list[Pair]:
        """Each topic's clause in wholly other words, and its near misses to keep the balance."""
        chance, pairs = random.Random(seed), []
        clauses = {(row["list"], row["topic"]): row for row in lines("reworded")}
        for name, topic, _ in self._corpus.topics():
            row = clauses.get((name, topic["id"]), {})
            for label, some in (
                (YES, row.get("yes", [])),
                (NO, row.get("no", [])),
                (NEITHER, topic["near"]),
            ):
                for clause in _some(chance, some, 1 if label == NEITHER else 1.5):
                    pairs.append(Pair(clause, *_worded(chance, topic, (label,))))
        return list(dict.fromkeys(pairs))

    def _written(self, chance: random.Random, scale: float) -> Iterator[Pair]:
        for name, share in (("written", 0.65), ("remarks", 1)):
            for row in _some(chance, lines(name), min(1, share * scale)):
                for key in ("yes", "no", "not_mentioned"):
                    if key in row:
                        yield from self._pair(place_of(row), row[key], (CLASSES.get(key, NEITHER),))

    def _retrieved(self, chance: random.Random, scale: float) -> Iterator[Pair]:
        for row in lines("retrieved"):
            label = CLASSES[row["answer"]]
            if chance.random() < scale * (0.2 if label == NEITHER else 0.9):
                yield from self._pair(place_of(row), row["statement"], (label,))

    def _in_lists(
        self, chance: random.Random, topic: Any, labels: list[Any], scale: float
    ) -> Iterator[tuple[Place, tuple[int, ...]]]:
        for kind, most in (("yes", 9), ("no", 7), ("neither", 13)):
            found = [each for row in labels if row["topic"] == topic["id"] for each in row[kind]]
            for document, start, end in _at_most(chance, found, most * scale):
                yield ("commercial", document, start, end), (CLASSES[kind],)

    def _in_ndas(
        self, chance: random.Random, topic: Any, labels: list[Any], scale: float
    ) -> Iterator[tuple[Place, tuple[int, ...]]]:
        """The evidence, and the lookalikes that the ranker would put before the judge."""
        id, statement = topic["id"], topic["same"][0]
        question = Question(number=1, id=id, title=statement, statement=statement)
        evidence: dict[int, list[Place]] = defaultdict(list)
        lookalikes: dict[tuple[int, ...], list[tuple[float, Place]]] = defaultdict(list)
        for row in labels:
            key = "contractnli", row["document"]
            if id in row["unsure"] or self._corpus.holds_out(key):
                continue
            label = YES if id in row["yes"] else NO if id in row["no"] else NEITHER
            spans = row["yes"].get(id) or row["no"].get(id) or []
            evidence[label] += [(*key, *span) for span in spans[:2]]
            features = self._corpus.features(key)
            odds = odds_by_likeness(features, question).max(axis=1)
            if self._finder:
                odds = find(features, question).odds
            # A passage that was not listed may repeat the answer, but it must not outweigh it.
            right = (NEITHER,) if label == NEITHER else (label, NEITHER)
            for rank, at in enumerate(np.argsort(-odds)[:RANKS]):
                span = [features.passages[at].start, features.passages[at].end]
                if self._finder and "mutual" in id and label != NEITHER and rank < 3:
                    # Every premise says which way the NDA runs, and the judge must heed it.
                    evidence[label] += [(*key, *span)] * 3
                elif span not in spans:
                    draw = 0.6 * odds[at] - 0.15 * rank - np.log(chance.expovariate(1))
                    lookalikes[right].append((draw, (*key, *span)))
        # Common topics get more pairs, though far from in proportion.
        size = scale * sum(map(len, evidence.values())) ** 0.5
        for label, places in evidence.items():
            for place in _at_most(chance, places, 3.2 * scale * len(places) ** 0.5):
                yield place, (label,)
        for right, drawn in lookalikes.items():
            most = 8 * scale + 2.2 * size if right == (NEITHER,) else 0.7 * size
            yield from ((place, right) for _, place in sorted(drawn)[::-1][: round(most)])

    def _pair(self, place: Place, claim: str, right: tuple[int, ...]) -> Iterator[Pair]:
        if not self._corpus.holds_out(place[:2]) and (shown := self._corpus.premise(place, claim)):
            yield Pair(shown, claim, right)


def _worded(
    chance: random.Random, topic: Any, right: tuple[int, ...]
) -> tuple[str, tuple[int, ...]]:
    if chance.random() < REVERSED_SHARE:
        flipped = {YES: NO, NO: YES, NEITHER: NEITHER}
        return chance.choice(topic["opposite"]), tuple(flipped[label] for label in right)
    return chance.choice(topic["same"]), right


def _some(chance: random.Random, items: list[Any], share: float) -> list[Any]:
    """Each item once for each whole in `share`, and a sample for the rest."""
    return items * int(share) + _at_most(chance, items, len(items) * (share % 1))


def _at_most(chance: random.Random, items: list[Any], most: float) -> list[Any]:
    return chance.sample(items, min(len(items), round(most)))
