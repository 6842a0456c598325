"""What every format is written from: the saved reviews, question by question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from corrigenda.core.answers import Answer, Review
from corrigenda.core.contract import Contract
from corrigenda.core.question import Playbook, Question
from corrigenda.export.words import STATUSES, answer_words, short_name
from corrigenda.project.api import Project


@dataclass(frozen=True)
class Finding:
    question: Question
    answer: Answer | None
    """None for a question that was added after the review."""

    @property
    def words(self) -> str:
        return answer_words(self.answer.answer) if self.answer else "Not answered"

    @property
    def status(self) -> str:
        return STATUSES[self.answer.status] if self.answer else ""

    @property
    def outdated(self) -> bool:
        return self.answer is None or self.answer.outdated

    @property
    def departs(self) -> bool:
        prefer = self.question.prefer
        return bool(prefer and self.answer and self.answer.answer not in (None, prefer))

    @property
    def marks(self) -> list[str]:
        marks = [self.status, "Outdated" * self.outdated, "Departs" * self.departs]
        return [mark for mark in marks if mark]


def findings(playbook: Playbook, review: Review | None) -> list[Finding]:
    answers = {answer.id: answer for answer in review.answers} if review else {}
    return [Finding(question, answers.get(question.id)) for question in playbook.questions]


@dataclass(frozen=True)
class Report:
    playbook: Playbook
    reviews: tuple[Review, ...]
    unreviewed: tuple[str, ...]
    at: datetime


def gather(project: Project, contracts: Sequence[Contract] | None) -> Report:
    playbook, at = project.playbook, datetime.now(UTC)
    if contracts is not None:
        return Report(playbook, tuple(map(project.saved, contracts)), (), at)
    unreviewed = tuple(short_name(row.file) for row in project.grid() if not row.cells)
    return Report(playbook, tuple(project.reviews()), unreviewed, at)
