"""What every part of `Project` needs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from corrigenda.core.contract import Contract
from corrigenda.core.playbook import Playbook
from corrigenda.project import (
    originals,
)
from corrigenda.project.config import Config
from corrigenda.project.extractor import Extractor
from corrigenda.project.sources import File, Source, locate
from corrigenda.project.workspace import Workspace

if TYPE_CHECKING:
    pass


class Base:
    workspace: Workspace
    _extractor: Extractor

    @property
    def config(self) -> Config:
        return self.workspace.config

    @property
    def playbook(self) -> Playbook:
        return self.workspace.playbook

    def locked(self) -> AbstractContextManager[object]:
        """While this is held, nobody else changes the cases, the workflow or the playbook."""
        return self.workspace.lock

    def read(self, source: Source) -> Contract:
        """A contract's text as this project has it, or would have it. Nothing is stored."""
        # An upload is parsed in a child process, so that one which crashes a parser spares a desk.
        parser = self._extractor if isinstance(source, File) else None
        return self.workspace.ledger.sided(locate(self.workspace.store.contracts, source, parser))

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
