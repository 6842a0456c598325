"""From a spreadsheet's bytes to a playbook, and an account of how each cell was taken."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from pydantic import ConfigDict, Field

from corrigenda.core.base import Record
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook_sheets.cells import MAX_BYTES, TOO_LARGE, Sheet, read_csv
from corrigenda.core.playbook_sheets.headings import HEADINGS, Meaning, find_headings
from corrigenda.core.playbook_sheets.reading import Reading, Remark, Row, SheetReading
from corrigenda.core.playbook_sheets.table import Table
from corrigenda.core.question import Playbook, Question, new_id, title_for
from corrigenda.core.values.kind import letters

MAX_QUESTIONS = 500
MAX_COLUMNS = 200
NAMED = "Playbook: "
"""How an export's first row begins."""


class Layout(Record):
    """What a person says of one sheet. Whatever she leaves unsaid is guessed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    read: bool | None = None
    heading_row: int | None = Field(default=None, ge=0)
    columns: dict[str, Meaning] = Field(default_factory=dict)
    """By the column's letter."""


def read_sheets(data: bytes, name: str, layouts: Mapping[str, Layout] = {}) -> Reading:
    """`layouts` are by the sheet's name. The one named "" goes for any sheet that has none."""
    sheets = [sheet for sheet in _sheets(data, name) if sheet.cells or sheet.unread]
    if not sheets:
        raise PlaybookError(f"{name} has nothing in it.")
    if any(column > MAX_COLUMNS for sheet in sheets for _, column in sheet.cells):
        raise PlaybookError(TOO_LARGE.format(name))
    if unknown := layouts.keys() - {"", *(sheet.name for sheet in sheets)}:
        raise PlaybookError(f"{name} has no sheet “{min(unknown)}” with anything in it.")
    said = [layouts.get(sheet.name) or layouts.get("") or Layout() for sheet in sheets]
    tables = [Table(s, x.heading_row, x.columns) for s, x in zip(sheets, said, strict=True)]
    likely = _likely(tables)
    chosen = [
        table
        for table, layout in zip(tables, said, strict=True)
        if (table in likely if layout.read is None else layout.read)
    ]
    gathered = _Gathered(name, chosen)
    readings = tuple(
        SheetReading(
            name=table.sheet.name,
            read=table in chosen,
            heading_row=table.headings.row,
            columns=table.columns,
            rows=gathered.rows(table) if table in chosen else (),
        )
        for table in tables
    )
    warnings = [sheet.warning for sheet in sheets] + [x for t in chosen for x in _cautions(t)]
    title = chosen[0].title if chosen else ""
    named = title.removeprefix(NAMED) if title.startswith(NAMED) else title and title_for(title)
    return Reading(
        file=name,
        playbook=Playbook(name=named or PurePath(name).stem, questions=tuple(gathered.questions)),
        sheets=readings,
        unnamed=tuple(gathered.unnamed),
        warnings=tuple(dict.fromkeys(filter(None, warnings))),
    )


def _sheets(data: bytes, name: str) -> list[Sheet]:
    if len(data) > MAX_BYTES:
        raise PlaybookError(TOO_LARGE.format(name))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise PlaybookError(
            f"{name} is in an old Office format, or has a password. Save it as .xlsx, with none."
        )
    if data.startswith(b"PK\x03\x04"):
        from corrigenda.core.playbook_sheets.workbook import read_workbook

        return read_workbook(data, name)
    return [read_csv(data, name, lambda sheet: find_headings(sheet).sense)]


def _likely(tables: Sequence[Table]) -> list[Table]:
    """The sheet that looks most like a playbook, and any with the same kinds of column."""
    shown = [table for table in tables if not table.sheet.hidden] or list(tables)
    best = max(shown, key=lambda table: table.headings.sense)
    alike = [t for t in shown if set(t.meanings.values()) == set(best.meanings.values())]
    return alike if best.headings.sense else [best]


def _cautions(table: Table) -> Iterator[str]:
    for column in table.columns:
        named = f"column {column.letter} (“{column.heading}”)"
        if (chosen := table.chosen.get(column.letter, column.meaning)) != column.meaning:
            yield f"Another column is “{HEADINGS[chosen]}” already, so {named} cannot be."
        # In many a playbook, "Comments" are for colleagues.
        outward = re.search("otherside|counterparty|external", letters(column.heading))
        if column.meaning == "comment" and column.sample and not outward:
            yield f"A redline shows {named} to the other side. If it is internal, leave it unread."


class _Gathered:
    """The questions of the sheets that are read, numbered from 1, each with an id of its own."""

    def __init__(self, name: str, tables: Sequence[Table]) -> None:
        self._name, self._given = name, set[str]()
        self._entries = {table: table.entries() for table in tables}
        found = [entry for entries, _ in self._entries.values() for entry in entries.values()]
        if len(found) > MAX_QUESTIONS:
            raise PlaybookError(f"{name} has more than {MAX_QUESTIONS} questions. Split it.")
        self._taken = {entry.text("id").casefold() for entry in found}
        self.questions: list[Question] = []
        self.unnamed: list[str] = []

    def rows(self, table: Table) -> tuple[Row, ...]:
        (entries, remarks), numbers = self._entries[table], {}
        for row, entry in entries.items():
            if (given := entry.text("id")).casefold() in self._given:
                words = f"An earlier row has the id “{given}”, so this one gets another."
                entry.remarks.append(Remark(place="", words=words, lost=False))
                given = ""
            id = given or new_id(entry.text("title") or entry.text("statement"), self._taken)
            if question := entry.question(len(self.questions) + 1, id):
                self.questions.append(question)
                self.unnamed += [id] * (not given)
                self._given.add(id.casefold())
                self._taken.add(id.casefold())
                numbers[row] = question.number
        return tuple(
            Row(number=n, text=table.text(n), question=numbers.get(n), remarks=tuple(remarks[n]))
            for n in sorted(remarks)
            if remarks[n] or n in numbers
        )
