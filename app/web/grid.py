"""Views over the whole project: the filtered grid, and the queue of what needs review."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field

from corrigenda.core.answers import Label
from corrigenda.core.question import Playbook
from corrigenda.export.words import short_name
from corrigenda.project.results import Cell, GridRow

T = TypeVar("T")
Mark = Literal["needs_review", "blocked", "departs", "outdated", "passed", "confirmed"]
Blank = BeforeValidator(lambda value: value or None)
"""A form sends an empty string for a filter that is not set."""
MARKS: dict[Mark, Callable[[Cell], bool]] = {
    "needs_review": lambda cell: cell.status == "needs_review",
    "blocked": lambda cell: cell.status == "blocked",
    "departs": lambda cell: cell.departs,
    "outdated": lambda cell: cell.outdated,
    "passed": lambda cell: cell.status == "passed",
    "confirmed": lambda cell: cell.status == "confirmed",
}


class Paging(BaseModel):
    page: int = Field(default=1, ge=1)
    size: int = Field(default=50, ge=1, le=1000)


class Filters(Paging):
    """A contract is shown if one of its answers meets every condition."""

    name: str = Field(default="", max_length=200, description="Words in the contract's name.")
    question: Annotated[int | None, Blank] = None
    answer: Annotated[Label | None, Blank] = None
    mark: Annotated[Mark | None, Blank] = None

    @property
    def on_cells(self) -> bool:
        return bool(self.question or self.answer or self.mark)

    def meets(self, question: int, cell: Cell) -> bool:
        return (
            self.question in (None, question)
            and self.answer in (None, cell.answer)
            and (self.mark is None or MARKS[self.mark](cell))
        )

    def apply(self, rows: Sequence[GridRow]) -> list[GridRow]:
        """Newest first, so that an upload appears at the top."""
        words = self.name.casefold().split()
        return [
            row
            for row in reversed(rows)
            if all(word in short_name(row.file).casefold() for word in words)
            and (not self.on_cells or any(self.meets(*item) for item in row.cells.items()))
        ]


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    page: int
    pages: int


def paged(items: Sequence[T], paging: Paging) -> Page[T]:
    pages = max(1, -(-len(items) // paging.size))
    start = (paging.page - 1) * paging.size
    return Page(items[start : start + paging.size], len(items), paging.page, pages)


def totals(rows: Sequence[GridRow]) -> Counter[str]:
    """How many answers bear each mark."""
    cells = [cell for row in rows for cell in row.cells.values()]
    counts: Counter[str] = Counter(cell.status for cell in cells)
    counts.update(departs=sum(c.departs for c in cells), outdated=sum(c.outdated for c in cells))
    return counts


def count_behind(rows: Sequence[GridRow], playbook: Playbook) -> int:
    """How many contracts a refresh would review."""
    return sum(
        len(row.cells) < len(playbook.questions) or any(c.outdated for c in row.cells.values())
        for row in rows
    )


@dataclass(frozen=True)
class Waiting:
    contract: str
    file: str
    question: int
    cell: Cell


def queue(rows: Sequence[GridRow]) -> list[Waiting]:
    """Blocked answers, of which nothing is sure, and then the flagged ones, least sure first."""
    waiting = [
        Waiting(row.contract, row.file, number, cell)
        for row in rows
        for number, cell in row.cells.items()
        if cell.status in ("needs_review", "blocked")
    ]
    return sorted(waiting, key=lambda item: (item.cell.status != "blocked", item.cell.confidence))
