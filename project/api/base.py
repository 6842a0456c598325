"""What every part of `Project` needs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from corrigenda.core.accounts import Account, Role, includes
from corrigenda.core.contract import Contract
from corrigenda.core.playbook import Playbook
from corrigenda.project import originals
from corrigenda.project.accounts.roles import needs
from corrigenda.project.accounts.seats import Seat
from corrigenda.project.authors import author
from corrigenda.project.config import Config
from corrigenda.project.extractor import Extractor
from corrigenda.project.sources import File, Source, locate
from corrigenda.project.workspace import Workspace


class Base:
    workspace: Workspace
    _extractor: Extractor
    _seat: Seat

    @property
    @needs("anyone")
    def config(self) -> Config:
        return self.workspace.config

    @property
    @needs("anyone")
    def playbook(self) -> Playbook:
        return self.workspace.playbook

    @needs("anyone")
    def may(self, role: Role, *, by: str | None = None) -> bool:
        """Whether whoever is acting has this role, or a higher. Without accounts, everyone has."""
        person = self._person(by)
        return person is None or includes(person.role, role)

    def _person(self, by: str | None = None) -> Account | None:
        return self._seat(self.workspace.store.accounts, by)

    def _author(self) -> str:
        """For methods that take no `by`."""
        person = self._person()
        return author(person.name if person else None)

    @needs("viewer")
    def locked(self) -> AbstractContextManager[object]:
        """While this is held, nobody else changes the cases, the workflow or the playbook."""
        return self.workspace.lock

    @needs("viewer")
    def read(self, source: Source) -> Contract:
        """A contract's text as this project has it, or would have it. Nothing is stored."""
        # An upload is parsed in a child process, so that one which crashes a parser spares a desk.
        parser = self._extractor if isinstance(source, File) else None
        return self.workspace.ledger.sided(locate(self.workspace.store.contracts, source, parser))

    @needs("viewer")
    def contract(self, id: str) -> Contract:
        """A stored contract. Unlike `read`, this never opens a file."""
        return self.workspace.ledger.contract(id)

    @contextmanager
    def _taking(self, source: Source) -> Iterator[Contract]:
        """The contract. If it is in the project afterwards, its file is kept too."""
        with self.workspace.under_way():
            contract = self.read(source)
            yield contract
        originals.keep_original(self.workspace, contract, source)
