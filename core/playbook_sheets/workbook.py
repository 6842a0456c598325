"""An Excel workbook's sheets, read within limits."""

import io
import re
import warnings
from collections import Counter
from contextlib import suppress
from datetime import date
from decimal import Decimal
from math import prod
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.worksheet.cell_range import CellRange

from corrigenda.core.documents.archive import Archive
from corrigenda.core.documents.limits import Unreadable
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook_sheets.cells import MAX_BYTES, TOO_LARGE, Place, Sheet

MAX_ELEMENTS = 400_000
MAX_SHEETS = 50
DAMAGED = "is damaged, or is not an Excel workbook. Save it again as .xlsx."
_SHOWN = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|\\(.)|([$£€¥% ])|([0#?]+)')
"""In a number format: words, a currency, what shows nothing, single signs, and the figures."""


def read_workbook(data: bytes, name: str) -> list[Sheet]:
    try:
        has_formulas = _measure(data, name)
        with warnings.catch_warnings(action="ignore"):  # They are about what a save would lose.
            book = load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
            typed = load_workbook(io.BytesIO(data), keep_links=False) if has_formulas else book
        return [_sheet(each, typed[each.title], name) for each in book.worksheets]
    except Unreadable as error:
        raise PlaybookError(f"{name} {error}") from error
    except PlaybookError:
        raise
    except Exception as error:  # The library has no error of its own for a damaged file.
        raise PlaybookError(f"{name} {DAMAGED}") from error


def _measure(data: bytes, name: str) -> bool:
    """Refuses what the library would unpack without end. Returns whether a cell has a formula."""
    archive, too_large = Archive(data, damaged=DAMAGED), PlaybookError(TOO_LARGE.format(name))
    if sum(member.file_size for member in archive.members) > MAX_BYTES:
        raise too_large
    tags: Counter[str] = Counter()
    sizes = [_elements(archive.read(member), tags) for member in archive.members]
    # Every sheet could name the same part, which would then be read once for each.
    if sum(sizes) > MAX_ELEMENTS or tags["sheet"] > MAX_SHEETS:
        raise too_large
    if tags["sheet"] * max(sizes, default=0) > 5 * MAX_ELEMENTS:
        raise too_large
    return tags["f"] > 0


def _elements(part: bytes, tags: Counter[str]) -> int:
    """How many objects the library would make of a part, counted no further than the limit."""
    if b"<!ENTITY" in part.replace(b"\0", b""):  # No editor writes one.
        raise Unreadable(DAMAGED)
    count = 0
    # A picture is no XML. Any other fault stops the library too, which has the same parser.
    with suppress(ParseError):
        for _, element in iterparse(io.BytesIO(part), ("start",)):
            tag, count = element.tag.rpartition("}")[2], count + 1
            tags[tag if tag in ("sheet", "f") else "other"] += 1
            if tag in ("mergeCell", "hyperlink", "comment") and (covered := element.get("ref")):
                count += prod(CellRange(covered).size.values())
            if count > MAX_ELEMENTS or tags.total() > MAX_ELEMENTS:
                return MAX_ELEMENTS + 1
    return count


def _sheet(page: Any, typed: Any, name: str) -> Sheet:
    sheet = Sheet(name, page.title, hidden=page.sheet_state != "visible")
    sheet.hidden_rows = {number for number, row in page.row_dimensions.items() if row.hidden}
    # The public ways through a sheet visit every blank up to the last cell that has a colour.
    for place, cell in page._cells.items():
        if cell.comment:
            sheet.unread.append((place, "A note is attached to it, which was not read."))
        if cell.data_type == "e":
            sheet.unread.append((place, f"It shows the error {cell.value}, and was left out."))
        elif cell.value is not None:
            sheet.put(place, _unstruck(sheet, place, cell))
        elif cell.data_type == "n" and typed.cell(*place).data_type == "f":
            sheet.unread.append((place, "Its formula has no saved result, so it was left out."))
    for merged in page.merged_cells.ranges:
        if text := sheet.cells.get((merged.min_row, merged.min_col)):
            sheet.spans[merged.min_row, merged.min_col] = merged.size["columns"]
            for row in range(merged.min_row + 1, merged.max_row + 1):
                sheet.put((row, merged.min_col), text)
                sheet.repeated.add((row, merged.min_col))
    return sheet


def _unstruck(sheet: Sheet, place: Place, cell: Any) -> str:
    """Lawyers strike out what no longer holds."""
    kept, struck = "", ""
    for run in cell.value if isinstance(cell.value, CellRichText) else [_shown(cell)]:
        font = run.font if isinstance(run, TextBlock) else cell.font
        kept, struck = (kept, struck + str(run)) if font.strike else (kept + str(run), struck)
    if struck.strip():
        sheet.unread.append((place, f"“{struck.strip()[:80]}” is struck out, and was left out."))
    return re.sub(r"_x(00[01][0-9A-F])_", lambda escape: chr(int(escape[1], 16)), kept)


def _shown(cell: Any) -> str:
    """A number keeps the unit that its format shows: 0.05 may be 5%, and 3 may be 3 years."""
    value = cell.value
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, date):
        return f"{value.day} {value:%B %Y}"
    if not isinstance(value, int | float):
        return str(value)
    form = cell.number_format[:255].split(";")[0].replace("General", "0")
    parts = _SHOWN.findall(form)
    figure = Decimal(f"{value:.15g}") * (100 if any(part[3] == "%" for part in parts) else 1)
    at = next((n for n, part in enumerate(parts) if part[4]), 0)
    before, after = ("".join("".join(p[:4]) for p in side) for side in (parts[:at], parts[at:]))
    return f"{before}{figure.normalize():f}{after}"
