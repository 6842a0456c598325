"""One project's jobs in a queue: sending them, waiting for them, and leaving nothing behind."""

import logging
import socket
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import procrastinate
import psycopg

from corrigenda.core.base import digest
from corrigenda.project.queue.tables import (
    OWNER_LOCK,
    QUEUE,
    RELEASE,
    TASK,
    FileRequest,
    Message,
    Request,
    Result,
    connect,
    explained,
    mismatch,
)
from corrigenda.project.queue_notes import QueueNote

log = logging.getLogger("corrigenda")
POLL_SECONDS = 0.05
QUIET_SECONDS = 20
PRIORITY = {"unpack": 2, "review": 1, "read": 0}
"""Unpacking holds up every later file. Reviews go before reading, so that results keep coming."""
_LOCK = OWNER_LOCK.format("%s")


class Jobs:
    def __init__(self, url: str, folder: Path) -> None:
        self._db = connect(url)
        self._app = procrastinate.App(connector=procrastinate.SyncPsycopgConnector(conninfo=url))
        self._owner = digest(socket.gethostname(), str(folder.resolve()))
        self._wanted: Counter[str] = Counter()
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        server = self._db.info
        self._note = QueueNote(folder, f"{server.host}:{server.port}/{server.dbname}")
        with explained():
            self._db.execute(f"SELECT pg_advisory_lock_shared({_LOCK})", (self._owner,))

    def key(self, *parts: object) -> str:
        """The same when this project runs again, so that it finds what it left in the queue."""
        return digest(self._owner, RELEASE, *parts)

    def send_file(self, key: str, request: FileRequest, data: bytes) -> None:
        with explained(), self._db.transaction():
            self._send(key, request, PRIORITY[request.action], data=data)

    def send_review(
        self, key: str, request: Request, setup: str, setup_row: Callable[[], tuple[object, ...]]
    ) -> None:
        """`setup_row` gives the setup's body and files, should the queue not have them."""
        with explained(), self._db.transaction():
            held = "SELECT 1 FROM corrigenda_setups WHERE key = %s FOR SHARE"
            if not self._db.execute(held, (setup,)).fetchone():
                self._db.execute(
                    "INSERT INTO corrigenda_setups (key, owner, body, weights, calibration)"
                    " VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
                    (setup, self._owner, *setup_row()),
                )
            self._send(key, request, PRIORITY["review"], setup=setup)

    def _send(
        self,
        key: str,
        request: Message,
        priority: int,
        *,
        setup: str | None = None,
        data: bytes | None = None,
    ) -> None:
        """Once, however often it is wanted. Each call is to be matched by a `release`."""
        if not self._wanted:
            self._note.leave()
        self._wanted[key] += 1
        if self._db.execute("SELECT 1 FROM corrigenda_jobs WHERE key = %s", (key,)).fetchone():
            return
        inserted = self._db.execute(
            "INSERT INTO corrigenda_jobs (key, owner, setup, request, data)"
            " VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING",
            (key, self._owner, setup, request.written(), data),
        )
        if inserted.rowcount:
            task = self._app.configure_task(
                TASK, queue=QUEUE, priority=priority, connection=self._db
            )
            task.defer(key=key)

    def is_done(self, key: str) -> bool:
        """Or gone."""
        with explained():
            waiting = "SELECT 1 FROM corrigenda_jobs WHERE key = %s AND result IS NULL"
            return self._db.execute(waiting, (key,)).fetchone() is None

    def pause(self) -> None:
        """Between one look at the queue and the next."""
        time.sleep(POLL_SECONDS)
        if time.monotonic() > self._quiet_until:
            self._quiet_until = float("inf")
            log.info("Still waiting. Is `corrigenda worker` running on this queue?")

    def collect(self, key: str) -> tuple[Result | None, bytes]:
        """Wait for a result and its data. There is none if the job was removed from the queue."""
        while not self.is_done(key):
            self.pause()
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        select = "SELECT result, data FROM corrigenda_jobs WHERE key = %s AND result IS NOT NULL"
        with explained():
            row = self._db.execute(select, (key,), binary=True).fetchone()
        if row is None:
            return None, b""
        if (theirs := Message.model_validate_json(row[0]).release) != RELEASE:
            return Result(error=mismatch(worker=theirs)), b""
        return Result.model_validate_json(row[0]), row[1] or b""

    def release(self, key: str) -> None:
        self._wanted[key] -= 1
        if not self._wanted[key]:
            with explained():
                self._db.execute("DELETE FROM corrigenda_jobs WHERE key = %s", (key,))
            del self._wanted[key]

    def close(self) -> None:
        """Take back what is unfinished. After a kill this does not run, and the next run resumes.

        The project's last living run also takes back its workflows, whose lessons may quote
        contracts, and whatever a killed run left.
        """
        owner = (self._owner,)
        with suppress(psycopg.Error), closing(self._db) as db:
            db.execute("DELETE FROM corrigenda_jobs WHERE key = ANY(%s)", ([*self._wanted],))
            db.execute(f"SELECT pg_advisory_unlock_shared({_LOCK})", owner)
            if db.execute(f"SELECT pg_try_advisory_lock({_LOCK})", owner).fetchone() == (True,):
                db.execute("DELETE FROM corrigenda_jobs WHERE owner = %s", owner)
                db.execute("DELETE FROM corrigenda_setups WHERE owner = %s", owner)
                self._note.remove()
