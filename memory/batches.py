"""The record of each upload and refresh at the desk: who began it, and how each file fared."""

from collections.abc import Iterable, Sequence
from typing import Literal

from corrigenda.core.answers import Move
from corrigenda.core.base import Record
from corrigenda.memory.contracts import NAME
from corrigenda.memory.database import Database, among, now
from corrigenda.memory.reviews import MOVES

Kind = Literal["upload", "refresh"]
Fate = Literal["refused", "failed", "stopped", "waiting", "known", "reviewed"]
"""Not stored; stored, but its review failed, was called off or has not run; already here; done."""
_TROUBLE_FIRST = "instr('refused failed stopped waiting known reviewed', fate), moved = 0"


class BatchFile(Record):
    file: str
    fate: Fate
    contract: str | None = None
    known_as: str | None = None
    """The name that the contract has in the project."""
    error: str = ""
    moves: tuple[Move, ...] = ()
    workflow: int = 0
    """The one that reviewed it."""


class Batch(Record):
    batch: int
    kind: Kind
    by: str
    at: str
    stopped_by: str | None
    dismissed: bool
    fates: dict[Fate, int]
    """How many files met each."""
    moved: int
    """How many answers its reviews moved."""

    @property
    def files(self) -> int:
        return sum(self.fates.values())

    @property
    def troubled(self) -> bool:
        return bool(self.fates.keys() - {"known", "reviewed"})


class Batches:
    def __init__(self, db: Database) -> None:
        self._db = db

    def begin(self, kind: Kind, *, by: str) -> int:
        return self._db.insert("batches", kind=kind, by=by, at=now())

    def add(self, batch: int, files: Iterable[BatchFile]) -> None:
        """Nothing is written for a contract, or a record, that has been erased meanwhile."""
        with self._db.transaction():
            for each in files:
                self._db.execute(
                    "INSERT INTO batch_files (batch, contract, file, fate, error)"
                    " SELECT id, ?2, ?3, ?4, ?5 FROM batches WHERE id = ?1"
                    " AND (?2 IS NULL OR EXISTS (SELECT 1 FROM contracts WHERE id = ?2))",
                    batch,
                    each.contract,
                    each.file,
                    each.fate,
                    each.error,
                )

    def finish(
        self, contract: str, *, error: str = "", moves: Sequence[Move] = (), workflow: int = 0
    ) -> None:
        """Its review has ended, for every batch that waited for it."""
        self._db.execute_unsynced(
            "UPDATE batch_files SET fate = ?, error = ?, moves = ?, moved = ?, workflow = ?"
            " WHERE contract = ? AND fate = 'waiting'",
            "failed" if error else "reviewed",
            error,
            MOVES.dump_json(tuple(moves)).decode(),
            len(moves),
            workflow,
            contract,
        )

    def stop(self, contracts: Iterable[str], *, by: str | None) -> None:
        """`by` is None when nobody asked for it."""
        where, ids = among("contract", contracts)
        waiting = f"{where} AND fate = 'waiting'"
        with self._db.transaction():
            self._db.execute(
                "UPDATE batches SET stopped_by = ?"
                f" WHERE id IN (SELECT batch FROM batch_files WHERE {waiting})",
                by,
                ids,
            )
            self._db.execute(f"UPDATE batch_files SET fate = 'stopped' WHERE {waiting}", ids)

    def dismiss(self, by: str) -> None:
        """Stop showing her the batches that she began. Their records stay."""
        self._db.execute("UPDATE batches SET dismissed = 1 WHERE by = ? AND NOT dismissed", by)

    def erase(self, batch: int) -> None:
        self._db.execute("DELETE FROM batches WHERE id = ?", batch)

    def numbers(self, *, shown_to: str | None = None) -> list[int]:
        """Newest first. `shown_to` keeps those that she began and has not dismissed."""
        sql = (
            "SELECT id FROM batches WHERE ?1 IS NULL OR by = ?1 AND NOT dismissed ORDER BY id DESC"
        )
        return [id for (id,) in self._db.tuples(sql, shown_to)]

    def get(self, batch: int) -> Batch | None:
        with self._db.transaction(write=False):
            rows = self._db.rows("SELECT id AS batch, * FROM batches WHERE id = ?", batch)
            fates = self._db.tuples(
                "SELECT fate, count(*), sum(moved) FROM batch_files WHERE batch = ? GROUP BY fate",
                batch,
            )
        counts, moved = {fate: n for fate, n, _ in fates}, sum(moved for *_, moved in fates)
        return Batch(**rows[0], fates=counts, moved=moved) if rows else None

    def files(self, batch: int, start: int = 0, limit: int = -1) -> list[BatchFile]:
        """Those that went wrong come first, and then those whose answers moved."""
        rows = self._db.rows(
            f"SELECT batch_files.*, {NAME} AS known_as FROM batch_files"
            " LEFT JOIN contracts ON contracts.id = contract WHERE batch_files.id IN ("
            f" SELECT id FROM batch_files WHERE batch = ? ORDER BY {_TROUBLE_FIRST}, id"
            f" LIMIT ? OFFSET ?) ORDER BY {_TROUBLE_FIRST}, batch_files.id",
            batch,
            limit,
            start,
        )
        read = MOVES.validate_json
        return [
            BatchFile(**row | {"file": row["file"] or row["known_as"], "moves": read(row["moves"])})
            for row in rows
        ]
