"""Sending files to the workers ahead of their turn, within limits of number and size."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Generic, TypeVar

from corrigenda.core.answers import Failure
from corrigenda.core.contract import Contract
from corrigenda.memory.contracts import Contracts, ForgottenError
from corrigenda.project.attachments import is_packed, members
from corrigenda.project.originals import file_of
from corrigenda.project.queue.jobs import Jobs
from corrigenda.project.queue.remote_files import RemoteFiles
from corrigenda.project.sources import File, Source, locate, name_of

MAX_IN_FLIGHT = 128 * 2**20
"""In bytes, for each of: files yet to be unpacked, files yet to be saved, and their text.

The last to be admitted may pass it, so that a file of any size gets through.
"""
UNPACKED_AHEAD = 32

Item = Source | Failure
T = TypeVar("T", Source, Item)


@dataclass
class Ticket(Generic[T]):
    """A source in flight."""

    item: T
    size: int = 0
    key: str | None = None
    """Its job, if it needs one."""
    known: str | None = None
    """Or the id of the stored contract that has its bytes."""
    characters: int = 0


class RemoteIntake:
    """Two stages, each in order: e-mails and zips become their members, and files become text.

    A job stays in the queue until its review is saved, so that a kill wastes no OCR.
    """

    def __init__(self, contracts: Contracts, jobs: Jobs, timeout: float, window: int) -> None:
        self._contracts, self._jobs, self._window = contracts, jobs, window
        self._files = RemoteFiles(jobs, timeout)
        self._packed: deque[Ticket[Source]] = deque()
        self._sent: deque[Ticket[Item]] = deque()
        self._given_out: deque[Ticket[Item]] = deque()

    def sources(self, given: Iterable[Source]) -> Iterator[Item | None]:
        def has_room() -> bool:
            size = sum(ticket.size for ticket in chain(self._sent, self._given_out))
            return len(self._sent) < self._window and size < MAX_IN_FLIGHT

        def text_is_full() -> bool:
            return sum(ticket.characters for ticket in self._given_out) >= MAX_IN_FLIGHT

        for ticket in self._ahead(self._members(given), self._sent, self._to_read, has_room):
            while ticket and text_is_full():
                yield None
                self._jobs.pause()
            if ticket:
                self._given_out.append(ticket)
                yield ticket.item
            else:
                yield None
                self._jobs.pause()

    def locate(self, source: Source) -> Contract:
        ticket = self._given_out[-1]
        if ticket.known and ticket.known in self._contracts.forgotten():
            # Or its bytes, now unknown, would be sent after all.
            raise ForgottenError(
                f"{name_of(source)} was forgotten while this was under way, so nothing of it was"
                " saved."
            )
        contract = locate(self._contracts, source, self._files)
        ticket.characters = len(contract.text)
        return contract

    def release_oldest(self) -> None:
        self._release(self._given_out.popleft())

    def close(self) -> None:
        """Closing the jobs takes back what is still in flight."""

    def _members(self, given: Iterable[Source]) -> Iterator[Item | None]:
        def has_room() -> bool:
            size = sum(ticket.size for ticket in self._packed)
            return len(self._packed) < UNPACKED_AHEAD and size < MAX_IN_FLIGHT

        for ticket in self._ahead(iter(given), self._packed, self._to_unpack, has_room):
            if ticket is None:
                yield None
                continue
            unpacked = deque(members(ticket.item, self._files))
            self._release(ticket)
            while unpacked:
                yield unpacked.popleft()

    def _ahead(
        self,
        items: Iterator[T | None],
        line: deque[Ticket[T]],
        send: Callable[[T], Ticket[T]],
        has_room: Callable[[], bool],
    ) -> Iterator[Ticket[T] | None]:
        """Keep the line full, and give its head once that is done, or None while it is not."""
        more = True
        while more or line:
            while more and has_room():
                try:
                    item = next(items)
                except StopIteration:
                    more = False
                    break
                if item is None:
                    break
                line.append(send(item))
            if line and (line[0].key is None or self._jobs.is_done(line[0].key)):
                yield line.popleft()
            elif more or line:
                yield None

    def _to_unpack(self, source: Source) -> Ticket[Source]:
        if is_packed(source) and (file := file_of(source)):
            return Ticket(source, len(file.data), self._files.send("unpack", file.data, file.name))
        return Ticket(source, _held(source))

    def _to_read(self, item: Item) -> Ticket[Item]:
        if isinstance(item, Failure) or (file := file_of(item)) is None:
            return Ticket(item, _held(item))
        if known := self._contracts.by_file(hashlib.sha256(file.data).hexdigest()):
            return Ticket(item, _held(item), known=known.id)
        return Ticket(item, len(file.data), self._files.send("read", file.data, file.name))

    def _release(self, ticket: Ticket[T]) -> None:
        if ticket.key:
            self._jobs.release(ticket.key)


def _held(item: Item) -> int:
    """How much of it is in memory."""
    if isinstance(item, File):
        return len(item.data)
    return len(item.text) if isinstance(item, Contract) else 0
