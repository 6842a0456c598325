"""Who is signed in, and who has lately guessed wrong. Neither is history, so both are swept."""

import time
from pathlib import Path

from corrigenda.memory.connections import connect
from corrigenda.memory.database import Database
from corrigenda.memory.migrations import migrations


class Sessions:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, key: str, stamp: str, seconds: float) -> None:
        with self._db.transaction():
            self._db.execute("DELETE FROM sessions WHERE ends <= ?", time.time())
            self._db.insert("sessions", key=key, stamp=stamp, ends=time.time() + seconds)

    def stamp(self, key: str) -> str | None:
        """What the session began under, unless it has ended."""
        sql = "SELECT stamp FROM sessions WHERE key = ? AND ends > ?"
        stamp: str | None = self._db.value(sql, key, time.time())
        return stamp

    def end(self, key: str) -> None:
        self._db.execute("DELETE FROM sessions WHERE key = ?", key)

    def clear(self) -> None:
        self._db.execute("DELETE FROM sessions")


class Guesses:
    """A guess is at a `target`, which is a hash, and counts until it `ends`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, target: str, address: str, seconds: float) -> None:
        with self._db.transaction():
            self._db.execute("DELETE FROM guesses WHERE ends <= ?", time.time())
            self._db.insert("guesses", target=target, address=address, ends=time.time() + seconds)

    def at(self, target: str) -> list[float]:
        """When each stops counting, latest first."""
        return self._ends("target", target)

    def sent_from(self, address: str) -> list[float]:
        return self._ends("address", address)

    def forgive(self, target: str, address: str | None = None) -> None:
        sql = "DELETE FROM guesses WHERE target = ? AND address = coalesce(?, address)"
        self._db.execute(sql, target, address)

    def _ends(self, column: str, value: str) -> list[float]:
        sql = f"SELECT ends FROM guesses WHERE {column} = ? AND ends > ? ORDER BY ends DESC"
        return [row["ends"] for row in self._db.rows(sql, value, time.time())]


class InMemory(Database):
    """Where a read-only project's sessions and guesses are kept, until its desk stops."""

    def __init__(self) -> None:
        super().__init__(Path(":memory:"))

    def _open(self) -> None:
        self._use(connect(":memory:"))
        migrations.apply(self._db)
