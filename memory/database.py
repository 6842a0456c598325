"""One SQLite connection: opening it safely, transactions, and errors that name the cause."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlite_utils
from filelock import FileLock

from corrigenda.core.errors import StoreError
from corrigenda.memory.migrations import migrations

Row = dict[str, Any]
BUSY_SECONDS = 120
ADVICE = {
    "SQLITE_FULL": "Free some disk space and try again; nothing that was saved is lost.",
    "SQLITE_IOERR": "Check the disk's free space and try again; nothing that was saved is lost.",
    "SQLITE_BUSY": "Another program is holding it; close that and try again.",
    "SQLITE_CORRUPT": "Restore a backup into a new folder with `corrigenda restore`.",
    "SQLITE_NOTADB": "Restore a backup into a new folder with `corrigenda restore`.",
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Database:
    """Safe to share between threads; other processes are kept in step by SQLite's locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            if not path.exists():
                # SQLite gives its journal files the mode of the database.
                os.close(os.open(path, os.O_CREAT, 0o600))
            self._conn = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._db = sqlite_utils.Database(self._conn, execute_plugins=False)
            try:
                self._prepare()
            except BaseException:
                self._conn.close()
                raise

    def _prepare(self) -> None:
        applied = set()
        if "_sqlite_migrations" in self._db.table_names():
            applied = {row["name"] for row in self.rows("SELECT name FROM _sqlite_migrations")}
        if applied - migration_names():
            raise StoreError(
                f"{self.path} was written by a newer release of Corrigenda, and was left untouched."
                " Upgrade Corrigenda to open it."
            )
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            self._conn.execute(f"PRAGMA {pragma}")
        if applied != migration_names() or self.value("PRAGMA journal_mode") != "wal":
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), mode=0o600):
                self._db.enable_wal()
                migrations.apply(self._db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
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
            self._conn.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._conn.execute("COMMIT")
            finally:
                self._conn.rollback()

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._explained():
            return list(self._db.query(sql, values))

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
        """What SQLite finds wrong with the file and the links between its rows."""
        damage = [row["integrity_check"] for row in self.rows("PRAGMA integrity_check")]
        orphans = self.rows("PRAGMA foreign_key_check")
        return [problem for problem in damage if problem != "ok"] + [
            f"a row of {row['table']} has lost its row in {row['parent']}" for row in orphans
        ]

    def scrub(self) -> None:
        """Rewrite the file and empty its journal, so that no deleted byte remains in either."""
        with self._explained():
            self._db.vacuum()
            if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise StoreError(
                    f"{self.path} is being read by another program, so its journal may still hold"
                    " erased text. Close that program, and the journal is removed."
                )

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while others write."""
        with self._explained():
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
            self._conn.execute("VACUUM INTO ?", (str(path),))

    def close(self) -> None:
        with self._lock:
            self._conn.close()


def migration_names() -> set[str]:
    return {migration.name for migration in migrations.pending(sqlite_utils.Database(memory=True))}
