"""A playbook as a spreadsheet that reads back the same. Every cell is text, never a formula."""

import csv
import io

from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook_sheets.cells import FORMULA
from corrigenda.core.playbook_sheets.headings import HEADINGS, Meaning
from corrigenda.core.playbook_sheets.positions import read_position
from corrigenda.core.playbook_sheets.sheets import NAMED
from corrigenda.core.question import Playbook, Question

LONGEST_CELL = 32_767
_WIDE = {"statement", "wording", "comment", "fallback", "opposite", "yes", "no", "not_mentioned"}


def as_csv(playbook: Playbook) -> bytes:
    """With a byte order mark, without which Excel misreads UTF-8."""
    rows = ([f"'{c}" if FORMULA.match(c) else c for c in row] for row in _table(playbook)[1])
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode("utf-8-sig")


def as_xlsx(playbook: Playbook) -> bytes:
    from xlsxwriter import Workbook

    meanings, rows = _table(playbook)
    if any(len(cell) > LONGEST_CELL for row in rows for cell in row):
        raise PlaybookError("A question has more text than Excel can hold. Export it as TOML.")
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Playbook")
        # As text, what she types later is not turned into a date or a formula either.
        plain = {"num_format": "@", "text_wrap": True, "valign": "top"}
        title = book.add_format({"bold": True, "font_size": 14})
        heading = book.add_format(plain | {"bold": True, "bg_color": "#E9EFF8", "bottom": 1})
        # Excel shows a long cell of the text format as a row of # signs.
        short, long = book.add_format(plain), book.add_format(plain | {"num_format": 0})
        for column, meaning in enumerate(meanings):
            width = 48 if meaning in _WIDE else {"number": 5, "title": 26}.get(meaning, 16)
            sheet.set_column(column, column, width, long if meaning in _WIDE else short)
        for number, row in enumerate(rows):
            for column, text in enumerate(row):
                if text:
                    # The library would write "<r>…</r>" as XML. The space is trimmed when read.
                    text += " " * text.endswith("</r>")
                    sheet.write_string(number, column, text, {0: title, 1: heading}.get(number))
        sheet.freeze_panes(2, 2)
    return file.getvalue()


def _table(playbook: Playbook) -> tuple[list[Meaning], list[list[str]]]:
    """Each column's meaning, and the rows: the name, the headings and the questions."""
    fallbacks = max((2, *(len(question.fallbacks) for question in playbook.questions)))
    columns = [
        (meaning, n)
        for meaning in HEADINGS
        for n in range({"nothing": 0, "fallback": fallbacks}.get(meaning, 1))
    ]
    headings = [f"{HEADINGS[m]} {n + 1}" if m == "fallback" else HEADINGS[m] for m, n in columns]
    rows = [[f"{NAMED}{playbook.name}"], headings]
    for question in playbook.questions:
        cells, spare = _cells(question), dict(enumerate(question.fallbacks))
        rows.append([spare.get(n, "") if m == "fallback" else cells.get(m, "") for m, n in columns])
    return [meaning for meaning, _ in columns], [[cell.strip() for cell in row] for row in rows]


def _cells(question: Question) -> dict[Meaning, str]:
    return {
        "number": str(question.number),
        "title": question.title,
        "statement": question.statement,
        "kind": question.kind.replace("_", " or ").capitalize(),
        "choices": _lines(question.choices),
        "severity": question.severity.capitalize(),
        "wording": question.replacement,
        "comment": question.comment,
        "opposite": question.opposite,
        "yes": question.yes,
        "no": question.no,
        "not_mentioned": question.not_mentioned,
        "id": question.id,
        **_rule(question),
    }


def _rule(question: Question) -> dict[Meaning, str]:
    """Answers that would not read back as a position go where cells are taken word for word."""
    accept, rule = question.accept, question.rule
    if not rule or question.prefer:
        return {"preferred": question.prefer or ""}
    listed = _lines(accept) if isinstance(accept, tuple) else ""
    if read_position(listed, question.kind, question.choices) == accept:
        return {"acceptable": listed}
    return {
        "acceptable": "not mentioned" * rule.silent,
        "at_least": rule.at_least or "",
        "at_most": rule.at_most or "",
        "one_of": _lines(rule.one_of),
        "none_of": _lines(rule.none_of),
    }


def _lines(items: tuple[str, ...]) -> str:
    return "\n".join(" ".join(item.split()) for item in items)
