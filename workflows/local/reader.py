"""The `local` reader: trained weights or the question's wording, then what corrections taught."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from corrigenda.core.answers import Draft, Label
from corrigenda.core.cache import Cache, MemoryCache
from corrigenda.core.contract import Contract, Span
from corrigenda.core.question import Question
from corrigenda.verifier.embedding import ENCODER
from corrigenda.workflows.lessons import Precedent
from corrigenda.workflows.llm.precedents import find_precedent
from corrigenda.workflows.local.belief import Belief
from corrigenda.workflows.local.deciding import decide
from corrigenda.workflows.local.features import Features, read_features
from corrigenda.workflows.local.wording import believe_wording
from corrigenda.workflows.reader import Task

if TYPE_CHECKING:
    from corrigenda.workflows.local.trained import Weights

VERSION = 1
"""Raise it whenever the same lessons could give other answers."""


class LocalReader:
    """Answers on this machine. A reading depends on the contract and the task alone."""

    def __init__(self, *, weights: "Weights | None", cache: Cache | None = None) -> None:
        self.weights = weights
        self._cache = MemoryCache() if cache is None else cache
        self._priors: WeakKeyDictionary[Features, dict[Question, Belief]] = WeakKeyDictionary()

    @property
    def name(self) -> str:
        return f"local {VERSION}: {self.weights.name if self.weights else 'untrained'}, {ENCODER}"

    def read(self, contract: Contract, tasks: Sequence[Task]) -> Sequence[Draft]:
        return [
            task.previous if task.step and task.previous else self._read(contract, task)
            for task in tasks
        ]

    def features(self, contract: Contract) -> Features:
        return read_features(contract, self._cache)

    def is_trained(self, question: Question) -> bool:
        return self.weights is not None and self.weights.covers(question)

    def prior(self, features: Features, question: Question) -> Belief:
        """What the reader believes before any correction."""
        known = self._priors.setdefault(features, {})
        if question not in known:
            if self.weights and self.is_trained(question) and features.passages:
                known[question] = Belief.from_prior(self.weights.prior(features, question))
            else:
                known[question] = believe_wording(features, question)
        return known[question]

    def _read(self, contract: Contract, task: Task) -> Draft:
        features = self.features(contract)
        prior = self.prior(features, task.question)
        decision = decide(features, prior, task.lessons)
        answer, rows = decision.answer, decision.grounds.evidence(decision.answer)
        spans = [(features.passages[row].start, features.passages[row].end) for row in rows]
        for lesson in reversed(task.lessons):
            if isinstance(lesson, Precedent) and (span := find_precedent(contract, lesson.passage)):
                return _draft(contract, task, lesson.answer, [span], 0.9, 1.0, lesson.cases)
        moved = (answer, rows) != (prior.answer, prior.evidence(prior.answer))
        return _draft(
            contract,
            task,
            answer,
            spans,
            decision.latest.chances[answer],
            decision.grounds.lead,
            decision.cases if moved else (),
        )


def _draft(
    contract: Contract,
    task: Task,
    answer: Label,
    spans: list[Span],
    confidence: float,
    margin: float,
    cases: tuple[int, ...],
) -> Draft:
    quoted = [] if answer == "not mentioned" else spans
    return Draft(
        question=task.question.number,
        answer=answer,
        quotes=tuple(contract.text[a:b] for a, b in quoted),
        starts=tuple(a for a, _ in quoted),
        closest=spans[0] if spans and not quoted else None,
        confidence=confidence,
        margin=margin,
        shaped_by=cases,
    )
