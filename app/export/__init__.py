"""Saved reviews as files for people: a workbook, a CSV table, JSON, and Word memos."""

import io
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import IO, NamedTuple

from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError
from corrigenda.export.array import write_json
from corrigenda.export.files import scratch_file
from corrigenda.export.memo import write_memos, zip_memos
from corrigenda.export.reading import for_reading
from corrigenda.export.report import Entry, Report
from corrigenda.export.table import write_csv
from corrigenda.export.words import count
from corrigenda.export.workbook import write_workbook
from corrigenda.project.api import Project

__all__ = ["FORMATS", "Export", "Selection", "Written", "export", "write_export"]


class Export(NamedTuple):
    data: bytes
    media_type: str
    reviews: int
    outdated: int
    """How many of the reviews hold an outdated answer, or lack one."""
    unreviewed: tuple[str, ...]
    """The names of the contracts that are in the file as not reviewed."""


class Written(NamedTuple):
    """An `Export` without its data."""

    media_type: str
    reviews: int
    outdated: int
    unreviewed: tuple[str, ...]


class Selection(NamedTuple):
    """Stored contracts, reviewed or not, in the order in which to write them."""

    ids: Sequence[str]
    filters: str = ""
    """What picked them, in words. The file repeats it, so that nobody takes a part for all."""


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS: dict[str, tuple[Callable[[Report, IO[bytes]], None], str]] = {
    "xlsx": (write_workbook, f"{_OFFICE}.spreadsheetml.sheet"),
    "csv": (write_csv, "text/csv; charset=utf-8"),
    "json": (write_json, "application/json"),
    "docx": (write_memos, f"{_OFFICE}.wordprocessingml.document"),
    "zip": (zip_memos, "application/zip"),
}


def export(project: Project, format: str, contracts: Sequence[Contract] | None = None) -> Export:
    """Every contract, or the reviews of `contracts`, as bytes in memory. It runs no model."""
    data = io.BytesIO()
    written = write_export(project, format, data, contracts)
    return Export(data.getvalue(), *written)


def write_export(
    project: Project,
    format: str,
    file: IO[bytes],
    contracts: Sequence[Contract] | Selection | None = None,
    *,
    progress: Callable[[int], None] = lambda done: None,
) -> Written:
    """The same into an open file, with one review in memory at a time.

    `progress` is often told how many contracts are done, and may raise to stop the work. After
    any error, what is in `file` is to be thrown away.
    """
    if format not in FORMATS:
        known = ", ".join(f".{name}" for name in FORMATS)
        raise CorrigendaError(f'".{format}" is not an export format; use one of {known}.')
    project.playbook.require_questions()
    write, media_type = FORMATS[format]
    saved, selection = project.saved_reviews(), ""
    chosen = Selection(list(saved.names)) if contracts is None else contracts
    if isinstance(chosen, Selection):
        names, stored = [saved.names.get(id, id) for id in chosen.ids], map(saved.by_id, chosen.ids)
        if chosen.filters:
            share = f"{len(names):,} of {count(len(saved.names), 'contract')}"
            selection = f"{share}, filtered by {chosen.filters}."
    else:
        read = [project.read(contract) for contract in chosen]
        names, stored = [contract.name for contract in read], map(saved.of, read)
    done, outdated, unreviewed = 0, 0, []

    def carry_on() -> None:
        progress(done)
        saved.check()

    def entries() -> Iterator[Entry]:
        nonlocal done, outdated
        for contract, added, review in stored:
            if review and format != "json":
                review = for_reading(contract, review)
            entry = Entry(contract.id, contract.name, datetime.fromisoformat(added), review)
            yield entry
            if review is None:
                unreviewed.append(entry.name)
            done, outdated = done + 1, outdated + bool(review and review.outdated)
            progress(done)

    scratch, at = partial(scratch_file, project.folder), datetime.now(UTC)
    write(Report(saved.playbook, at, selection, names, entries(), scratch, carry_on), file)
    carry_on()
    return Written(media_type, done - len(unreviewed), outdated, tuple(unreviewed))
