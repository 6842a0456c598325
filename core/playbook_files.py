"""A playbook as a file to import or export, in any of its formats."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Literal

from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook import SPREADSHEETS, dump_playbook, parse_playbook
from corrigenda.core.playbook_sheets.cells import MAX_CHARACTERS, TOO_LARGE
from corrigenda.core.playbook_sheets.reading import Reading
from corrigenda.core.playbook_sheets.sheets import Layout, read_sheets
from corrigenda.core.playbook_sheets.writing import as_csv, as_xlsx
from corrigenda.core.question import Playbook
from corrigenda.core.typed import decode_typed

Format = Literal["xlsx", "csv", "toml"]
MEDIA_TYPES: dict[Format, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "toml": "application/toml",
}


def read_playbook(data: bytes, name: str, layouts: Mapping[str, Layout] = {}) -> Reading:
    """The playbook in a file of that `name`, and what was understood from each row and column.

    `layouts` correct the guesses, by the sheet's name; the one named "" goes for any other sheet.
    """
    if (suffix := PurePath(name).suffix.casefold()) in SPREADSHEETS:
        return read_sheets(data, name, layouts)
    if suffix != ".toml":
        raise PlaybookError(
            f"{name} is not a spreadsheet. Copy its table into Excel, and save it as .xlsx or .csv."
        )
    if len(data) > MAX_CHARACTERS:
        raise PlaybookError(TOO_LARGE.format(name))
    return Reading(file=name, playbook=parse_playbook(decode_typed(data, name=name), origin=name))


def export_playbook(playbook: Playbook, format: Format) -> bytes:
    if format not in MEDIA_TYPES:
        raise PlaybookError("A playbook can be exported as .xlsx, .csv or .toml.")
    if format == "toml":
        return dump_playbook(playbook).encode()
    return as_xlsx(playbook) if format == "xlsx" else as_csv(playbook)
