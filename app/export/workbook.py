"""Excel: the grid, a sheet of quotes, and a sheet that explains both."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import IO

from corrigenda.core.answers import Quote
from corrigenda.core.question import Playbook
from corrigenda.export.reading import ShownQuote
from corrigenda.export.report import Entry, Finding, Report, findings
from corrigenda.export.sheets import CELL_LIMIT, Book, Figure, Table, Value
from corrigenda.export.words import MEANINGS, NOTICE, VERDICTS, count, support_models

QUOTE_COLUMNS = {
    "Contract": 30, "No.": 6, "Question": 28, "Answer": 17, "Status": 20, "Evidence": 19,
    "Text": 90, "Clause": 9, "Page": 7, "Reasons": 48, "Position": 12,
}  # fmt: skip
RAN_COLUMNS = {"Workflow": 11, "Reader": 44, "Support model": 36, "Warnings": 48}
ORIGIN_COLUMNS = {"Folder": 24, "Added (UTC)": 19, "Id": 21}
"""They tell contracts of one name apart, and come last so that other columns keep their places."""


def write_workbook(report: Report, file: IO[bytes]) -> None:
    with Book(report) as book:
        grid = _Grid(book, report.playbook)
        quotes = book.table("Quotes", list((QUOTE_COLUMNS | ORIGIN_COLUMNS).items()), filters=True)
        for entry in report.entries:
            found = findings(report.playbook, entry.review)
            origin: list[Value] = [entry.folder, Figure(entry.added, "d mmm yyyy hh:mm"), entry.id]
            grid.add(entry, found, origin)
            for finding in found if entry.review else ():
                for row in _quote_rows(entry, finding):
                    quotes.add([*row, *origin])
        _about(book, report, [grid.table, quotes])
        book.write(file)


class _Grid:
    """A value has a cell to itself, so that it sorts; its marks stand in the next."""

    def __init__(self, book: Book, playbook: Playbook) -> None:
        # With `prefer` alone the verdict follows the released columns, which keep their places.
        self._leads = any(question.accept for question in playbook.questions)
        self._trails = not self._leads and any(question.prefer for question in playbook.questions)
        columns = [("Contract", 34), *[("Verdict", 12)] * self._leads]
        for q in playbook.questions:
            wide = q.kind in ("text", "list", "money")
            columns.append((f"{q.number}. {q.title}", 30 if wide else 18))
            columns += [(f"{q.number}. Status", 16)] * (q.kind != "yes_no")
        self._answers = len(columns) - 1
        columns += [*RAN_COLUMNS.items(), *[("Verdict", 12)] * self._trails]
        self.table = book.table("Grid", [*columns, *ORIGIN_COLUMNS.items()], filters=True)

    def add(self, entry: Entry, found: Sequence[Finding], origin: Sequence[Value]) -> None:
        if (review := entry.review) is None:
            blank = [None] * (len(RAN_COLUMNS) + self._trails)
            self.table.add([entry.name, *["Not reviewed"] * self._answers, *blank, *origin])
            return
        verdict = (review.verdict or "").capitalize()
        cells: list[tuple[Value, str]] = [(entry.name, ""), *[(verdict, "")] * self._leads]
        for finding in found:
            marks = ", ".join(finding.marks).lower()
            if finding.question.kind == "yes_no":
                cells.append((f"{finding.words}\n({marks})", finding.status))
            else:
                cells += [(_answer(finding), finding.status), (marks, finding.status)]
        ran = review.workflow, review.reader, support_models(review), " ".join(review.warnings)
        values = [*(value for value, _ in cells), *ran, *[verdict] * self._trails, *origin]
        self.table.add(values, [look for _, look in cells])


def _answer(finding: Finding) -> Value:
    typed = finding.typed
    if isinstance(typed, Decimal):
        money = f'"{finding.currency} "#,##0{".00" * bool(typed % 1)}'
        return Figure(typed, money if finding.currency else "General")
    return Figure(typed, "d mmm yyyy") if typed else finding.words


def _quote_rows(entry: Entry, finding: Finding) -> Iterator[list[Value]]:
    answer, question = finding.answer, finding.question
    head: list[Value] = [entry.name, question.number, question.title, _answer(finding)]
    head.append(", ".join(finding.marks))
    reasons = " ".join([answer.working, *answer.reasons]).strip() if answer else ""
    evidence: list[tuple[str, Quote]] = [("Quote", q) for q in answer.quotes] if answer else []
    if answer and answer.closest and not evidence:
        evidence = [("Closest passage", answer.closest)]
    for kind, quote in evidence:
        for start in range(0, len(quote.text), CELL_LIMIT):
            label, text = "Continued" if start else kind, quote.text[start : start + CELL_LIMIT]
            yield [*head, label, text, quote.section, _pages(quote), reasons, finding.position]
    if not evidence:
        yield [*head, "None", None, None, None, reasons, finding.position]


def _pages(quote: Quote) -> Value:
    last = quote.last_page if isinstance(quote, ShownQuote) else None
    return f"{quote.page}–{last}" if last and last != quote.page else quote.page


def _about(book: Book, report: Report, tables: Sequence[Table]) -> None:
    sheet = book.table("About", [("Term", 40), ("Meaning", 110)], filters=False)
    sheet.add(["Notice", NOTICE])
    sheet.add(["Exported", f"{report.at:%Y-%m-%d %H:%M} UTC"])
    sheet.add(["Playbook", report.playbook.name])
    sheet.add(["Contracts", report.selection or f"{count(len(report.names), 'contract')}."])
    for first, *further in (table.names for table in tables):
        if further:
            sheet.add([first, f"Too long for one sheet. It goes on in {', '.join(further)}."])
    for row in MEANINGS.items():
        sheet.add(row, [row[0]])
    if any(question.rule for question in report.playbook.questions):
        for verdict, meaning in VERDICTS.items():
            sheet.add([f"Verdict: {verdict}", meaning])
    for finding in findings(report.playbook, None):
        question = finding.question
        sheet.add(
            [f"{question.number}. {question.title}", f"{question.statement} {finding.rule}".strip()]
        )
