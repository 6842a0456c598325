"""Reviews in the background, one at a time, so that no page waits for a model.

Only ids are queued. The contracts are already stored, so after a restart a refresh finishes them.
"""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from corrigenda.core.answers import Failure, Move
from corrigenda.core.base import Record
from corrigenda.core.errors import CorrigendaError, ModelError, StoreError
from corrigenda.export.words import short_name
from corrigenda.memory.batches import BatchFile
from corrigenda.project.api import Project
from corrigenda.web.failures import UNEXPECTED, told

log = logging.getLogger("corrigenda")
RETESTING = "Earlier corrections"
SAME_BATCH_SECONDS = 30
GIVE_UP_AFTER = 3
"""Model failures in a row. The endpoint is down, and each further try would wait to time out."""


class Progress(Record):
    """The present batch of reviews, or else the last one."""

    busy: bool
    done: int
    total: int
    current: str | None
    failures: tuple[Failure, ...]
    moves: tuple[Move, ...]
    stopped: int = 0
    """How many were called off. `done` counts the failures too, and `total` leaves these out."""


class Worker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._state = threading.Condition()
        self._thread: threading.Thread | None = None
        self._waiting: dict[str, None] = {}
        self._relearn_by: str | None = None
        self._stopped_by: str | None = None
        self._current: str | None = None
        self._name: str | None = None
        self._ended = 0.0
        self._reset()

    def _reset(self) -> None:
        self._done = self._stopped = self._model_failures = 0
        self._failures: dict[str, Failure] = {}
        self._moves: list[Move] = []

    def review(self, ids: Iterable[str], *, first: bool = False) -> None:
        if not self._project.playbook.questions:
            return  # The grid says what to do.
        with self._state:
            added = dict.fromkeys(ids)
            self._waiting = added | self._waiting if first else self._waiting | added
            self._start()

    def refresh(self, by: str) -> None:
        """Retest the cases that need it, if a teacher asks, then review whatever is outdated."""
        with self._state:
            self._ended, self._relearn_by = 0.0, by
            self._start()

    def has(self, id: str) -> bool:
        with self._state:
            return id == self._current or id in self._waiting or self._relearn_by is not None

    def progress(self) -> Progress:
        gone = self.drop_forgotten()
        with self._state:
            return Progress(
                busy=self._thread is not None,
                done=self._done,
                total=self._done + len(self._waiting) + (self._current is not None),
                current=None if self._current in gone else self._name,
                failures=tuple(self._failures.values()),
                moves=tuple(self._moves),
                stopped=self._stopped,
            )

    def failure(self, id: str) -> Failure | None:
        with self._state:
            return self._failures.get(id)

    def stop(self, by: str | None = None) -> None:
        """Drop what is waiting, and let the present review finish."""
        with self._state:
            self._relearn_by, self._stopped_by = None, by
            self._call_off(by)
            self._state.wait_for(lambda: self._thread is None)

    def _call_off(self, by: str | None) -> None:
        dropped, self._waiting = self._waiting.keys() - {self._current}, {}
        self._stopped += len(dropped)
        if dropped:
            with suppress(StoreError):  # Unmarked, they are still shown as not reviewed.
                self._project.batches.stop(dropped, by=by)

    def drop_forgotten(self) -> set[str]:
        """Keep nothing of the contracts that any process has forgotten. Returns their ids."""
        gone = self._project.forgotten()
        with self._state:
            for id in gone:
                self._waiting.pop(id, None)
            self._failures = {id: each for id, each in self._failures.items() if id not in gone}
            self._moves = [move for move in self._moves if move.contract not in gone]
        return gone

    def _start(self) -> None:
        if self._thread is None:
            if time.monotonic() - self._ended > SAME_BATCH_SECONDS:
                self._reset()
            self._model_failures = 0
            self._thread = threading.Thread(target=self._work, name="reviews", daemon=True)
            self._thread.start()

    def _work(self) -> None:
        while True:
            with self._state:
                self._current = self._name = None
                self._state.notify_all()
                by = self._relearn_by
                if by is None and not self._waiting:
                    self._thread, self._ended = None, time.monotonic()
                    return
                if by is None:
                    id = self._current = next(iter(self._waiting))
                    del self._waiting[id]
            if by is None:
                self._review(id)
            else:
                self._catch_up(by)

    def _catch_up(self, by: str) -> None:
        outdated: list[str] = []
        batches, self._name = self._project.batches, RETESTING
        with self._reporting(""):
            batch = self._project.begin_batch("refresh", by=by)
            try:
                if self._project.may("teacher", by=by):
                    self._project.relearn(by=by)
                outdated = self._project.outdated()
            except CorrigendaError as error:
                batches.add(batch, [BatchFile(file=RETESTING, fate="failed", error=error.plain)])
                raise
            batches.add(batch, (BatchFile(file="", contract=id, fate="waiting") for id in outdated))
        with self._state:
            self._waiting |= dict.fromkeys(outdated)
            if self._relearn_by is None:  # It was stopped meanwhile.
                self._call_off(self._stopped_by)
            self._relearn_by = None

    def _review(self, id: str) -> None:
        with self._reporting(id):
            self._name = short_name(self._project.contract(id).name)
            review = self._project.review(id)  # By id, which cannot store a forgotten one again.
            moves = () if review.reused else review.moves
            self._project.batches.finish(id, moves=moves, workflow=review.workflow)
            with self._state:
                self._moves += moves
                self._failures.pop(id, None)
                self._model_failures = 0
        with self._state:
            self._done, self._current = self._done + 1, None

    @contextmanager
    def _reporting(self, id: str) -> Iterator[None]:
        """One failure costs only its own contract, and never the thread."""
        try:
            yield
        except Exception as error:
            if isinstance(error, CorrigendaError):
                problem = told(error)
            else:
                log.exception("A review failed: %r", error)
                problem = UNEXPECTED
            with self._state:
                self._model_failures += isinstance(error, ModelError)
                if self._model_failures >= GIVE_UP_AFTER and self._waiting:
                    self._call_off(None)
                    problem += " The rest were not tried; refresh when this is mended."
                self._failures[id] = Failure(file=self._name or id, error=problem)
            with suppress(StoreError):  # The store may be what failed.
                self._project.batches.finish(id, error=problem)
