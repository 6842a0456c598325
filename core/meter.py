"""Attributes model calls to the review or correction that made them, even across threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from corrigenda.core.answers import Usage


class Meter:
    def __init__(self) -> None:
        self.calls: list[Usage] = []

    @property
    def usage(self) -> Usage:
        return sum(self.calls, Usage())


_running: ContextVar[tuple[Meter, ...]] = ContextVar("corrigenda_meters", default=())


@contextmanager
def metering() -> Iterator[Meter]:
    meter = Meter()
    token = _running.set((*_running.get(), meter))
    try:
        yield meter
    finally:
        _running.reset(token)


def record_usage(usage: Usage) -> None:
    """Readers call this once for each paid call."""
    for meter in _running.get():
        meter.calls.append(usage)
