"""How a batch gets from what was named to contracts: here, unless workers read the files."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from corrigenda.core.answers import Failure
from corrigenda.core.contract import Contract
from corrigenda.memory.contracts import Contracts
from corrigenda.project.attachments import members
from corrigenda.project.extractor import Extractor
from corrigenda.project.sources import Source, locate


class Intake(Protocol):
    def sources(self, given: Iterable[Source]) -> Iterator[Source | Failure | None]:
        """Each source or member of one, in order. None means that the next is not to be had yet."""

    def locate(self, source: Source) -> Contract:
        """The contract of the source that was given out last."""

    def release_oldest(self) -> None:
        """The earliest source that had no result now has one."""

    def close(self) -> None: ...


class LocalIntake:
    """Reads each file when its turn comes, in a child process."""

    def __init__(self, contracts: Contracts, timeout: float) -> None:
        self._contracts, self._extractor = contracts, Extractor(timeout)

    def sources(self, given: Iterable[Source]) -> Iterator[Source | Failure]:
        return (each for source in given for each in members(source, self._extractor))

    def locate(self, source: Source) -> Contract:
        return locate(self._contracts, source, self._extractor)

    def release_oldest(self) -> None:
        """Nothing is held for it."""

    def close(self) -> None:
        self._extractor.close()
