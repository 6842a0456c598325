"""A reader in a package of its own. It is no good at law, but it can be corrected."""

import re
from collections.abc import Iterator, Sequence
from typing import Self

from corrigenda import BaseReader, Brief, Contract, Cue, Draft, Proposal, ReaderSetup, Task
from corrigenda.core.passages import passages


def words_of(text: str) -> set[str]:
    return {word[:6] for word in re.findall(r"[a-z]{5,}", text.lower())}


class OverlapReader(BaseReader):
    """Quotes the passage that shares most words with the question, and with its cues."""

    lesson_kinds = frozenset({"cue"})
    free = extracts = True

    def __init__(self, least: int = 3) -> None:
        self.least = least

    @classmethod
    def open(cls, setup: ReaderSetup) -> Self:
        """Its settings are the `[readers.overlap]` table of the project's config."""
        return cls(**setup.settings)

    @property
    def name(self) -> str:
        return f"overlap 1, from {self.least} words"

    def read(self, contract: Contract, tasks: Sequence[Task]) -> list[Draft]:
        return [self._answer(contract, task) for task in tasks]

    def propose(self, brief: Brief) -> Iterator[Proposal]:
        """Her reason as a cue; failing that, the usual precedents."""
        if brief.case.because:
            yield Proposal((*brief.lessons, Cue(words=brief.case.because, cases=(brief.case.id,))))
        yield from super().propose(brief)

    def _answer(self, contract: Contract, task: Task) -> Draft:
        cues = [lesson for lesson in task.lessons if lesson.kind == "cue"]
        wanted = words_of(" ".join([task.question.statement, *(cue.words for cue in cues)]))
        scored = [(len(wanted & words_of(each.words)), each.text) for each in passages(contract)]
        count, best = max(scored, default=(0, ""))
        if count < self.least:
            return Draft(question=task.question.number, answer="not mentioned", confidence=0.7)
        agrees = (" not " in best) == (" not " in task.question.statement)
        return Draft(
            question=task.question.number,
            answer="yes" if agrees else "no",
            quotes=(best,),
            confidence=0.7,
            shaped_by=tuple(case for cue in cues for case in cue.cases),
        )
