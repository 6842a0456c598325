"""What an action did, held in memory until its browser asks for the next page."""

import threading
from dataclasses import dataclass

from pydantic import BaseModel

from corrigenda.core.answers import Move

KEPT = 256


@dataclass(frozen=True)
class Offer:
    """A button beside a notice."""

    label: str
    address: str


@dataclass(frozen=True)
class Notice:
    title: str
    lines: tuple[str, ...] = ()
    moves: tuple[Move, ...] = ()
    """The answers elsewhere that a refresh will move."""
    warning: bool = False
    offer: Offer | None = None
    unsaved: bool = False
    """The form that led here was not saved, so the tab keeps what was typed into it."""
    typed: BaseModel | None = None
    """That form, for the next page to fill in again."""


class Notices:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, Notice] = {}

    def leave(self, browser: str, notice: Notice) -> None:
        with self._lock:
            self._waiting[browser] = notice
            if len(self._waiting) > KEPT:
                del self._waiting[next(iter(self._waiting))]

    def take(self, browser: str) -> Notice | None:
        with self._lock:
            return self._waiting.pop(browser, None)

    def clear(self) -> None:
        with self._lock:
            self._waiting.clear()
