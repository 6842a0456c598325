"""What every format is written from: the saved reviews, question by question."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import IO

from corrigenda.core.answers import Answer, Review
from corrigenda.core.question import Playbook, Question
from corrigenda.core.values import KINDS
from corrigenda.core.values.date import as_date
from corrigenda.export.words import NOT_REVIEWED, STATUSES, answer_words, folder_name, short_name


@dataclass(frozen=True)
class Finding:
    question: Question
    answer: Answer | None
    """None for a question that was added after the review."""

    @property
    def words(self) -> str:
        answer = self.answer
        return answer_words(answer.answer, answer.kind, answer.value) if answer else "Not answered"

    @property
    def status(self) -> str:
        return STATUSES[self.answer.status] if self.answer else ""

    @property
    def outdated(self) -> bool:
        return self.answer is None or self.answer.outdated

    @property
    def departs(self) -> bool:
        return self.position == "departs"

    @property
    def position(self) -> str:
        return (self.answer and self.answer.position) or ""

    @property
    def rule(self) -> str:
        """What the playbook asks for, as a sentence."""
        question = self.question
        if question.prefer:
            return f"The playbook prefers “{question.prefer}”."
        grave = " A departure is to be escalated." * (question.severity == "escalate")
        return f"The playbook accepts: {question.accepts}.{grave}" if question.rule else ""

    @property
    def typed(self) -> date | Decimal | None:
        """The value as a spreadsheet should hold it, if it is a date or a number."""
        answer = self.answer
        if not (answer and answer.value):
            return None
        if answer.kind == "date":
            return as_date(answer.value)
        size = KINDS[answer.kind].size(answer.value) if answer.kind in ("money", "number") else None
        return size.amount if size else None

    @property
    def currency(self) -> str:
        value = self.answer and self.answer.value
        return (value.get("currency") if isinstance(value, dict) else None) or ""

    @property
    def marks(self) -> list[str]:
        marks = [self.status, "Outdated" * self.outdated, "Departs" * self.departs]
        return [mark for mark in marks if mark]


def findings(playbook: Playbook, review: Review | None) -> list[Finding]:
    answers = {answer.id: answer for answer in review.answers} if review else {}
    return [Finding(question, answers.get(question.id)) for question in playbook.questions]


@dataclass(frozen=True)
class Entry:
    """One contract in an export."""

    id: str
    file: str
    """As it was named, which may be a whole path. People are shown `name` and `folder`."""
    added: datetime
    review: Review | None

    @cached_property
    def name(self) -> str:
        return short_name(self.file)

    @cached_property
    def folder(self) -> str:
        return folder_name(self.file)

    def as_review(self) -> Review:
        """For programs, no review has the shape of one that is older than every question."""
        return self.review or Review(
            file=self.file,
            contract=self.id,
            workflow=0,
            answers=(),
            warnings=(NOT_REVIEWED,),
            outdated=True,
        )


@dataclass(frozen=True)
class Report:
    playbook: Playbook
    at: datetime
    selection: str
    """Which of the project's contracts these are, if a filter picked them."""
    names: Sequence[str]
    entries: Iterator[Entry]
    """Each is read when it is reached, so there is one pass."""
    scratch: Callable[[], IO[bytes]]
    carry_on: Callable[[], None]
    """Raises if the work is to end. Call it during long work that takes no entry."""
