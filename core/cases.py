"""What a lawyer has confirmed."""

from typing import Literal

from corrigenda.core.answers import Label, Quote, overlap
from corrigenda.core.base import Record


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
        return answer == self.answer and (not self.quoted or overlap(quotes, self.quotes))
