"""A real project, with a simulated lawyer who knows a data set's labels."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from corrigenda import Project
from corrigenda.core.answers import Label
from corrigenda.core.cache import Cache, MemoryCache
from corrigenda.core.cases import Correction
from corrigenda.core.dataset import Example, Truth
from corrigenda.core.question import Playbook, Question
from corrigenda.memory.store import Store
from corrigenda.project.results import CorrectionResult
from corrigenda.verifier.support import STAND_IN
from corrigenda.workflows.ask import rehearse
from corrigenda.workflows.reader import Task

Answers = NDArray[np.str_]
"""Contracts by questions. A blocked answer is an empty string, and so is never right."""


@cache
def shared_cache() -> Cache:
    """Embeddings and judgements, shared by all projects. It holds nothing that was learned.

    `CORRIGENDA_BENCHMARK_CACHE` names a file in which to keep them between runs.
    """
    path = os.environ.get("CORRIGENDA_BENCHMARK_CACHE")
    return Store(Path(path)).cache if path else MemoryCache(2_000_000_000)


@dataclass
class Office:
    project: Project
    detectors: bool = False
    """Whether probes also run the detectors, which may block an answer but never change one."""
    all_quotes: bool = False
    results: list[CorrectionResult] = field(default_factory=list)

    @property
    def questions(self) -> Sequence[Question]:
        return self.project.playbook.questions

    def errors(self, example: Example) -> list[Question]:
        review = self.project.review(example.contract)
        pairs = zip(self.questions, review.answers, strict=True)
        truths = example.truths
        return [q for q, given in pairs if q.id in truths and given.answer != truths[q.id].answer]

    def correct(self, example: Example, question: Question, truth: Truth) -> CorrectionResult:
        """She quotes the longest passage of the labelled evidence, or all, and gives no reason."""
        spans = sorted(truth.evidence, key=lambda span: span[0] - span[1])
        spans = spans if self.all_quotes else spans[:1]
        correction = Correction(
            question=question.number,
            answer=truth.answer,
            quotes=tuple(example.contract.text[start:end] for start, end in spans),
            starts=tuple(start for start, _ in spans),
        )
        self.results += self.project.correct(example.contract, correction)
        return self.results[-1]

    def approve(self, example: Example, questions: Sequence[Question]) -> None:
        if questions:
            self.project.approve(example.contract, [question.number for question in questions])

    def regressions(self) -> set[int]:
        return {result.case for result in self.project.test() if result.regressed}

    def probe(self, examples: Sequence[Example]) -> Answers:
        return np.array([[answer or "" for answer in self._answer(each)] for each in examples])

    def _answer(self, example: Example) -> list[Label | None]:
        if self.detectors:
            return [answer.answer for answer in self.project.answer(example.contract)]
        workflow, reader = self.project.workflow(), self.project.workspace.engine.reader
        tasks = [Task(question=q, lessons=workflow.learned(q.id)) for q in self.questions]
        return [rehearse(reader, example.contract, task).answer for task in tasks]


@contextmanager
def open_office(
    playbook: Playbook,
    stored: Sequence[Example] = (),
    *,
    trained: bool = False,
    untested: bool = False,
    detectors: bool = False,
    all_quotes: bool = False,
) -> Iterator[Office]:
    with TemporaryDirectory() as folder:
        Project.init(
            folder, playbook=playbook, untrained=not trained, support_model=STAND_IN
        ).close()
        with Project(folder, cache=shared_cache(), untested=untested) as project:
            for example in stored:
                project.add(example.contract)
            yield Office(project, detectors, all_quotes)


def labels(examples: Sequence[Example], questions: Sequence[Question]) -> Answers:
    """A question that a contract has no label for gets "?"."""
    return np.array(
        [[x.truths[q.id].answer if q.id in x.truths else "?" for q in questions] for x in examples]
    )
