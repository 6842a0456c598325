"""A sheet's cells as the text that a person sees in them, and a CSV file as one such sheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from corrigenda.core.decoding import decode
from corrigenda.core.errors import PlaybookError
from corrigenda.core.typed import storable

MAX_BYTES = 20 * 2**20
MAX_CELLS = 50_000
MAX_CHARACTERS = 2_000_000
TOO_LARGE = "{} is far larger than a playbook. Copy the playbook's rows into a new file."
FORMULA = re.compile(r"'*[=+\-@]")
"""How a cell of a CSV file begins if it needs an apostrophe before it, to stay text."""

Place = tuple[int, int]
"""A row and a column, each counted from 1."""


@dataclass
class Sheet:
    file: str
    name: str = ""
    cells: dict[Place, str] = field(default_factory=dict)
    """None is blank. A cell that is merged downwards is repeated in each of its rows."""
    repeated: set[Place] = field(default_factory=set)
    spans: dict[Place, int] = field(default_factory=dict)
    """How many columns a cell covers, where it is merged across several."""
    unread: list[tuple[Place, str]] = field(default_factory=list)
    """What a cell holds besides its text."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden: bool = False
    warning: str = ""
    _characters: int = 0

    def put(self, place: Place, text: str) -> None:
        """Counted as it comes, since a small workbook can show one long text in every cell."""
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS or len(self.cells) >= MAX_CELLS:
            raise PlaybookError(TOO_LARGE.format(self.file))
        text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", storable(text)))
        if text := re.sub("[\u200b\ufeff]", "", text.replace("\xa0", " ")).strip():
            self.cells[place] = text

    def rows(self) -> dict[int, dict[int, str]]:
        """The rows that hold anything, in order."""
        rows: dict[int, dict[int, str]] = {}
        for (row, column), text in sorted(self.cells.items()):
            rows.setdefault(row, {})[column] = text
        return rows


def letter(column: int) -> str:
    rest, last = divmod(column - 1, 26)
    return (letter(rest) if rest else "") + chr(ord("A") + last)


def read_csv(data: bytes, name: str, sense: Callable[[Sheet], int]) -> Sheet:
    """The delimiter is the one under which the headings make most `sense`.

    Counting would not tell, since clauses are full of commas and semicolons.
    """
    if (decoded := decode(data)) is None:
        raise PlaybookError(f"{name} is not a spreadsheet. Save it as .xlsx, or as CSV in UTF-8.")
    if len(text := decoded.text) > MAX_CHARACTERS:
        raise PlaybookError(TOO_LARGE.format(name))
    stated = re.match(r'"?sep=(.)"?\n', text)
    text = text[stated.end() :] if stated else text
    tried = {each: _split(text[:20_000], each, name, strict=False) for each in ",;\t|"}
    likely = max(tried, key=lambda each: (sense(tried[each]), text.split("\n")[0].count(each)))
    sheet = _split(text, stated[1] if stated else likely, name, strict=True)
    sheet.warning = decoded.warning or ""
    return sheet


def _split(text: str, delimiter: str, name: str, *, strict: bool) -> Sheet:
    sheet, number = Sheet(name), 0
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for number, row in enumerate(rows, 1):
            for column, cell in ((n, cell) for n, cell in enumerate(row, 1) if cell):
                guarded = cell.startswith("'") and FORMULA.match(cell)
                sheet.put((number, column), cell[1:] if guarded else cell)
    except (csv.Error, ValueError) as error:
        raise PlaybookError(
            f"{name} has a stray quotation mark in row {number + 1}, so its cells cannot be told"
            " apart. Mend it, or save the file as .xlsx."
        ) from error
    return sheet
