"""A playbook as a lawyer might keep it."""

import csv
import io

from openpyxl import Workbook

CAP = "Confidentiality ends three years after the date of this Agreement."
FIVE = "Confidentiality ends five years after the date of this Agreement."
HEADINGS = ["#", "Issue", "Question", "Our position", "Standard wording", "Fallback 1", "Escalate?"]
ROWS = [
    [1, "Term", "How long does confidentiality last?", "Max. 3 years", CAP, FIVE, "No"],
    [2, "Law", "Which law governs?", "Delaware, New York or England", None, "n/a", None],
    [
        3,
        "Café rights",
        "May the Recipient compete, or solicit staff?",
        "No; silent",
        None,
        None,
        "Y",
    ],
]


def workbook(rows, edit=lambda sheet: None, **more):
    """The rows on a sheet named Issues, which `edit` may change, and a sheet for each of `more`."""
    book = Workbook()
    book.remove(book.active)
    for name, content in {"Issues": rows, **more}.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    edit(book["Issues"])
    book.save(file := io.BytesIO())
    return file.getvalue()


def delimited(rows, delimiter=",", encoding="utf-8"):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue().encode(encoding)
