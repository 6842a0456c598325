"""Trains the finder. It is cheap enough to learn from every label; the judge sees a sample."""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from corrigenda.core.passages import Passage
from corrigenda.readers.local.judge.finder import RARITY, describe, gist_of
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.ranking.features import Features
from training.judge.corpus import Corpus, Key, lines, place_of

EPOCHS, RATE, HIDDEN, WIDTH = 12, 4e-3, 384, 160
SHEAF, NEITHER = 60, 14
"""The passages in a made-up contract, and how many lookalikes a topic lends to those."""


class Asked(NamedTuple):
    wordings: tuple[str, ...]
    evidence: list[int]
    """Rows; none if it is not mentioned."""
    may_be_silent: bool = True
    """False for a statement that was written from a passage, which says nothing of silence."""


class Sheet(NamedTuple):
    """One contract, real or made up, and what was asked of it."""

    passages: Tensor
    asked: list[Asked]


def fit_finder(corpus: Corpus) -> dict[str, NDArray[np.float16]]:
    return fit(list(_ndas(corpus)), list(_lists(corpus)))


def fit(ndas: list[Sheet], lists: list[Sheet]) -> dict[str, NDArray[np.float16]]:
    chance, size = random.Random(0), ndas[0].passages.shape[1]
    torch.manual_seed(0)
    shapes = {"question": (size, WIDTH), "hidden": (size, HIDDEN), "passage": (HIDDEN, WIDTH)}
    layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in shapes.items()})
    sheets = []
    for _ in range(EPOCHS):
        epoch = [*ndas, *(sheaf for each in lists for sheaf in _sheaves(each, chance))]
        sheets += chance.sample(epoch, len(epoch))
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.05, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(sheets), pct_start=0.1)
    for passages, asked in sheets:
        gists = torch.stack([_gist(chance.choice(each.wordings)) for each in asked])
        hidden = layers["hidden"](functional.dropout(passages, 0.1)).relu()
        placed = layers["passage"](functional.dropout(hidden, 0.1))
        odds = layers["question"](functional.dropout(gists, 0.15)) @ placed.T - RARITY
        silence = torch.tensor([[0.0 if each.may_be_silent else -1e4] for each in asked])
        odds, right = torch.cat([odds, silence], 1), np.zeros((len(asked), len(placed) + 1), bool)
        for row, each in zip(right, asked, strict=True):
            row[each.evidence or -1] = True
        losses = odds.logsumexp(1) - odds.masked_fill(torch.from_numpy(~right), -1e4).logsumexp(1)
        optimiser.zero_grad()
        (losses.sum() / 100).backward()
        optimiser.step()
        rates.step()
    return {name: tensor.half().numpy() for name, tensor in layers.state_dict().items()}


def _ndas(corpus: Corpus) -> Iterator[Sheet]:
    notes: dict[Key, list[tuple[tuple[str, ...], Any, bool]]] = defaultdict(list)
    for name, topic, labels in corpus.topics():
        for row in labels if name.startswith("nda") else ():
            if topic["id"] not in row["unsure"]:
                spans = row["yes"].get(topic["id"]) or row["no"].get(topic["id"]) or []
                notes["contractnli", row["document"]].append((_wordings(topic), spans, True))
    for row in lines("written") + lines("remarks"):
        source, document, *span = place_of(row)
        if source == "contractnli" and (said := tuple(row[k] for k in ("yes", "no") if k in row)):
            notes[source, document].append((said, [span], False))
    for key, some in notes.items():
        if not corpus.holds_out(key):
            features, asked = corpus.features(key), []
            rows = {passage.span: row for row, passage in enumerate(features.passages)}
            for wordings, spans, may_be_silent in some:
                evidence = [rows[tuple(span)] for span in spans if tuple(span) in rows]
                if evidence or not spans:
                    asked.append(Asked(wordings, evidence, may_be_silent))
            if asked:
                yield Sheet(_tensor(describe(features)), asked)


def _lists(corpus: Corpus) -> Iterator[Sheet]:
    """For each list of topics, all its invented clauses and labelled commercial passages."""
    pools: dict[str, list[Passage]] = defaultdict(list)
    asked: dict[str, list[Asked]] = defaultdict(list)
    reworded = {(row["list"], row["topic"]): row["yes"] + row["no"] for row in lines("reworded")}
    for name, topic, labels in corpus.topics():
        own = [row for row in labels if row.get("topic") == topic["id"]]
        clauses = topic["affirming"] + topic["denying"] + reworded.get((name, topic["id"]), [])
        evidence = _passages(corpus, clauses, [p for r in own for p in r["yes"] + r["no"]])
        others = _passages(corpus, topic["near"], [p for r in own for p in r["neither"]][:NEITHER])
        start = len(pools[name])
        asked[name].append(Asked(_wordings(topic), list(range(start, start + len(evidence)))))
        pools[name] += evidence + others
    for name, pool in pools.items():
        features = Features(tuple(pool), embed([passage.words for passage in pool]))
        yield Sheet(_tensor(describe(features)), asked[name])


def _sheaves(sheet: Sheet, chance: random.Random) -> Iterator[Sheet]:
    """A list's passages, dealt into made-up contracts."""
    order = chance.sample(range(len(sheet.passages)), len(sheet.passages))
    for start in range(0, len(order), SHEAF):
        rows = {row: at for at, row in enumerate(order[start : start + SHEAF])}
        asked = [Asked(x.wordings, [rows[r] for r in x.evidence if r in rows]) for x in sheet.asked]
        yield Sheet(sheet.passages[list(rows)], asked)


def _passages(corpus: Corpus, invented: list[str], places: list[Any]) -> list[Passage]:
    real = filter(None, (corpus.passage(("commercial", *place)) for place in places))
    return [*(Passage(0, len(clause), clause, clause) for clause in invented), *real]


def _wordings(topic: Any) -> tuple[str, ...]:
    return (*topic["same"], *topic["opposite"])


@cache
def _gist(wording: str) -> Tensor:
    return _tensor(gist_of(wording))


def _tensor(array: Any) -> Tensor:
    return torch.tensor(array, dtype=torch.float32)
