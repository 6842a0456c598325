"""The stored versions of a file. Each text that was reviewed under its name is one."""

import os
from contextlib import suppress
from pathlib import Path

from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.errors import DocumentError
from corrigenda.project.sources import File, Source, locate, name_of
from corrigenda.project.workspace import Workspace


class Version(Record):
    """A stored contract."""

    contract: str
    file: str
    at: str
    """When it was stored."""
    cases: int
    """How many confirmed answers it has."""

    def __str__(self) -> str:
        return f"{self.file} (id {self.contract}, stored {self.at[:16].replace('T', ' ')} UTC)"


class Versions(Record):
    """What a project holds of one file, oldest first."""

    own: tuple[Version, ...] = ()
    namesakes: tuple[Version, ...] = ()
    """Others of the same file name. They may be its drafts, or another client's `nda.pdf`."""
    unstored: str | None = None
    """The id of the text that the file has now, if that is not in the project."""


def find_versions(ws: Workspace, source: Source) -> Versions:
    """An id or a `Contract` means one text. A file means all that were stored from its path."""
    contracts, name, text = ws.store.contracts, name_of(source), None
    if isinstance(source, str) and contracts.names([source]):
        text, own = source, set()
    else:
        with suppress(DocumentError):  # It may have been damaged or deleted since.
            text = locate(contracts, source).id
        own = set() if isinstance(source, Contract) else _named(ws, source)
    own |= contracts.names([text] if text else []).keys()
    had = (renaming.was for id in own for renaming in contracts.renamings(id))
    called = {Path(each).name for each in (name, *contracts.names(own).values(), *had)}
    called.discard(Contract.model_fields["name"].default)
    alike = {
        id for each in called for id, was in contracts.ever_called(each) if Path(was).name == each
    }
    return Versions(
        own=tuple(version(ws, *each) for each in contracts.names(own).items()),
        namesakes=tuple(version(ws, *each) for each in contracts.names(alike - own).items()),
        unstored=None if text in own else text,
    )


def version(ws: Workspace, id: str, name: str) -> Version:
    cases = len(ws.store.cases.in_force(contract=id))
    return Version(contract=id, file=name, at=ws.store.contracts.stored_at(id), cases=cases)


def _named(ws: Workspace, source: Path | str | File) -> set[str]:
    """By any name that a contract has had, so that a rename hides none from `forget`."""
    name = name_of(source)
    # What came out of an e-mail or a zip is named as if that were its folder.
    packed, base = Path(name).suffix and not _is_folder(name), Path(name).name
    alike = [
        (id, str(path))
        for id, each in ws.store.contracts.ever_called(base)
        for path in (Path(each), *(Path(each).parents if packed else ()))
        if path.name == base
    ]
    if isinstance(source, File):
        return {id for id, each in alike if Path(each) == Path(name)}
    own = {id for id, each in alike if _is_path_of(each, name, ws.folder)}
    if own or name != base or os.path.lexists(name):
        return own
    # A bare name will do, as it does elsewhere, unless it stands in several folders.
    folders = {os.path.realpath(each) for _, each in alike}
    return {id for id, _ in alike} if len(folders) == 1 else set()


def _is_folder(name: str) -> bool:
    with suppress(OSError):
        return Path(name).is_dir()
    return False


def _is_path_of(stored: str, name: str, project: Path) -> bool:
    """A name is stored as it was typed, and the folder that it was typed in is not known."""
    path = Path(os.path.realpath(name))
    for folder in (Path(), project):
        if Path(os.path.realpath(folder / stored)) == path:
            return True
        if os.path.lexists(folder / stored):
            return False  # It is another file's name.
    parts = Path(stored).parts
    return len(parts) > 1 and path.parts[-len(parts) :] == parts
