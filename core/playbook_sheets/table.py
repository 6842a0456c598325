"""The rows of one sheet: which are questions, which go on from the one above, and which neither."""

from collections import defaultdict
from collections.abc import Mapping

from corrigenda.core.playbook_sheets.cells import Sheet, letter
from corrigenda.core.playbook_sheets.entry import Cell, Entry, excerpt
from corrigenda.core.playbook_sheets.headings import Meaning, find_headings, meanings_of
from corrigenda.core.playbook_sheets.reading import Column, Remark


class Table:
    def __init__(
        self, sheet: Sheet, heading_row: int | None, chosen: Mapping[str, Meaning]
    ) -> None:
        """`chosen` has the meanings that a person gave, by the column's letter."""
        self.sheet, self.rows, self.chosen = sheet, sheet.rows(), chosen
        self.headings = find_headings(sheet, heading_row)
        self._body = {n: row for n, row in self.rows.items() if n > self.headings.row}
        self._columns: dict[int, list[str]] = {column: [] for column in self.headings.words}
        own = {n: self._own(n) for n in self._body}
        self._wide = 2 * sum(len(row) > 1 for row in own.values()) >= len(own)
        # A lone cell in a wide table is most often a section's name, and no sample of its column.
        for row in sorted(self._body.values(), key=lambda row: len(row) == 1):
            for column, text in row.items():
                if len(row) > 1 or not self._wide or not self._columns.get(column):
                    self._columns.setdefault(column, []).append(text)
        self._columns = dict(sorted(self._columns.items()))
        said = {c: chosen[letter(c)] for c in self._columns if letter(c) in chosen}
        self.meanings = meanings_of(self.headings, self._columns, said)

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(
            Column(
                letter=letter(column),
                heading=excerpt(self.headings.words.get(column, "")),
                meaning=self.meanings[column],
                sample=excerpt(cells[0]) if cells else "",
            )
            for column, cells in self._columns.items()
        )

    @property
    def title(self) -> str:
        """The first words above the headings."""
        first = min(self.rows, default=0)
        if not first or first >= self.headings.row or self._is_upper_storey(first):
            return ""
        return next(iter(self.rows[first].values()))

    def entries(self) -> tuple[dict[int, Entry], dict[int, list[Remark]]]:
        """By row number: the questions' cells, and remarks on any row."""
        entries: dict[int, Entry] = {}
        remarks: dict[int, list[Remark]] = defaultdict(list)
        for (number, column), words in self.sheet.unread:
            remarks[number].append(Remark(place=f"{letter(column)}{number}", words=words))
        above: Entry | None = None
        for number, row in self.rows.items():
            said = remarks[number]
            if number < self.headings.row and not self._is_upper_storey(number):
                full = 2 * len(row) > max(2, len(self.headings.words))
                said.append(_remark("It stands above the headings, so is no question.", lost=full))
            elif number <= self.headings.row or not self._own(number):
                continue
            elif row == self.rows.get(self.headings.row):
                said.append(_remark("It repeats the headings.", lost=False))
            elif self._is_section(number):
                above = None
                words = f"“{self.text(number)}” was taken for a section’s name, not a question."
                said.append(_remark(words))
            elif self._asks(number):
                above = entries[number] = Entry(self._cells(number, row), said)
            elif above and (cells := self._cells(number, self._own(number))):
                said += _go_on(above, cells)
            else:
                said.append(_remark(f"“{self.text(number)}” has no title or question beside it."))
            if number in self.sheet.hidden_rows and number in entries:
                said.append(_remark("It is hidden in the sheet, but was read.", lost=False))
        return entries, remarks

    def text(self, number: int) -> str:
        return excerpt(" · ".join(self.rows.get(number, {}).values()))

    def _is_upper_storey(self, number: int) -> bool:
        merged = any((number + 1, column) in self.sheet.repeated for column in self._columns)
        return merged and number + 1 == self.headings.row

    def _own(self, number: int) -> dict[int, str]:
        """Without the cells that are merged down from above."""
        row = self.rows[number]
        return {c: text for c, text in row.items() if (number, c) not in self.sheet.repeated}

    def _cells(self, number: int, row: Mapping[int, str]) -> dict[Meaning, list[Cell]]:
        cells: dict[Meaning, list[Cell]] = {}
        for column, text in row.items():
            if (meaning := self.meanings[column]) not in ("nothing", "number"):
                heading = self.headings.words.get(column, "")
                cells.setdefault(meaning, []).append(
                    Cell(f"{letter(column)}{number}", text, heading)
                )
        return cells

    def _asks(self, number: int) -> bool:
        return not {"title", "statement"}.isdisjoint(self._cells(number, self._own(number)))

    def _is_section(self, number: int) -> bool:
        own = self._own(number)
        worded = {c: t for c, t in own.items() if self.meanings[c] != "number" or len(own) == 1}
        if len(worded) != 1:
            return False
        [(column, text)] = worded.items()
        meaning = self.meanings[column]
        if self.sheet.spans.get((number, column), 1) > 1 and self._wide:
            return not (meaning == "statement" and text.endswith("?"))
        if meaning not in ("title", "statement"):
            return column == min(self._columns)
        short = meaning == "title" or len(text.split()) < 4 or text.isupper()
        alone = len(own) == len(self.rows[number])
        return self._wide and alone and short and not text.endswith((".", "?"))


def _go_on(above: Entry, cells: Mapping[Meaning, list[Cell]]) -> list[Remark]:
    """A row with no question of its own may hold further fallbacks, and nothing else."""
    said = []
    for meaning, cell in ((key, each) for key in cells for each in cells[key]):
        if meaning == "fallback":
            above.cells.setdefault(meaning, []).append(cell)
            words = f"{cell.quoted} is a further fallback of the question above."
        else:
            words = f"{cell.quoted} has no title or question of its own, and was left out."
        said.append(Remark(place=cell.place, words=words, lost=meaning != "fallback"))
    return said


def _remark(words: str, *, lost: bool = True) -> Remark:
    return Remark(place="", words=words, lost=lost)
