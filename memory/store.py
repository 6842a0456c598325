"""A project's database."""

from collections.abc import Callable
from pathlib import Path

from corrigenda.memory.accounts import Accounts
from corrigenda.memory.batches import Batches
from corrigenda.memory.cases import Cases
from corrigenda.memory.contracts import Contracts
from corrigenda.memory.database import Database
from corrigenda.memory.events import Events
from corrigenda.memory.lock import UNKNOWN
from corrigenda.memory.originals import Originals
from corrigenda.memory.redlines import Redlines
from corrigenda.memory.reviews import Reviews
from corrigenda.memory.search import Search
from corrigenda.memory.workflows import Workflows


class StoredCache:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, contract: str, key: str) -> bytes | None:
        sql = "SELECT value FROM cache WHERE contract = ? AND key = ?"
        value: bytes | None = self._db.value(sql, contract, key)
        return value

    def put(self, contract: str, key: str, value: bytes) -> None:
        """Nothing is kept for a forgotten contract, which a review under way may still hold."""
        if not self._db.read_only:
            sql = (
                "INSERT OR REPLACE INTO cache SELECT ?, ?, ? WHERE ? IN (SELECT id FROM contracts)"
                " OR ? NOT IN (SELECT contract FROM tombstones)"
            )
            self._db.execute_unsynced(sql, contract, key, value, contract, contract)

    def purge(self) -> None:
        """Drop all that could echo an erased contract.

        That is whatever belongs to no stored contract, as disguised copies do, and every reply
        of a language model, which may have been shown the contract as a precedent.
        """
        self._db.execute(
            "DELETE FROM cache WHERE key LIKE 'llm:%' OR contract NOT IN (SELECT id FROM contracts)"
        )


class Store:
    def __init__(self, path: Path, holder: Callable[[], str] = lambda: UNKNOWN) -> None:
        self.db = Database(path, holder)
        self.contracts = Contracts(self.db)
        self.originals = Originals(self.db)
        self.redlines = Redlines(self.db)
        self.reviews = Reviews(self.db, self.contracts)
        self.cases = Cases(self.db, self.contracts)
        self.workflows = Workflows(self.db)
        self.events = Events(self.db)
        self.batches = Batches(self.db)
        self.search = Search(self.db)
        self.accounts = Accounts(self.db)
        self.cache = StoredCache(self.db)
