"""A sheet that is kept in step with the store, by reading only the contracts that have changed."""

from collections.abc import Iterator
from contextlib import contextmanager

from corrigenda.memory.moments import Moment, moment, touched_since
from corrigenda.memory.store import Store
from corrigenda.project.grid.rows import entries
from corrigenda.project.grid.sheet import Sheet
from corrigenda.workflows.workflow import Workflow


class Overview:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: tuple[object, Moment, Sheet] | None = None

    @contextmanager
    def sheet(self, workflow: Workflow, we_are: tuple[str, ...]) -> Iterator[Sheet]:
        """It is read whole the first time, and after a `forget` or an edit to the playbook."""
        store = self._store
        with store.db.transaction(write=False):  # It also keeps other threads out.
            kept, self._kept = self._kept, None  # A failure must not leave it half updated.
            basis, now = (workflow.playbook, we_are, store.contracts.erasures()), moment(store.db)
            if kept and kept[0] == basis:
                sheet, touched = kept[2], touched_since(store.db, kept[1])
            else:
                sheet, touched = Sheet(workflow.playbook), None
            if touched != set():
                sheet.update(entries(store, workflow, we_are, touched))
            self._kept = basis, now, sheet
            yield sheet
