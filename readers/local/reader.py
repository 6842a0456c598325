"""The `local` reader: trained weights or the question's wording, then what corrections taught."""

from collections.abc import Iterator, Sequence
from typing import Any, Self
from weakref import WeakKeyDictionary

from corrigenda.core.answers import Draft, Label
from corrigenda.core.cache import Cache, MemoryCache
from corrigenda.core.contract import Contract
from corrigenda.core.question import Question
from corrigenda.core.spans import Span
from corrigenda.method.base_reader import BaseReader, ReaderSetup
from corrigenda.method.proposal import Brief, Proposal
from corrigenda.readers.local.belief import Belief
from corrigenda.readers.local.decision import Decision, decide
from corrigenda.readers.local.proposer import propose
from corrigenda.readers.local.steps import apply_step
from corrigenda.readers.local.study import Study
from corrigenda.readers.local.trained import Weights, load_weights
from corrigenda.verifier.embedding import ENCODER
from corrigenda.verifier.ranking.features import Features, read_features
from corrigenda.verifier.ranking.likeness import odds_by_likeness
from corrigenda.workflows.lessons import Lesson, Step, of_kind
from corrigenda.workflows.reader import Task

VERSION = 1
"""Raise it whenever the same lessons could give other answers."""
THIN = 0.75
"""An answer that corrections moved is held for review below this chance."""


class LocalReader(BaseReader):
    """Answers on this machine. A reading depends on the contract and the task alone."""

    lesson_kinds = frozenset({"cue", "refit", "step"})
    free = extracts = True
    concurrency = 2
    """The models spread over the cores themselves; a second thread fills the gaps between."""

    @classmethod
    def open(cls, setup: ReaderSetup) -> Self:
        return cls(weights=weights_for(setup), cache=setup.cache)

    def __init__(self, *, weights: Weights | None, cache: Cache | None = None) -> None:
        self.weights = weights
        self._cache = MemoryCache() if cache is None else cache
        self._known: WeakKeyDictionary[Features, dict[Question, Belief]] = WeakKeyDictionary()

    @property
    def name(self) -> str:
        return f"local {VERSION}: {self.weights.name if self.weights else 'untrained'}, {ENCODER}"

    def read(self, contract: Contract, tasks: Sequence[Task]) -> Sequence[Draft]:
        return [self._read(contract, task) for task in tasks]

    def propose(self, brief: Brief) -> Iterator[Proposal]:
        return propose(Study(self, brief))

    def accepts(self, lesson: Lesson) -> bool:
        # A step that is only words was made for a language model.
        return lesson.fitted or lesson.kind in ("precedent", "cue")

    def has_seen(self, contract: Contract) -> bool:
        return self.weights is not None and self.weights.has_seen(contract)

    def features(self, contract: Contract) -> Features:
        return read_features(contract, self._cache)

    def is_trained(self, question: Question) -> bool:
        return self.weights is not None and self.weights.covers(question)

    def prior(self, features: Features, question: Question) -> Belief:
        """What the reader believes before any correction."""
        priors = self._known.setdefault(features, {})
        if question not in priors:
            if self.weights and self.is_trained(question) and features.passages:
                priors[question] = Belief.from_prior(self.weights.prior(features, question))
            else:
                priors[question] = Belief(odds_by_likeness(features, question))
        return priors[question]

    def _read(self, contract: Contract, task: Task) -> Draft:
        features = self.features(contract)
        prior = self.prior(features, task.question)
        decision = decide(features, prior, task.lessons)
        if task.step:
            steps = of_kind(task.lessons, Step)
            for step in (*steps[: steps.index(task.step) if task.step in steps else 0], task.step):
                decision = apply_step(features, decision, step)
        rows = decision.grounds.evidence(decision.answer)

        moved = decision.answer != prior.answer
        shaped = moved or (
            decision.answer != "not mentioned" and rows != prior.evidence(prior.answer)
        )
        return Draft(
            question=task.question.number,
            answer=decision.answer,
            **_evidence(contract, decision.answer, _spans(features, rows)),
            confidence=decision.latest.chances[decision.answer],
            margin=decision.grounds.lead,
            doubts=_doubts(decision, moved),
            shaped_by=decision.cases if shaped else (),
        )


def weights_for(setup: ReaderSetup) -> Weights | None:
    if setup.weights == "none":
        return None
    return load_weights(None if setup.weights == "shipped" else setup.folder / setup.weights)


def _spans(features: Features, rows: Sequence[int]) -> list[Span]:
    return [features.passages[row].span for row in rows]


def _evidence(contract: Contract, answer: Label, spans: list[Span]) -> dict[str, Any]:
    if answer == "not mentioned":
        return {"closest": spans[0] if spans else None}
    return {
        "quotes": tuple(contract.text[start:end] for start, end in spans),
        "starts": tuple(start for start, _ in spans),
    }


def _doubts(decision: Decision, moved: bool) -> tuple[str, ...]:
    if (leaning := decision.latest.answer) != decision.answer:
        return (
            f'Your corrections lean towards "{leaning}" here, too weakly to change the answer.',
        )
    if moved and decision.latest.chances[leaning] < THIN:
        return ("A correction moved this answer, on thin evidence.",)
    return ()
