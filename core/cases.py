"""What a lawyer has confirmed."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, Self

from pydantic import JsonValue, model_validator

from corrigenda.core.answers import KindName, Label, Quote, Value
from corrigenda.core.base import Record
from corrigenda.core.question import Question
from corrigenda.core.spans import overlaps
from corrigenda.core.values import same_value
from corrigenda.core.values.wording import name_key

State = Literal["stands", "seconds", "replaced", "set_aside", "gone"]
"""One case stands for a contract and a question. One that seconds it, or that it replaced, waits
behind it, and stands if it is taken back."""


@lru_cache(1024)
def _wording(question: Question) -> str:
    """A grid asks this of every case."""
    return question.wording


class Case(Record):
    """A corrected or approved answer, kept as a test of every later workflow."""

    id: int
    contract: str
    question: str
    """The question's id."""
    answer: Label
    quotes: tuple[Quote, ...] = ()
    kind: Literal["correction", "approval"] = "correction"
    quoted: bool = False
    """Whether the lawyer chose these quotes herself. Only then must evidence overlap them."""
    because: str = ""
    teaches: bool = True
    """False for `--only-here`: the answer stands, but it is neither learned from nor tested."""
    by: str = ""
    at: str = ""
    value: Value | None = None
    value_kind: KindName = "yes_no"
    we_are: tuple[str, ...] = ()
    """For a question about us: every name of the party that we were when she answered."""
    wording: str = ""
    """`Question.wording`, as she saw it."""
    reaffirmed: tuple[tuple[str, str], ...] = ()
    """Each later wording that someone has said means the same, with that person's name."""
    seconds: int | None = None
    """A colleague's case that gave the same answer first."""
    copy_of: int | None = None
    """The case that a settled conflict limited to this contract."""
    proposed_by: str = ""
    """The account whose pending correction `by` accepted."""

    @property
    def first(self) -> int:
        """The id that it shares with its copy, and with the cases that second it."""
        return self.seconds or self.copy_of or self.id

    @property
    def wordings(self) -> tuple[str, ...]:
        """Every wording that it holds under, oldest first."""
        return self.wording, *(wording for wording, _ in self.reaffirmed)

    def fits(self, question: Question) -> bool:
        """False once the question is reworded, or asks for another kind of answer."""
        worded = not self.wording or _wording(question) in self.wordings
        return worded and self.could_fit(question)

    def could_fit(self, question: Question) -> bool:
        """Whether it is the kind of answer that the question asks for."""
        chosen = self.value is None or not question.choices or self.value in question.choices
        return self.value_kind == question.kind and chosen

    def answers(self, question: Question, we_are: Sequence[str]) -> bool:
        """Whether it speaks to the question as now asked, and for the side that we now are."""
        then, now = set(map(name_key, self.we_are)), set(map(name_key, we_are))
        return self.fits(question) and not (question.takes_sides and then and then.isdisjoint(now))

    def agrees(self, answer: Label | None, value: Value | None) -> bool:
        return answer == self.answer and same_value(self.value_kind, self.value, value)

    def met_by(
        self, answer: Label | None, quotes: tuple[Quote, ...], value: Value | None = None
    ) -> bool:
        touches = overlaps((quote.span for quote in quotes), [quote.span for quote in self.quotes])
        return self.agrees(answer, value) and (touches or not self.quoted)


class Correction(Record):
    """A lawyer's statement of the right answer, before it is checked against the contract."""

    question: int | str
    answer: Label = "yes"
    """It may be left out beside a `value`."""
    quotes: tuple[str, ...] = ()
    starts: tuple[int, ...] = ()
    """Where each quote starts, if known; it picks among repeated passages."""
    because: str = ""
    words: str = ""
    """The sentence exactly as she typed it."""
    value: JsonValue = None
    """As she would type it."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.value is None and "answer" not in self.model_fields_set:
            raise ValueError("give an answer or a value")
        return self


class Pending(Record):
    """An agent's or a reviewer's correction, which changes nothing until it is accepted."""

    id: int
    contract: str
    correction: Correction
    by: str
    at: str
    only_here: bool = False


Outcome = Literal["adopted", "not_needed", "conflict", "no_fix", "rejected", "pending", "recorded"]
"""The last is for another agent's answer, on which no test can run."""


class Standing(Record):
    """How a case last fared."""

    outcome: Outcome
    against: tuple[int, ...] = ()
    """For a conflict: the cases that each fix would break."""

    @property
    def passed(self) -> bool:
        return self.outcome in ("adopted", "not_needed")
