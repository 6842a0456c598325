"""Reviewing many files, where one bad file costs only itself."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from corrigenda.core.answers import Failure, Review
from corrigenda.core.documents import SUFFIXES
from corrigenda.core.errors import DocumentError
from corrigenda.core.typed import storable
from corrigenda.project import reviewing
from corrigenda.project.locating import Source, locate
from corrigenda.project.workspace import Workspace


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    """The files named, and the documents in the folders named, in a stable order."""
    found: list[Path] = []
    for path in map(Path, paths):
        inside = [
            Path(folder, name)
            for folder, _, names in os.walk(path)
            for name in names
            if Path(name).suffix.lower() in SUFFIXES and not name.startswith((".", "~$"))
        ]
        found += sorted(inside) or [path]
    return found


def review_many(ws: Workspace, sources: Iterable[Source]) -> Iterator[Review | Failure]:
    for source in sources:
        try:
            contract = locate(ws.store.contracts, source)
            yield reviewing.review(ws, ws.workflow(), contract)
        except DocumentError as error:
            yield Failure(file=storable(str(source)), error=str(error))
