"""Which contracts to show, and in what order."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from corrigenda.core.answers import Label, Position, Verdict
from corrigenda.core.values import KINDS
from corrigenda.project.results import Cell

Mark = Literal["needs_review", "blocked", "departs", "outdated", "passed", "confirmed"]
Blank = BeforeValidator(lambda value: value or None)
"""A form sends an empty string for a filter that is not set."""


class Filters(BaseModel):
    """A contract is shown if one of its answers meets every condition on answers."""

    name: str = Field(default="", max_length=200, description="Words in its name or folder.")
    text: str = Field(
        default="",
        max_length=200,
        description="Words that start words of its text, and phrases in quotation marks.",
    )
    question: Annotated[int | None, Blank] = None
    answer: Annotated[Label | None, Blank] = None
    mark: Annotated[Mark | None, Blank] = None
    value: str = Field(default="", max_length=200, description="Words in the answer's value.")
    position: Annotated[Position | None, Blank] = None
    verdict: Annotated[Verdict | None, Blank] = None
    unreviewed: bool = Field(default=False, description="Only those that have no review.")
    sort: str = Field(
        default="",
        pattern=r"^(-?(name|verdict|\d{1,9}))?$",
        description='"name", "verdict" or a question\'s number; a minus sign reverses it.',
    )

    @property
    def on_cells(self) -> bool:
        return bool(self.question or self.answer or self.mark or self.value or self.position)

    @property
    def narrows(self) -> bool:
        words = self.name.strip() or self.text.strip()
        return bool(words or self.on_cells or self.verdict or self.unreviewed)

    def meets(self, question: int, cell: Cell) -> bool:
        marks = cell.status, "departs" * cell.departs, "outdated" * cell.outdated
        return (
            self.question in (None, question)
            and self.answer in (None, cell.answer)
            and self.mark in (None, *marks)
            and self.position in (None, cell.position)
            and self.value.casefold() in value_words(cell)
        )


def value_words(cell: Cell) -> str:
    return "" if cell.value is None else KINDS[cell.kind].show(cell.value).casefold()


def sort_key(cell: Cell) -> tuple[str, Decimal, str] | None:
    """Figures by size, ahead of words. None where there is nothing to sort by."""
    if cell.answer in (None, "not mentioned"):
        return None
    if size := cell.value and KINDS[cell.kind].size(cell.value):
        return size.unit, size.amount, ""
    return "~", Decimal(0), value_words(cell) or cell.answer or ""
