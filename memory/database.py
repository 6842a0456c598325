"""One SQLite connection: opening it safely, transactions, and errors that name the cause."""

import json
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlite_utils

from corrigenda.core.errors import StoreError
from corrigenda.memory.connections import (
    applied_migrations,
    connect,
    connect_read_only,
    migration_names,
    problems_in,
)
from corrigenda.memory.lock import UNKNOWN, WAIT_SECONDS, Lock, wait_for
from corrigenda.memory.migrations import migrations

Row = dict[str, Any]
READ_ONLY = "The project is read-only; to change it, use a copy that you may write to."
ADVICE = {
    "SQLITE_FULL": "Free some disk space and try again; nothing that was saved is lost.",
    "SQLITE_IOERR": "Check the disk's free space and try again; nothing that was saved is lost.",
    "SQLITE_BUSY": "Another program is holding it; close that and try again.",
    "SQLITE_READONLY": READ_ONLY,
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def among(column: str, wanted: Iterable[object] | None) -> tuple[str, str]:
    """A condition and its one parameter, for any number of values. None lets every row through."""
    if wanted is None:
        return "? = ''", ""
    return f"{column} IN (SELECT value FROM json_each(?))", json.dumps(list(wanted))


class Database:
    """Safe to share between threads; other processes are kept in step by SQLite's locks."""

    def __init__(self, path: Path, holder: Callable[[], str] = lambda: UNKNOWN) -> None:
        """`holder` says who is likely to be in the way, when a write has to wait."""
        self.path, self._holder = path, holder
        self.read_only = path.exists() and not all(
            os.access(each, os.W_OK) for each in (path, path.parent)
        )
        self._lock = threading.RLock()
        self._seen: object = None
        with self._explained():
            self._open()

    def _open(self) -> None:
        if not self.path.exists():
            # SQLite gives its journal files the mode of the database.
            os.close(os.open(self.path, os.O_CREAT, 0o600))
        self._seen, state = None, self._files()
        self._use(connect_read_only(self.path) if self.read_only else connect(self.path))
        try:
            self._prepare()
        except BaseException:
            self._conn.close()
            raise
        self._seen = state if self.read_only else None

    def _use(self, connection: sqlite3.Connection) -> None:
        self._conn = connection
        self._db = sqlite_utils.Database(connection, execute_plugins=False)

    def _files(self) -> object:
        """It changes when someone writes, which a reader that can take no lock must notice."""
        return self.path.stat().st_mtime_ns, Path(f"{self.path}-wal").exists()

    def _prepare(self) -> None:
        applied = applied_migrations(self._conn, str(self.path))
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            self._conn.execute(f"PRAGMA {pragma}")
        if self.read_only:
            if applied != migration_names():
                # An earlier release's project is brought up to date in memory alone.
                with closing(self._conn) as stored:
                    self._use(connect(":memory:"))
                    stored.backup(self._conn)
                migrations.apply(self._db)
            self._conn.execute("PRAGMA query_only = ON")
        elif applied != migration_names() or self.value("PRAGMA journal_mode") != "wal":
            with Lock(self.path.with_name(f".{self.path.name}.lock")):
                self._db.enable_wal()
                migrations.apply(self._db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                if self._seen and not self._conn.in_transaction and self._seen != self._files():
                    self._conn.close()
                    self._open()
                yield
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if code in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                hint = "Restore a backup into a new folder with `corrigenda restore`."
                raise StoreError(f"{self.path}: {error}.", hint=hint) from error
            raise StoreError(f"{self.path}: {error}. {ADVICE.get(code, '')}".strip()) from error
        except OSError as error:
            raise StoreError(f"{self.path}: {error.strerror}.") from error

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. One opened inside another joins it."""
        with self._explained():
            if self._conn.in_transaction:
                yield
                return
            if write:
                wait_for(self._begin_writing, "the project's database", self._holder)
            else:
                self._conn.execute("BEGIN")
            try:
                yield
                self._conn.execute("COMMIT")
            finally:
                self._conn.rollback()

    def _begin_writing(self, seconds: float) -> bool:
        try:
            with self._waiting(seconds):
                self._conn.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
        return self._conn.in_transaction

    @contextmanager
    def _waiting(self, seconds: float) -> Iterator[None]:
        self._conn.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
        try:
            yield
        finally:
            self._conn.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000:.0f}")

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._explained():
            return list(self._db.query(sql, values))

    def tuples(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """As `rows`, and several times cheaper where there are very many."""
        with self._explained():
            return self._conn.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        with self._explained():
            rows = self._db.execute(sql, values).fetchall()
        return rows[0][0] if rows else None

    def insert(self, table: str, **row: object) -> int:
        columns, marks = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
        with self.transaction():
            cursor = self._db.execute(
                f"INSERT INTO {table} ({columns}) VALUES ({marks})", list(row.values())
            )
            return cursor.lastrowid or 0

    def execute(self, sql: str, *values: object) -> None:
        with self.transaction():
            self._db.execute(sql, values)

    def execute_unsynced(self, sql: str, *values: object) -> None:
        """A write that survives a crash but may be lost to a power cut, and is far cheaper."""
        with self._explained():
            if self._conn.in_transaction:
                self.execute(sql, *values)
                return
            self._conn.execute("PRAGMA synchronous = NORMAL")
            try:
                self.execute(sql, *values)
            finally:
                self._conn.execute("PRAGMA synchronous = FULL")

    def problems(self) -> list[str]:
        with self._explained():
            return problems_in(self._conn)

    @property
    def unscrubbed(self) -> bool:
        """Whether something was erased, and `scrub` has yet to finish."""
        return bool(self.value("PRAGMA user_version"))

    def mark_unscrubbed(self) -> None:
        """Part of the transaction that erases, so that it outlasts a kill or a full disk."""
        self.execute("PRAGMA user_version = 1")

    def scrub(self, wait: float) -> None:
        """Rewrite the file and empty its journal, so that no deleted byte remains in either.

        Other programs have `wait` seconds to finish what they are reading or writing.
        """
        with self._explained(), self._waiting(wait):
            # Deleted rows are zeroed in the journal. This much takes no room, and makes some.
            self._empty_journal()
            if shutil.disk_usage(self.path.parent).free < (size := self.path.stat().st_size):
                raise StoreError(f"Rewriting {self.path} needs {size / 1e6:.1f} MB of free space.")
            self._conn.execute("VACUUM")
            self._empty_journal()
            self._conn.execute("PRAGMA user_version = 0")

    def _empty_journal(self) -> None:
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StoreError(f"Another program is in the middle of using {self.path}.")

    def copy_to(self, target: sqlite3.Connection) -> None:
        """A consistent copy, even while others write."""
        with self.transaction(write=False):
            target.execute("PRAGMA journal_mode = OFF")
            self._conn.backup(target)
            if self._seen and self._seen != self._files():
                raise StoreError(f"{self.path} changed while it was being copied; try again.")

    def close(self) -> None:
        with self._lock:
            self._conn.close()
