"""The answers that wait for a lawyer: the blocked ones, and then the flagged, least sure first."""

from bisect import bisect_left, insort
from collections.abc import Mapping
from typing import NamedTuple

from corrigenda.core.answers import Status
from corrigenda.project.grid.rows import Entry

HELD_BACK = ("blocked", "needs_review")


class Queued(NamedTuple):
    """These sort in the queue's order, so one still marks a place after it has left the queue."""

    rank: float
    position: int
    question: int
    contract: str


def rank(status: Status, confidence: float) -> float:
    return confidence - 2 * (status == "blocked")


class Queue:
    def __init__(self) -> None:
        self.items: list[Queued] = []
        self._of: dict[str, list[Queued]] = {}

    def update(self, entries: Mapping[str, Entry]) -> None:
        fresh = {
            id: [
                Queued(rank(cell.status, cell.confidence), entry.position, number, id)
                for number, cell in entry.row.cells.items()
                if cell.status in HELD_BACK
            ]
            for id, entry in entries.items()
        }
        if not self.items:
            self.items = sorted(item for items in fresh.values() for item in items)
        else:
            for id, items in fresh.items():
                for item in self._of.get(id, ()):
                    del self.items[bisect_left(self.items, item)]
                for item in items:
                    insort(self.items, item)
        self._of |= fresh
