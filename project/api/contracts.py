"""Stored contracts, their files and their parties."""

from collections.abc import Sequence
from pathlib import Path

from corrigenda.core.answers import Failure, Quote
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.core.facsimile import Box
from corrigenda.core.names import renamed
from corrigenda.core.parties import Party, find_parties
from corrigenda.memory.contracts import Renaming
from corrigenda.memory.originals import Original
from corrigenda.project import (
    attachments,
    forgetting,
    originals,
    real_pages,
    sides,
)
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.base import Base
from corrigenda.project.authors import author
from corrigenda.project.sources import File, Source, stored_copy
from corrigenda.project.versions import Versions, find_versions


class Contracts(Base):
    @needs("viewer")
    def members(self, source: Source) -> list[Source | Failure]:
        """Each attachment of an e-mail or file in a zip. Any other source is its own one member."""
        return list(attachments.members(source, self._extractor))

    @needs("reviewer")
    def add(self, source: Source, *, original: File | None = None) -> Contract:
        """Store a contract without reviewing it, so that changes are replayed on it.

        `original` is the file that a `Contract` was read from.
        """
        contract = self.read(source)
        stored = self.workspace.store.contracts.add(contract)
        originals.keep_original(self.workspace, contract, original or source)
        return stored

    @needs("viewer")
    def original(self, source: Source, format: str | None = None) -> Original | None:
        """The file that a stored contract was read from, if it was kept. `format` is a suffix."""
        return self.workspace.store.originals.get(self.read(source).id, format)

    @needs("viewer")
    def original_formats(self, source: Source) -> list[str]:
        """The suffixes of the files that are kept for a contract, newest first."""
        return self.workspace.store.originals.formats(self.read(source).id)

    @needs("viewer")
    def page_image(self, source: Source, page: int) -> bytes:
        """A JPEG of one page of a stored PDF, counting from 1."""
        return real_pages.page_image(self.workspace, self._extractor, self.read(source), page)

    @needs("viewer")
    def page_marks(self, source: Source, page: int, quotes: Sequence[Quote]) -> list[list[Box]]:
        """Boxes on that page for each quote with words there; none, where they are not found."""
        spans, contract = [quote.span for quote in quotes], self.read(source)
        return real_pages.page_marks(self.workspace, self._extractor, contract, page, spans)

    @needs("viewer")
    def stored(self, source: Contract | Path) -> Contract | None:
        """The stored contract with this text, or from a file of these bytes. Nothing is parsed."""
        contracts = self.workspace.store.contracts
        if isinstance(source, Contract):
            return contracts.known(source)
        return stored_copy(contracts, source)

    @needs("viewer")
    def parties(self, source: Source) -> tuple[Party, ...]:
        """The parties that the contract's preamble names, with what it calls each."""
        return find_parties(self.read(source))

    @needs("reviewer")
    def set_side(
        self, source: Source, we_are: str | Sequence[str], *, by: str | None = None
    ) -> Contract:
        """Say which party we are in this contract. That outdates its answers about us."""
        names = [we_are] if isinstance(we_are, str) else we_are
        return sides.set_side(self.workspace, self.read(source), names, by=author(by))

    @needs("reviewer")
    def rename(
        self, source: Source, name: str, *, folder: str | None = None, by: str | None = None
    ) -> Contract:
        """Call a stored contract something else. Without a `folder` it stays in its own."""
        given = self.read(source)
        if (contract := self.stored(given)) is None:
            raise ProjectError(f"{given.name} is not in this project, so nothing was renamed.")
        name = renamed(contract.name, name, folder)
        self.workspace.store.contracts.rename(contract.id, name, by=author(by))
        return self.contract(contract.id)

    @needs("viewer")
    def renamings(self, source: Source) -> list[Renaming]:
        """What a contract was called before, and who changed that, oldest first."""
        return self.workspace.store.contracts.renamings(self.read(source).id)

    @needs("viewer")
    def versions(self, source: Source) -> Versions:
        """What `forget` would erase, and the contracts of the same file name that it would keep."""
        return find_versions(self.workspace, source)

    @needs("viewer")
    def forgotten(self) -> set[str]:
        """The ids of the contracts that have been forgotten, and not stored again."""
        return self.workspace.store.contracts.forgotten()

    @needs("admin")
    def forget(
        self, source: Source, *, by: str | None = None, versions: Sequence[str] | None = None
    ) -> forgetting.Forgotten:
        """Erase a contract, its reviews and corrections, and all that was learned from it.

        A file or a name means every stored version of it. `versions` picks ids in their place.
        """
        return forgetting.forget(self.workspace, source, versions, by=author(by))
