"""A note in a project's folder for each queue that may hold copies of its contracts.

`forget` cannot reach a queue, whose address and password are never stored. A note lets it say so.
"""

from contextlib import suppress
from pathlib import Path

from corrigenda.core.base import digest

_PREFIX = ".corrigenda-queue-"


class QueueNote:
    def __init__(self, folder: Path, queue: str) -> None:
        self._path, self._queue = folder / f"{_PREFIX}{digest(queue)}", queue

    def leave(self) -> None:
        self._path.touch(0o600)
        self._path.write_text(self._queue, "utf-8")

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()


def left_in_queues(folder: Path) -> list[str]:
    """A warning for each."""
    warnings = []
    for path in sorted(folder.glob(f"{_PREFIX}*")):
        with suppress(OSError):
            warnings.append(
                f"A review over the queue {path.read_text('utf-8', 'replace')} is running or was"
                " cut off, so copies may remain there until this project's next review over it"
                " ends, or a worker removes them a day later."
            )
    return warnings
