"""Views over every contract."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from corrigenda.core.answers import Review
from corrigenda.project import (
    reviews,
    submissions,
)
from corrigenda.project.api.base import Base
from corrigenda.project.grid import grid
from corrigenda.project.results import (
    GridRow,
)

if TYPE_CHECKING:
    pass


class Overview(Base):
    def reviews(self) -> Iterator[Review]:
        """Every saved review, oldest contract first."""
        workflow = self.workspace.current()
        for row in self.grid():
            if row.cells:
                yield reviews.show(self.workspace, workflow, self.contract(row.contract))

    def grid(self) -> list[GridRow]:
        return grid(self.workspace)

    def outdated(self) -> list[str]:
        """The ids of the contracts that `refresh` would review."""
        count = len(self.playbook.questions)
        ids = [
            row.contract
            for row in self.grid()
            if len(row.cells) < count or any(cell.outdated for cell in row.cells.values())
        ]
        return submissions.ours_to_refresh(self.workspace, ids)
