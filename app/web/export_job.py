"""One export on the desk: a thread that writes a file with no name, and reading that file back."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import IO

from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, StoreError
from corrigenda.export import FORMATS, Selection, write_export
from corrigenda.export.files import scratch_file
from corrigenda.export.office import CHUNK
from corrigenda.project.api import Project
from corrigenda.web.failures import UNEXPECTED, NotFoundError, StaleError, told

log = logging.getLogger("corrigenda")
GONE = "That export is no longer on the desk. Export again."
FORGOTTEN = "A contract has been forgotten since it began, so it was deleted. Export again."


class ExportJob:
    def __init__(
        self,
        project: Project,
        format: str,
        chosen: Selection | Sequence[Contract],
        name: str,
        give_way: Callable[[], None],
    ) -> None:
        """It starts at once. `name` is the file's, and `give_way` is called between contracts."""
        self.id, self.name, self.media_type = secrets.token_urlsafe(24), name, FORMATS[format][1]
        self.total = len(chosen.ids if isinstance(chosen, Selection) else chosen)
        self.filters = chosen.filters if isinstance(chosen, Selection) else ""
        self.done = self.unreviewed = self.outdated = self.size = 0
        self.error: CorrigendaError | None = None
        self.ended = threading.Event()
        self.used = time.monotonic()
        """When it last made progress, or was read."""
        self.readers: set[object] = set()
        self._project, self._give_way, self._erasures = project, give_way, project.erasures()
        self._lock = threading.Lock()
        self._file: IO[bytes] | None = None
        threading.Thread(
            target=self._work, args=(format, chosen), name="export", daemon=True
        ).start()

    @property
    def busy(self) -> bool:
        return not self.ended.is_set()

    def _work(self, format: str, chosen: Selection | Sequence[Contract]) -> None:
        try:
            file = self._file = scratch_file(self._project.folder)
            made = write_export(self._project, format, file, chosen, progress=self._advance)
            file.flush()
            self.unreviewed, self.outdated = len(made.unreviewed), made.outdated
            self.size = file.tell()
        except CorrigendaError as error:
            # Its traceback would keep the last contract in memory.
            self.error = self.error or type(error)(told(error))
        except OSError as error:
            self.error = StoreError(f"The file could not be written: {error.strerror}.")
        except Exception as error:
            log.exception("An export failed: %r", error)
            self.error = StoreError(UNEXPECTED)
        finally:
            if self.error:
                self._close()
            self.used = time.monotonic()
            self.ended.set()

    def _advance(self, done: int) -> None:
        self.done, self.used = done, time.monotonic()
        self._give_way()
        if self.error:
            raise NotFoundError(GONE)

    def chunks(self) -> Iterator[bytes]:
        """The finished file. Deleting it breaks a download off, which its length gives away."""
        reader = object()
        self.readers.add(reader)
        try:
            for start in range(0, self.size, CHUNK):
                with self._lock:
                    if self._file is None:
                        raise self.error or NotFoundError(GONE)
                    self._file.seek(start)
                    chunk, self.used = self._file.read(CHUNK), time.monotonic()
                yield chunk
        finally:
            self.readers.remove(reader)

    def delete_if_overtaken(self, erasures: int) -> None:
        if erasures > self._erasures:
            self.delete(StaleError(FORGOTTEN))
            self.filters = ""  # They may have been the contract's name, or its words.

    def delete(self, why: CorrigendaError | None = None) -> None:
        """Stop the work. When this returns, nothing of the file is left."""
        self.error = self.error or why or NotFoundError(GONE)
        self.ended.wait()
        self._close()

    def _close(self) -> None:
        with self._lock, suppress(OSError):  # What could not be flushed is being thrown away.
            file, self._file = self._file, None
            if file:
                file.close()
