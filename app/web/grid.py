"""The grid as a request asks for it, and the way through the queue."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress

from corrigenda.project.api import Project
from corrigenda.project.grid import filters
from corrigenda.project.grid.queue import Queued
from corrigenda.web.paging import Paging


class Filters(filters.Filters, Paging):
    """A contract is shown if one of its answers meets every condition on answers."""


def place(project: Project, contract: str, question: int, last: str) -> Queued | None:
    """Where she is in the queue. `last` is the `mark` of the answer that it took her to last.

    That holds when she has since opened an answer which was never in the queue, or when a refresh
    has given hers another rank.
    """
    stopped = None
    with suppress(ValueError):
        rank, position, number, id = last.split()
        stopped = Queued(float(rank), int(position), int(number), id)
    if stopped and (stopped.contract, stopped.question) == (contract, question):
        return stopped
    return project.place_in_queue(contract, question) or stopped


def mark(item: Queued) -> str:
    return " ".join(map(str, item))


def after(queue: Sequence[Queued], here: Queued | None) -> Queued | None:
    """The next answer, going round to the first. None if no other waits."""
    start = bisect_right(queue, here) if here else 0
    following = (*queue[start : start + 2], *queue[:1])
    return next((each for each in following if not here or each[2:] != here[2:]), None)
