"""Views over every contract."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from corrigenda.core.answers import Review
from corrigenda.memory.batches import Batches, BatchFile, Kind
from corrigenda.memory.search import Excerpt
from corrigenda.project import reviews, submissions
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.base import Base
from corrigenda.project.authors import author
from corrigenda.project.grid.filters import Filters
from corrigenda.project.grid.queue import HELD_BACK, Queued, rank
from corrigenda.project.grid.rows import entries
from corrigenda.project.grid.sheet import Checked, Sheet, Totals
from corrigenda.project.log import Log
from corrigenda.project.playbooks.old_numbers import renumbered
from corrigenda.project.results import GridRow
from corrigenda.project.saved_reviews import SavedReviews
from corrigenda.workflows.workflow import Workflow


class Overview(Base):
    @needs("viewer")
    def reviews(self) -> Iterator[Review]:
        """Every saved review, oldest contract first."""
        workflow = self.workspace.current()
        for row in self.grid():
            if row.cells:
                yield reviews.show(self.workspace, workflow, self.contract(row.contract))

    @needs("viewer")
    def saved_reviews(self) -> SavedReviews:
        """For reading many reviews under one playbook, while others go on working."""
        return SavedReviews(self.workspace)

    @needs("viewer")
    def erasures(self) -> int:
        """A count that grows whenever any process forgets a contract."""
        return self.workspace.store.contracts.erasures()

    @needs("viewer")
    def grid(self, ids: Sequence[str] | None = None) -> list[GridRow]:
        """Every contract's answers, oldest first; or those of the stored `ids`, in their order."""
        found = entries(self.workspace.store, self.workspace.current(), self.config.we_are, ids)
        return [found[id].row for id in (found if ids is None else ids) if id in found]

    @needs("viewer")
    def find(self, filters: Filters | None = None) -> list[str]:
        """The ids of the contracts that meet the filters. Unless they sort, newest first."""
        filters = filters or Filters()
        with self._sheet() as (sheet, workflow):
            words = filters.text.strip()
            hits = self.workspace.store.search.positions(words) if words else None
            return sheet.find(workflow, filters, hits)

    @needs("viewer")
    def excerpts(self, words: str, ids: Collection[str]) -> dict[str, Excerpt]:
        """Where the words that `find` looked for stand, in each of these contracts."""
        return self.workspace.store.search.excerpts(words, ids) if words.strip() else {}

    @needs("viewer")
    def totals(self) -> Totals:
        with self._sheet() as (sheet, workflow):
            return sheet.totals(workflow)

    @needs("viewer")
    def outdated(self) -> list[str]:
        """The ids of the contracts that `refresh` would review."""
        with self._sheet() as (sheet, workflow):
            ids = sheet.behind(workflow)
        return submissions.ours_to_refresh(self.workspace, ids)

    @needs("viewer")
    def queue(self) -> list[Queued]:
        """The answers that wait for a lawyer: the blocked ones, and then the least sure."""
        with self._sheet() as (sheet, _):
            return sheet.queue.items.copy()

    @needs("viewer")
    def place_in_queue(self, contract: str, question: int) -> Queued | None:
        """Where an answer stands in `queue`, or stood until it was confirmed."""
        store, numbers = self.workspace.store, {q.id: q.number for q in self.playbook.questions}
        with store.db.transaction(write=False):
            listed, cells = store.contracts.listed([contract]), store.reviews.cells([contract])
        for _, id, _, status, confidence, *_ in cells:
            if numbers.get(id) == question and status in HELD_BACK:
                position = listed[contract].position
                return Queued(rank(status, confidence), position, question, contract)
        return None

    @needs("viewer")
    def checked(self) -> list[Checked]:
        """For each contract that lawyers have checked: since when, how much, and what was wrong."""
        with self._sheet() as (sheet, _):
            return list(sheet.checked.values())

    @needs("viewer")
    def latest(self) -> Log:
        """`log`, newest first, for reading a slice at a time."""
        return Log(self.workspace)

    @property
    @needs("viewer")
    def batches(self) -> Batches:
        """The record of the desk's uploads and refreshes."""
        return self.workspace.store.batches

    @needs("viewer")
    def batch_files(self, number: int, start: int = 0, limit: int = -1) -> list[BatchFile]:
        """How each fared, the troubled first. Questions have the numbers that they have now."""
        ws, playbook = self.workspace, self.playbook
        return [
            file.model_copy(update={"moves": renumbered(ws, file.moves, file.workflow, playbook)})
            for file in self.batches.files(number, start, limit)
        ]

    @needs("reviewer")
    def begin_batch(self, kind: Kind, *, by: str | None = None) -> int:
        return self.batches.begin(kind, by=author(by))

    @needs("admin")
    def erase_batch(self, number: int) -> None:
        """Erase a batch's record, which names its files. The contracts stay."""
        self.batches.erase(number)

    @contextmanager
    def _sheet(self) -> Iterator[tuple[Sheet, Workflow]]:
        workflow = self.workspace.current()
        with self.workspace.overview.sheet(workflow, self.config.we_are) as sheet:
            yield sheet, workflow
