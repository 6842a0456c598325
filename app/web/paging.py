"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, Protocol, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field

T = TypeVar("T", covariant=True)
PageNumber = Annotated[int, Query()]


class Sliced(Protocol[T]):
    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Sequence[T]: ...


class Paging(BaseModel):
    page: int = Field(default=1, ge=1)
    size: int = Field(default=50, ge=1, le=1000)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    page: int
    pages: int


def paged(items: Sliced[T], page: int, size: int) -> Page[T]:
    """A page past the end is empty, which is how a program learns that it has read them all."""
    total, start = len(items), (page - 1) * size
    return Page(items[start : start + size], total, page, max(1, -(-total // size)))


def nearest_page(items: Sliced[T], page: int, size: int) -> Page[T]:
    """For a person, whose list may have shrunk since she followed the link."""
    return paged(items, max(1, min(page, -(-len(items) // size))), size)
