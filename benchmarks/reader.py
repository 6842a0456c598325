"""Cross-validate the trained reader, without the gate: `python -m benchmarks.reader DATASET`.

Judge a change to the splitter or the model by this on the training split, and keep dev for the
report. Each fold trains from scratch, so nothing about a held-out contract reaches its weights.
"""

import sys
from collections.abc import Iterator
from time import process_time

import numpy as np

from corrigenda.core.cache import MemoryCache
from corrigenda.core.dataset import Dataset, Example, load_dataset
from corrigenda.core.spans import overlaps
from corrigenda.eval.accuracy import tally
from corrigenda.eval.marks import Mark
from corrigenda.readers.local.trained import Weights, train
from corrigenda.verifier.ranking.features import Features, read_features

FOLDS = 5


def marks(weights: Weights, dataset: Dataset, example: Example, read: Features) -> Iterator[Mark]:
    for question in dataset.playbook.questions:
        if (truth := example.truths.get(question.id)) is None or not weights.covers(question):
            continue
        prior = weights.prior(read, question)
        quoted = [read.passages[row] for row in prior.chosen]
        yield Mark(
            contract=example.contract.id,
            question=question.number,
            truth=truth.answer,
            answer=prior.answer,
            status="needs_review",
            confidence=prior.confidence,
            quotes=tuple(len(p.text) for p in quoted),
            hits=tuple(overlaps([p.span], truth.evidence) for p in quoted),
            evidence=sum(b - a for a, b in truth.evidence),
        )


def main(path: str) -> None:
    dataset, cache = load_dataset(path, split="train"), MemoryCache()
    fold = np.random.default_rng(0).permutation(len(dataset.examples)) % FOLDS
    placed = list(zip(dataset.examples, fold, strict=True))
    found: list[Mark] = []
    seconds = 0.0
    for held in range(FOLDS):
        taught = tuple(example for example, number in placed if number != held)
        weights = train(dataset.model_copy(update={"examples": taught}), cache=cache)
        for example in (example for example, number in placed if number == held):
            read, started = read_features(example.contract, cache), process_time()
            found += marks(weights, dataset, example, read)
            seconds += process_time() - started
    result = tally(found, dataset.playbook)
    print(f"accuracy {result.accuracy}")
    print(f"mean confidence {np.mean([mark.confidence for mark in found]):.3f}")
    print(f"right yes and no answers that quote evidence {result.evidence}")
    for point in result.curve:
        print(f"the most confident {point.share.value:.0%}: {point.accuracy}")
    print(f"CPU seconds a contract, after embedding: {seconds / len(placed):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
