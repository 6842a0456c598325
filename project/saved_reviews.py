"""Saved reviews read one after another, however long that takes and whatever others do."""

from contextlib import suppress
from typing import NamedTuple

from corrigenda.core.answers import Review
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.method.ledger import Ledger
from corrigenda.project.reviews import NotReviewedError, show
from corrigenda.project.workspace import Workspace


class OvertakenError(ProjectError):
    """The project changed so that what was read earlier cannot stand beside the rest."""


class Stored(NamedTuple):
    contract: Contract
    added: str
    review: Review | None


class SavedReviews:
    """Every review is shown under the playbook as it was at the start.

    No transaction stays open, since that would keep `forget` from rewriting the database.
    """

    def __init__(self, ws: Workspace) -> None:
        self._ws, self._erasures = ws, ws.store.contracts.erasures()
        self._workflow, we_are = ws.current(), ws.config.we_are
        self._ledger = Ledger(ws.store, lambda: we_are)
        self.playbook = self._workflow.playbook
        self.names = ws.store.contracts.names()
        """Each contract's name by its id, oldest first."""

    def by_id(self, id: str) -> Stored:
        """It has no review if none of the playbook's questions has been answered."""
        try:
            contract = self._ledger.contract(id)
            with suppress(NotReviewedError):
                stored = self.of(contract)
                if stored.review and stored.review.answers:
                    return stored
            return Stored(contract, self._ws.store.contracts.stored_at(id), None)
        finally:
            self.check()

    def of(self, contract: Contract) -> Stored:
        """For a contract that must have been reviewed."""
        review = show(self._ws, self._workflow, contract)
        if review.workflow > self._workflow.number:
            self._catch_up()
            review = show(self._ws, self._workflow, contract)
        return Stored(contract, self._ws.store.contracts.stored_at(contract.id), review)

    def check(self) -> None:
        """Any `forget` counts, for one contract's reasons may cite what another taught."""
        if self._ws.store.contracts.erasures() != self._erasures:
            raise OvertakenError(
                "A contract was forgotten meanwhile, so nothing was exported. Export again."
            )

    def _catch_up(self) -> None:
        """An answer to a new wording must not be shown under the old one."""
        if (current := self._ws.current()).playbook != self.playbook:
            raise OvertakenError(
                "The playbook was edited and contracts were reviewed again meanwhile, so nothing"
                " was exported. Export again."
            )
        self._workflow = current
