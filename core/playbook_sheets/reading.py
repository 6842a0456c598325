"""What was understood from a playbook's file, to be shown before anything is saved."""

import logging

from corrigenda.core.base import Record
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook_sheets.headings import Meaning
from corrigenda.core.question import Playbook


class Remark(Record):
    place: str
    """A cell such as "D7", or empty for the whole row."""
    words: str
    lost: bool = True
    """Whether something that the sheet says is not in the playbook."""


class Column(Record):
    letter: str
    heading: str
    meaning: Meaning
    sample: str
    """Its first cell. Empty if it has none."""


class Row(Record):
    number: int
    text: str
    """Its first words."""
    question: int | None = None
    """The number of the question that was made from it."""
    remarks: tuple[Remark, ...] = ()


class SheetReading(Record):
    name: str
    """Empty for a CSV file."""
    read: bool
    heading_row: int
    columns: tuple[Column, ...]
    rows: tuple[Row, ...] = ()


class Reading(Record):
    file: str
    playbook: Playbook
    sheets: tuple[SheetReading, ...] = ()
    unnamed: tuple[str, ...] = ()
    """The ids that were made up, because the file gave none."""
    warnings: tuple[str, ...] = ()

    @property
    def lost(self) -> tuple[str, ...]:
        """A line for each sheet, column, row or cell that is not in the playbook."""
        lines = []
        for sheet in self.sheets:
            at = f"{sheet.name}: " if len(self.sheets) > 1 else ""
            if not sheet.read:
                lines.append(f"The sheet “{sheet.name}” was not read.")
                continue
            lines += [
                f"{at}Column {column.letter} (“{column.heading or column.sample}”) was not read."
                for column in sheet.columns
                if column.meaning == "nothing" and column.sample
            ]
            lines += [
                f"{at}{f'Cell {each.place}' if each.place else f'Row {row.number}'}: {each.words}"
                for row in sheet.rows
                for each in row.remarks
                if each.lost
            ]
        return tuple(lines)

    def warned(self) -> Playbook:
        """The playbook, for a caller that shows no more of the reading than its losses."""
        self.require_questions()
        for line in (*self.warnings, *self.lost):
            logging.getLogger("corrigenda").warning("%s: %s", self.file, line)
        return self.playbook

    def require_questions(self) -> None:
        """An export of an empty playbook has none, and loses nothing."""
        if self.lost and not self.playbook.questions:
            raise PlaybookError(
                f"No question was found in {self.file}. It needs a column headed “Question”,"
                f" “Issue” or “Topic”. {self.lost[0]}"
            )
