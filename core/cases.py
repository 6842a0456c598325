"""What a lawyer has confirmed."""

from typing import Literal

from corrigenda.core.answers import Label, Quote
from corrigenda.core.base import Record
from corrigenda.core.spans import overlaps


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

    def met_by(self, answer: Label | None, quotes: tuple[Quote, ...]) -> bool:
        touches = overlaps((quote.span for quote in quotes), [quote.span for quote in self.quotes])
        return answer == self.answer and (touches or not self.quoted)


class Correction(Record):
    """A lawyer's statement of the right answer, before it is checked against the contract."""

    question: int | str
    answer: Label
    quotes: tuple[str, ...] = ()
    starts: tuple[int, ...] = ()
    """Where each quote starts, if known; it picks among repeated passages."""
    because: str = ""
    words: str = ""
    """The sentence exactly as she typed it."""


class Pending(Record):
    """An agent's correction, which changes nothing until a person confirms it."""

    id: int
    contract: str
    correction: Correction
    by: str
    at: str


Outcome = Literal["adopted", "not_needed", "conflict", "no_fix", "rejected", "pending"]


class Standing(Record):
    """How a case last fared."""

    outcome: Outcome
    against: tuple[int, ...] = ()
    """For a conflict: the cases that each fix would break."""

    @property
    def passed(self) -> bool:
        return self.outcome in ("adopted", "not_needed")
