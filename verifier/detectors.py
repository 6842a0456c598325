"""SGI and support scores for claims about a contract, each computed once."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from corrigenda.core.answers import Label, Quote
from corrigenda.core.base import digest
from corrigenda.core.cache import Cache, MemoryCache
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.core.passages import passages, quote_at
from corrigenda.core.question import Question
from corrigenda.core.spans import Span
from corrigenda.verifier import cert
from corrigenda.verifier.calibration import METHOD, name_of
from corrigenda.verifier.claim_text import evidence, in_full, premise, sides, topic
from corrigenda.verifier.embedding import Vectors, embed
from corrigenda.verifier.support import Pair, SupportModel, fingerprint, load_support_model

QUESTION = "What does the contract say?"
"""SGI's q. One that names the subject lies so near the claim that it drowns the quote's part."""
SETTLED = 0.95
"""Support at which the opposite claim could hardly matter, and so is not scored."""

T = TypeVar("T")
Item = TypeVar("Item", str, Pair)


class Answered(Protocol):
    """All of an answer that the detectors may see. The reader's confidence is not part of it."""

    @property
    def question(self) -> Question: ...
    @property
    def answer(self) -> Label: ...
    @property
    def quotes(self) -> tuple[Quote, ...]: ...
    @property
    def closest(self) -> Quote | None: ...


class Signals(NamedTuple):
    sgi: float | None = None
    support: float | None = None
    """For the claim; under "not mentioned", for the statement by the closest passage."""
    opposite: float | None = None
    closest: Quote | None = None


class Detectors:
    """No model is loaded until a score is wanted that the cache does not have."""

    def __init__(
        self, support_model: str | SupportModel, backend: cert.Backend, cache: Cache | None = None
    ) -> None:
        self._model, self._backend = support_model, backend
        self._cache = MemoryCache(1_000_000) if cache is None else cache
        self._claims: dict[str, Vectors] = {}

    def measure(self, contract: Contract, claims: Sequence[Answered]) -> list[Signals]:
        silent = {i: c for i, c in enumerate(claims) if c.answer == "not mentioned"}
        quoted = {i: c for i, c in enumerate(claims) if i not in silent and c.quotes}
        closest = dict(zip(silent, self._closest(contract, list(silent.values())), strict=True))
        sgi = dict(zip(quoted, self.sgi(contract, list(quoted.values())), strict=True))
        made, denied = {}, {}
        for i, claim in quoted.items():
            words = premise(evidence(contract, claim.quotes))
            made[i], denied[i] = ((words, side) for side in sides(claim.question, claim.answer))
        for i, quote in closest.items():
            if quote:
                made[i] = premise(evidence(contract, [quote])), claims[i].question.statement
        support = self._supports(contract, made)
        opposite = self._supports(contract, {i: denied[i] for i in denied if support[i] < SETTLED})
        return [
            Signals(sgi.get(i), support.get(i), opposite.get(i), closest.get(i))
            for i in range(len(claims))
        ]

    def sgi(self, contract: Contract, claims: Sequence[Answered]) -> list[float]:
        """Each claim is a response, and its source is the best of the passages quoted."""
        pairs = [
            [(words, in_full(c.question, c.answer)) for _, words in evidence(contract, c.quotes)]
            for c in claims
        ]
        wanted = [pair for some in pairs for pair in some]
        scores = self._cached(contract, f"sgi {self._backend}", wanted, self._sgi)
        return [max(scores[pair] for pair in some) for some in pairs]

    def _supports(self, contract: Contract, pairs: dict[int, Pair]) -> dict[int, float]:
        kind = f"support {self._fingerprint}"
        scores = self._cached(contract, kind, list(pairs.values()), self._support)
        return {i: scores[pair] for i, pair in pairs.items()}

    def _closest(self, contract: Contract, claims: Sequence[Answered]) -> list[Quote | None]:
        found = passages(contract)

        def search(statements: Sequence[str]) -> list[Span]:
            vectors = embed([topic(passage.words) for passage in found])
            best = [(vectors * v).sum(axis=1).argmax() for v in embed([*map(topic, statements)])]
            return [(found[index].start, found[index].end) for index in best]

        wanted = [claim.question.statement for claim in claims if found and not claim.closest]
        spans = self._cached(contract, "closest", wanted, search)
        nearest = {statement: quote_at(contract, *span) for statement, span in spans.items()}
        return [claim.closest or nearest.get(claim.question.statement) for claim in claims]

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(name_of(self._model))

    def _sgi(self, pairs: Sequence[Pair]) -> list[float]:
        pairs = [(topic(source), topic(claim)) for source, claim in pairs]
        new = sorted({QUESTION, *(claim for _, claim in pairs)} - set(self._claims))
        sources = sorted({source for source, _ in pairs})
        vectors = cert.encode(new + sources, self._backend)
        self._claims.update(zip(new, vectors, strict=False))
        of = dict(zip(sources, vectors[len(new) :], strict=True))
        question = self._claims[QUESTION]
        return [round(cert.sgi(question, of[s], self._claims[claim]), 3) for s, claim in pairs]

    def _support(self, pairs: Sequence[Pair]) -> list[float]:
        model = load_support_model(self._model) if isinstance(self._model, str) else self._model
        scores = model.score(pairs)
        if len(scores) != len(pairs) or not all(0 <= score <= 1 for score in scores):
            raise ModelError(f"The support model {model.name} gave no usable scores.")
        return [round(float(score), 5) for score in scores]

    def _cached(
        self,
        contract: Contract,
        kind: str,
        items: Sequence[Item],
        compute: Callable[[Sequence[Item]], list[T]],
    ) -> dict[Item, T]:
        keys = {item: f"gate:{digest(METHOD, kind, item)}" for item in items}
        stored = {item: self._cache.get(contract.id, key) for item, key in keys.items()}
        values = {item: json.loads(value) for item, value in stored.items() if value is not None}
        if missing := [item for item in keys if item not in values]:
            for item, value in zip(missing, compute(missing), strict=True):
                values[item] = value
                self._cache.put(contract.id, keys[item], json.dumps(value).encode())
        return values
