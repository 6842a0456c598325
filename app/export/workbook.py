"""Excel: the grid, a sheet of quotes, and a sheet that explains both."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from xlsxwriter import Workbook

from corrigenda.core.answers import Quote, Review
from corrigenda.export.report import Finding, Report, findings
from corrigenda.export.words import MEANINGS, NOTICE, printable, short_name, support_models

CELL_LIMIT = 16_000
"""Excel holds 32,767 UTF-16 units in a cell, and a character may take two."""
TALLEST_ROW = 409
FILLS = {"Needs review": "#FCF1D4", "Blocked": "#FADFDB", "Confirmed": "#DEEFE4"}
QUOTE_COLUMNS = {
    "Contract": 30, "No.": 6, "Question": 28, "Answer": 17, "Status": 20, "Evidence": 19,
    "Text": 90, "Clause": 9, "Page": 7, "Reasons": 48,
}  # fmt: skip
Value = str | float | None


def write_workbook(report: Report) -> bytes:
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"title": "Contract review", "comments": NOTICE})
        _grid(book, report)
        quotes = _Sheet(book, "Quotes", list(QUOTE_COLUMNS.items()))
        for review in report.reviews:
            for finding in findings(report.playbook, review):
                for row in _quote_rows(review, finding):
                    quotes.add(row)
        quotes.add_filters()
        _about(book, report)
    return data.getvalue()


class _Sheet:
    def __init__(self, book: Any, name: str, columns: Sequence[tuple[str, int]]) -> None:
        self._sheet, self._rows = book.add_worksheet(name), 0
        self._widths = [width for _, width in columns]
        # The prefix keeps text from becoming a formula even when someone edits its cell.
        cell = {"valign": "top", "align": "left", "text_wrap": True, "quote_prefix": True}
        cell |= {"border": 1, "border_color": "#DDDAD2"}
        looks: dict[str, dict[str, object]] = {s: {"bg_color": c} for s, c in FILLS.items()}
        looks["heading"] = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1B2A41"}
        self._plain = book.add_format(cell)
        self._looks = {name: book.add_format(cell | look) for name, look in looks.items()}
        for position, width in enumerate(self._widths):
            self._sheet.set_column(position, position, width)
        self._sheet.freeze_panes(1, 1)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.repeat_rows(0)
        self._sheet.set_footer(f"&L&8{NOTICE}&R&8&P")
        self.add([heading for heading, _ in columns], ["heading"] * len(columns))

    def add(self, values: Sequence[Value], looks: Sequence[str] = ()) -> None:
        for column, value in enumerate(values):
            look = self._looks.get(looks[column] if column < len(looks) else "", self._plain)
            if isinstance(value, str) and value:
                self._sheet.write_string(self._rows, column, printable(value), look)
            else:
                self._sheet.write(self._rows, column, value, look)
        # Excel fits a row to wrapped text on opening, but LibreOffice and previews do not.
        lines = max(map(_lines, values, self._widths))
        self._sheet.set_row(self._rows, min(15 * lines + 2, TALLEST_ROW))
        self._rows += 1

    def add_filters(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, len(self._widths) - 1)


def _lines(value: Value, width: int) -> int:
    return sum(len(line) // (width - 3) + 1 for line in str(value or "").split("\n"))


def _grid(book: Any, report: Report) -> None:
    questions = [(f"{q.number}. {q.title}", 18) for q in report.playbook.questions]
    after = [("Workflow", 11), ("Reader", 44), ("Support model", 36), ("Warnings", 48)]
    sheet = _Sheet(book, "Grid", [("Contract", 34), *questions, *after])
    for review in report.reviews:
        found = findings(report.playbook, review)
        cells = [f"{f.words}\n({', '.join(f.marks).lower()})" for f in found]
        ran = review.workflow, review.reader, support_models(review), " ".join(review.warnings)
        sheet.add([short_name(review.file), *cells, *ran], ["", *(f.status for f in found)])
    for name in report.unreviewed:
        sheet.add([name, *["Not reviewed"] * len(questions)])
    sheet.add_filters()


def _quote_rows(review: Review, finding: Finding) -> Iterator[list[Value]]:
    answer, question = finding.answer, finding.question
    head: list[Value] = [short_name(review.file), question.number, question.title, finding.words]
    head.append(", ".join(finding.marks))
    reasons = " ".join(answer.reasons) if answer else ""
    evidence: list[tuple[str, Quote]] = [("Quote", q) for q in answer.quotes] if answer else []
    if answer and answer.closest and not evidence:
        evidence = [("Closest passage", answer.closest)]
    for kind, quote in evidence:
        for start in range(0, len(quote.text), CELL_LIMIT):
            label, text = "Continued" if start else kind, quote.text[start : start + CELL_LIMIT]
            yield [*head, label, text, quote.section, quote.page, reasons]
    if not evidence:
        yield [*head, "None", None, None, None, reasons]


def _about(book: Any, report: Report) -> None:
    sheet = _Sheet(book, "About", [("Term", 40), ("Meaning", 110)])
    sheet.add(["Notice", NOTICE])
    sheet.add(["Exported", f"{report.at:%Y-%m-%d %H:%M} UTC"])
    sheet.add(["Playbook", report.playbook.name])
    for row in MEANINGS.items():
        sheet.add(row, [row[0]])
    for question in report.playbook.questions:
        prefer = f" The playbook prefers “{question.prefer}”." if question.prefer else ""
        sheet.add([f"{question.number}. {question.title}", question.statement + prefer])
