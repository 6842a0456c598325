"""Where an export is while it is written: in files with no name, of which a kill leaves nothing."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from corrigenda.core.errors import ProjectError
from corrigenda.memory.nameless import NewFile


def scratch_file(folder: Path) -> IO[bytes]:
    """On the disk that already holds the contracts, unless the project is read-only."""
    return tempfile.TemporaryFile(dir=folder if os.access(folder, os.W_OK) else None)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the place of `path` once it is whole."""
    beside = path.with_name(f".export-{secrets.token_hex(4)}")
    try:
        with closing(NewFile(beside)) as new:
            yield new.file
            new.sync()
            new.publish()
            try:
                beside.replace(path)
            finally:
                beside.unlink(missing_ok=True)
    except OSError as error:
        raise ProjectError(f"{path} cannot be written: {error.strerror}.") from error
