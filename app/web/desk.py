"""What the pages and the API share while the desk is open."""

import copy
import threading
from collections.abc import Sequence
from typing import Annotated, Self

from fastapi import Depends, Request

from corrigenda.core.accounts import Account, Role, includes
from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, ProjectError
from corrigenda.export.words import NOTICE, short_name
from corrigenda.project.accounts import seats
from corrigenda.project.accounts.door import Door
from corrigenda.project.accounts.provider import Provider
from corrigenda.project.accounts.roles import seated
from corrigenda.project.api import Project
from corrigenda.project.forgetting import Forgotten
from corrigenda.web.access import reviewer
from corrigenda.web.exports import Exports
from corrigenda.web.failures import NotFoundError
from corrigenda.web.notices import Notices
from corrigenda.web.oidc import Trips
from corrigenda.web.worker import Worker


class About(Record):
    """What answers a contract now."""

    workflow: int
    reader: str
    support_model: str | None
    """None until the first review chooses one."""
    notice: str = NOTICE


class Desk:
    """A route gets a copy whose `project` acts as its visitor. All else in it is shared."""

    def __init__(self, project: Project, token: str | None, max_upload_mb: int) -> None:
        project = seated(project, seats.background)
        self.project, self.token, self.max_upload_mb = project, token, max_upload_mb
        self.person: Account | None = None
        self.door, self.trips = Door(project, token), Trips()
        self._seen_accounts = threading.Event()
        if project.has_accounts():
            self._seen_accounts.set()
        self.worker = Worker(project)
        self.notices = Notices()
        self.exports = Exports(project)

    def serving(self, person: Account | None) -> Self:
        desk = copy.copy(self)
        desk.person = person
        desk.project = seated(self.project, seats.signed_in(person) if person else seats.stranger)
        return desk

    @property
    def has_accounts(self) -> bool:
        """Once true it stays so, lest a damaged or swapped database open the desk to everyone."""
        if not self._seen_accounts.is_set() and self.project.has_accounts():
            self._seen_accounts.set()
        return self._seen_accounts.is_set()

    @property
    def shared(self) -> bool:
        """Whether visitors must sign in."""
        return self.token is not None or self.has_accounts

    @property
    def provider(self) -> Provider | None:
        return self.project.config.oidc if self.has_accounts else None

    def may(self, role: Role) -> bool:
        return includes(self.person.role, role) if self.person else not self.has_accounts

    def close(self) -> None:
        self.exports.close()
        self.worker.stop()

    def contract(self, id: str) -> Contract:
        """By id alone, so that no request can name a file on the server."""
        try:
            contract = self.project.contract(id)
        except ProjectError as error:
            raise NotFoundError(error.plain) from error
        return contract.model_copy(update={"name": short_name(contract.name)})

    def name_of(self, typed: str | None) -> str:
        """The visitor's name, which is empty if a shared desk has not been told it."""
        return self.person.name if self.person else reviewer(typed, shared=self.shared)

    def signature(self, name: str | None) -> str:
        if by := self.name_of(name):
            return by
        raise CorrigendaError("This desk is shared, so give your name. It is kept with the change.")

    def signature_if_any(self, name: str | None) -> str:
        """For routes that were released without `by`. None must borrow the server's login."""
        return self.name_of(name) or "an unnamed caller of the API"

    def about(self) -> About:
        workflow = self.project.workflow()
        return About(
            workflow=workflow.number,
            reader=workflow.reader,
            support_model=self.project.config.support_model,
        )

    def forget(self, contract: Contract, by: str, also: Sequence[str] = ()) -> Forgotten:
        """`also` has the ids of other versions of it."""
        forgotten = self.project.forget(contract, by=by, versions=[contract.id, *also])
        self.notices.clear()
        self.exports.sweep()
        self.worker.drop_forgotten()
        return forgotten


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk.serving(getattr(request.state, "person", None))


OpenDesk = Annotated[Desk, Depends(_desk)]
