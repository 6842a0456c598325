"""A workbook written row by row, within Excel's limits."""

import io
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import IO, Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from corrigenda.core.errors import CorrigendaError
from corrigenda.export.office import Filling, splice, xml_text
from corrigenda.export.report import Report
from corrigenda.export.words import NOTICE

MOST_ROWS, MOST_COLUMNS, MOST_UNITS = 1_048_576, 16_384, 32_767
CELL_LIMIT = 16_000
"""So many characters always fit a cell, though each may take two of its UTF-16 units."""
CUT = "… [Too long for a cell. The JSON export has the rest.]"
TALLEST_ROW = 409
PAGE_WIDTH = 280
"""In characters. A wider sheet is printed on several pages, or nobody could read it."""
# The prefix keeps text from becoming a formula even when someone edits its cell.
CELL = {
    "valign": "top", "align": "left", "text_wrap": True, "quote_prefix": True,
    "border": 1, "border_color": "#DDDAD2",
}  # fmt: skip
LOOKS: dict[str, dict[str, object]] = {
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1B2A41"},
    "Needs review": {"bg_color": "#FCF1D4"},
    "Blocked": {"bg_color": "#FADFDB"},
    "Confirmed": {"bg_color": "#DEEFE4"},
}
_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


class Figure(NamedTuple):
    """A date or a number, which a spreadsheet can sort and add up."""

    value: date | Decimal
    format: str


Value = str | float | Figure | None


@dataclass
class _Sheet:
    xml: IO[bytes]
    rows: int = 0


class Book(ExitStack):
    """Leaving it closes the files that hold its rows."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self._report, self._frame = report, io.BytesIO()
        self._book = Workbook(self._frame, {"in_memory": True, "use_zip64": True})
        self._tables: list[Table] = []
        self.style = cache(self._style)

    def _style(self, look: str, numbers: str) -> int:
        typed = {"num_format": numbers, "quote_prefix": False} if numbers else {}
        return int(self._book.add_format(CELL | LOOKS.get(look, {}) | typed)._get_xf_index())

    def table(self, name: str, columns: Sequence[tuple[str, int]], *, filters: bool) -> "Table":
        """`columns` are headings with their widths."""
        if len(columns) > MOST_COLUMNS:
            raise CorrigendaError(
                f"This playbook needs {len(columns):,} columns, and Excel holds {MOST_COLUMNS:,}."
                " Export a CSV table, which has a row for each answer."
            )
        self._tables.append(table := Table(self, name, columns, filters))
        return table

    def new_sheet(self) -> _Sheet:
        return _Sheet(self.enter_context(self._report.scratch()))

    def write(self, file: IO[bytes]) -> None:
        fillings: dict[str, Filling] = {}
        for table in self._tables:
            for name, sheet in zip(table.names, table.sheets, strict=True):
                self._set_up(self._book.add_worksheet(name), table, sheet.rows)
                part = f"xl/worksheets/sheet{len(fillings) + 1}.xml"
                fillings[part] = Filling((b"<sheetData>", b"</sheetData>"), sheet.xml)
        self._book.set_properties({"title": "Contract review", "comments": NOTICE})
        self._book.close()
        splice(self._frame.getvalue(), fillings, file, self._report.carry_on)

    def _set_up(self, sheet: Any, table: "Table", rows: int) -> None:
        corner = rows - 1, len(table.widths) - 1
        for position, width in enumerate(table.widths):
            sheet.set_column(position, position, width)
        # These two are replaced by the real rows, but give the sheet its size.
        sheet.write_number(0, 0, 0)
        sheet.write_number(*corner, 0)
        if table.filters:
            sheet.autofilter(0, 0, *corner)
        sheet.freeze_panes(1, 1)
        sheet.set_landscape()
        sheet.fit_to_pages(sum(table.widths) // PAGE_WIDTH + 1, 0)
        sheet.repeat_columns(0)
        sheet.repeat_rows(0)
        sheet.set_footer(f"&L&8{NOTICE}&R&8&P")


class Table:
    """Rows under headings. When a sheet is full, they go on in "Name 2"."""

    def __init__(
        self, book: Book, name: str, columns: Sequence[tuple[str, int]], filters: bool
    ) -> None:
        self._book, self._name, self.filters = book, name, filters
        self._headings, self.widths = [c[0] for c in columns], [c[1] for c in columns]
        self._letters = [xl_col_to_name(position) for position in range(len(columns))]
        self.sheets: list[_Sheet] = []
        self._begin_sheet()

    @property
    def names(self) -> list[str]:
        return [self._name, *(f"{self._name} {n + 1}" for n in range(1, len(self.sheets)))]

    def _begin_sheet(self) -> None:
        self.sheets.append(self._book.new_sheet())
        self.add(self._headings, ["heading"] * len(self._headings))

    def add(self, values: Sequence[Value], looks: Sequence[str] = ()) -> None:
        if self.sheets[-1].rows == MOST_ROWS:
            self._begin_sheet()
        sheet, style, cells, lines = self.sheets[-1], self._book.style, [], 1
        sheet.rows += 1
        for column, value in enumerate(values):
            look, numbers = looks[column] if column < len(looks) else "", ""
            if isinstance(value, Figure):
                numbers, value = value.format, _number(value.value)
            if not isinstance(value, str):
                content = "/>" if value is None else f"><v>{value:.16G}</v></c>"
            elif value:
                content = f' t="inlineStr"><is><t xml:space="preserve">{_text(value)}</t></is></c>'
                lines = max(lines, _lines(value, self.widths[column]))
            else:
                content = "/>"
            place = f"{self._letters[column]}{sheet.rows}"
            cells.append(f'<c r="{place}" s="{style(look, numbers)}"{content}')
        # Excel fits a row to wrapped text on opening, but LibreOffice and previews do not.
        height = min(15 * lines + 2, TALLEST_ROW)
        row = f'<row r="{sheet.rows}" ht="{height}" customHeight="1">{"".join(cells)}</row>'
        sheet.xml.write(row.encode())


def _number(value: date | Decimal) -> float | str:
    """Excel counts days, and is wrong about those before March 1900, which stay text."""
    if isinstance(value, Decimal):
        return float(value)
    moment = datetime(*value.timetuple()[:6])
    return (moment - _DAY_ZERO) / timedelta(days=1) if moment >= _FIRST_DAY else value.isoformat()


def _text(text: str) -> str:
    if len(text) > CELL_LIMIT and len(text.encode("utf-16-le", "replace")) > 2 * MOST_UNITS:
        text = text[:CELL_LIMIT] + CUT
    return xml_text(_LIKE_AN_ESCAPE.sub("_x005F_", text) if "_x" in text else text)


def _lines(text: str, width: int) -> int:
    if "\n" not in text:
        return len(text) // (width - 3) + 1
    return sum(_lines(line, width) for line in text.split("\n"))
