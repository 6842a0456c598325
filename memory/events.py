"""The order in which things happened, which no clock is trusted to tell.

Triggers add an event for each workflow, case, proposal and side. Events hold no contract's words
or names, so they outlive `forget`.
"""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from corrigenda.core.changes import Deed
from corrigenda.memory.database import Database, among, now


class Event(NamedTuple):
    id: int
    kind: Literal["change", "case", "pending", "side", "deed"]
    subject: int
    """The number of the change, or the id of the row."""
    by: str
    at: str
    deed: Deed | None


class Events:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, deed: Deed, *, by: str) -> None:
        body = deed.model_dump_json()
        self._db.insert("events", kind="deed", subject=0, by=by, at=now(), body=body)

    def told(self, changes: Iterable[int], cases: Iterable[int]) -> list[int]:
        """The ids of the events of these changes and cases, and of every side."""
        (of_change, numbers), (of_case, ids) = among("subject", changes), among("subject", cases)
        rows = self._db.tuples(
            f"SELECT id FROM events WHERE kind = 'change' AND {of_change} UNION ALL"
            f" SELECT id FROM events WHERE kind = 'case' AND {of_case} UNION ALL"
            " SELECT id FROM events WHERE kind = 'side'",
            numbers,
            ids,
        )
        return [id for (id,) in rows]

    def some(self, ids: Iterable[int]) -> list[Event]:
        return self._select(*among("id", ids))

    def deeds(self) -> list[tuple[Event, Deed]]:
        return [(event, event.deed) for event in self._select("kind = 'deed'") if event.deed]

    def position(self, kind: str, subject: int) -> int:
        sql = "SELECT id FROM events WHERE kind = ? AND subject = ?"
        return int(self._db.value(sql, kind, subject) or 0)

    def workflow_at(self, position: int) -> int:
        """The number of the workflow that was current then; 0 if there was none."""
        sql = "SELECT max(subject) FROM events WHERE kind = 'change' AND id < ?"
        return int(self._db.value(sql, position) or 0)

    def sides(self, subjects: Iterable[int]) -> dict[int, tuple[str, tuple[str, ...]]]:
        """The contract and the names behind each side event, unless they have been forgotten."""
        where, ids = among("id", subjects)
        rows = self._db.rows(f"SELECT id, contract, we_are FROM sides WHERE {where}", ids)
        return {row["id"]: (row["contract"], tuple(json.loads(row["we_are"]))) for row in rows}

    def _select(self, where: str, *values: object) -> list[Event]:
        events = []
        for row in self._db.rows(f"SELECT * FROM events WHERE {where} ORDER BY id", *values):
            body = row.pop("body")
            events.append(Event(**row, deed=Deed.model_validate_json(body) if body else None))
        return events
