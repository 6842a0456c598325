"""CSV: one row for each answer, each complete in itself, for pivot tables and databases."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from typing import IO

from corrigenda.core.redline.edit import printable
from corrigenda.export.report import Entry, Finding, Report, findings
from corrigenda.export.words import NOT_REVIEWED, NOTICE, place, support_models

COLUMNS = (
    "file", "contract", "question", "id", "title", "answer", "status", "outdated", "departs",
    "confidence", "quotes", "places", "reasons", "warnings", "workflow", "reader", "support_model",
    "notice", "kind", "value", "currency", "working", "position", "verdict",
    "folder", "added", "reviewed", "selection",
)  # fmt: skip
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
Field = str | float | Decimal


def write_csv(report: Report, file: IO[bytes]) -> None:
    # Without a byte order mark, Excel reads the file in the local code page.
    file.write(codecs.BOM_UTF8 + _lines([COLUMNS]))
    for entry in report.entries:
        file.write(_lines(_rows(report, entry)))


def _lines(rows: Iterable[Iterable[Field]]) -> bytes:
    text, inert = io.StringIO(), cache(_inert)  # Most of a contract's fields recur in each row.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [inert(field) if isinstance(field, str) else field for field in row] for row in rows
    )
    return text.getvalue().encode()


def _rows(report: Report, entry: Entry) -> Iterator[tuple[Field, ...]]:
    """A contract with no review has the rows of one whose questions are all unanswered."""
    review, added = entry.as_review(), f"{entry.added:%Y-%m-%dT%H:%M:%SZ}"
    unanswered = "" if entry.review else NOT_REVIEWED
    for finding in findings(report.playbook, review):
        question, answer = finding.question, finding.answer
        quotes = answer.quotes if answer else ()
        yield (
            entry.name,
            entry.id,
            question.number,
            question.id,
            question.title,
            (answer.answer or "") if answer else "",
            answer.status if answer else "",
            "yes" if finding.outdated else "no",
            "yes" if finding.departs else "no",
            answer.confidence if answer else "",
            "\n\n".join(quote.text for quote in quotes),
            "; ".join(filter(None, map(place, quotes))),
            " ".join(answer.reasons) if answer else unanswered,
            " ".join(review.warnings),
            review.workflow,
            (answer and answer.reader) or review.reader,
            (answer and answer.scores.support_model) or support_models(review),
            NOTICE,
            question.kind,
            _value(finding),
            finding.currency,
            answer.working if answer else "",
            finding.position,
            review.verdict or "",
            entry.folder,
            added,
            "yes" if entry.review else "no",
            report.selection,
        )


def _value(finding: Finding) -> str | Decimal:
    """Dates and durations in ISO 8601, and amounts as numbers."""
    value = finding.answer and finding.answer.value
    if isinstance(typed := finding.typed, Decimal):
        return typed
    return value if isinstance(value, str) else finding.words if value else ""


def _inert(value: str) -> str:
    """CSV has no types, so an apostrophe is all that keeps text from running as a formula."""
    text = printable(value)
    return f"'{text}" if _FORMULA.match(text) else text
