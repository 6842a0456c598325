"""Where costly results are kept. Each belongs to a contract, so that `forget` can erase it."""

from typing import Protocol


class Cache(Protocol):
    def get(self, contract: str, key: str) -> bytes | None: ...

    def put(self, contract: str, key: str, value: bytes) -> None: ...


class MemoryCache:
    """A cache for work outside a project. The oldest entries go once it holds `limit` bytes."""

    def __init__(self, limit: int = 64_000_000) -> None:
        self._entries: dict[tuple[str, str], bytes] = {}
        self._room = limit

    def get(self, contract: str, key: str) -> bytes | None:
        return self._entries.get((contract, key))

    def put(self, contract: str, key: str, value: bytes) -> None:
        self._room += len(self._entries.pop((contract, key), b"")) - len(value)
        self._entries[contract, key] = value
        while self._room < 0 and self._entries:
            self._room += len(self._entries.pop(next(iter(self._entries))))


class ScratchCache(MemoryCache):
    """Finds what another cache holds, and adds nothing to it."""

    def __init__(self, lasting: Cache) -> None:
        super().__init__()
        self._lasting = lasting

    def get(self, contract: str, key: str) -> bytes | None:
        own = super().get(contract, key)
        return self._lasting.get(contract, key) if own is None else own
