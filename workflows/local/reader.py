"""The `local` reader: trained weights or the question's wording, then what corrections taught."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from corrigenda.core.answers import Draft, Label
from corrigenda.core.cache import Cache, MemoryCache
from corrigenda.core.contract import Contract, Span
from corrigenda.core.question import Question
from corrigenda.verifier.embedding import ENCODER
from corrigenda.workflows.lessons import Precedent
from corrigenda.workflows.local.belief import Belief
from corrigenda.workflows.local.deciding import Decision, decide
from corrigenda.workflows.local.features import Features, read_features
from corrigenda.workflows.local.lexicon import lexicon, stems
from corrigenda.workflows.local.steps import run_step
from corrigenda.workflows.local.terms import terms_of
from corrigenda.workflows.local.wording import believe_wording
from corrigenda.workflows.precedents import find_precedent
from corrigenda.workflows.reader import Task
from corrigenda.workflows.workflow import steps_in

if TYPE_CHECKING:
    from corrigenda.workflows.local.trained import Weights

VERSION = 1
"""Raise it whenever the same lessons could give other answers."""
PRECEDENT_CONFIDENCE = 0.9
THIN = 0.75
"""An answer that corrections moved is held for review below this chance."""


@dataclass
class _Known:
    priors: dict[Question, Belief] = field(default_factory=dict)
    places: dict[str, Span | None] = field(default_factory=dict)


class LocalReader:
    """Answers on this machine. A reading depends on the contract and the task alone."""

    def __init__(self, *, weights: "Weights | None", cache: Cache | None = None) -> None:
        self.weights = weights
        self._cache = MemoryCache() if cache is None else cache
        self._known: WeakKeyDictionary[Features, _Known] = WeakKeyDictionary()

    @property
    def name(self) -> str:
        return f"local {VERSION}: {self.weights.name if self.weights else 'untrained'}, {ENCODER}"

    def read(self, contract: Contract, tasks: Sequence[Task]) -> Sequence[Draft]:
        return [self._read(contract, task) for task in tasks]

    def features(self, contract: Contract) -> Features:
        return read_features(contract, self._cache)

    def is_trained(self, question: Question) -> bool:
        return self.weights is not None and self.weights.covers(question)

    def prior(self, features: Features, question: Question) -> Belief:
        """What the reader believes before any correction."""
        priors = self._known.setdefault(features, _Known()).priors
        if question not in priors:
            if self.weights and self.is_trained(question) and features.passages:
                priors[question] = Belief.from_prior(self.weights.prior(features, question))
            else:
                priors[question] = believe_wording(features, question)
        return priors[question]

    def locate(self, contract: Contract, passage: str) -> Span | None:
        """Where the contract says nearly this."""
        features = self.features(contract)
        places = self._known.setdefault(features, _Known()).places
        if passage not in places:
            # Aligning words is slow, and most contracts lack too many of them to need it.
            wanted = {term for term in stems(passage) if term in lexicon().shares}
            lacking = len(wanted.difference(terms_of(features).columns))
            hopeless = features.passages and lacking > 2 + len(wanted) / 10
            places[passage] = None if hopeless else find_precedent(contract, passage)
        return places[passage]

    def _read(self, contract: Contract, task: Task) -> Draft:
        features = self.features(contract)
        prior = self.prior(features, task.question)
        decision = decide(features, prior, task.lessons)
        rows = decision.grounds.evidence(decision.answer)
        # A precedent is the lawyer's word on this very passage, so no step overrules it.
        if draft := self._follow_precedent(contract, task, _spans(features, rows)):
            return draft
        if task.step:
            steps = steps_in(task.lessons)
            for step in (*steps[: steps.index(task.step) if task.step in steps else 0], task.step):
                decision = run_step(features, decision, step)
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

    def _follow_precedent(self, contract: Contract, task: Task, found: list[Span]) -> Draft | None:
        for lesson in reversed(task.lessons):
            if not isinstance(lesson, Precedent):
                continue
            span = self.locate(contract, lesson.passage)
            # "Not mentioned" says that this passage is no evidence, not that no other could be.
            if span and (lesson.answer != "not mentioned" or overlaps(found[:1], [span])):
                return Draft(
                    question=task.question.number,
                    answer=lesson.answer,
                    **_evidence(contract, lesson.answer, [span]),
                    confidence=PRECEDENT_CONFIDENCE,
                    margin=1.0,
                    shaped_by=lesson.cases,
                )
        return None


def overlaps(these: Sequence[Span], those: Sequence[Span]) -> bool:
    return any(a < d and c < b for a, b in these for c, d in those)


def _spans(features: Features, rows: Sequence[int]) -> list[Span]:
    return [(features.passages[row].start, features.passages[row].end) for row in rows]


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
