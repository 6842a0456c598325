"""Word: a memo for each contract, with what needs attention first and then the evidence."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import IO

from corrigenda.core.answers import Quote, Review
from corrigenda.export import wordml
from corrigenda.export.office import Filling, splice
from corrigenda.export.report import Entry, Finding, Report, findings
from corrigenda.export.wordml import KEEP_WITH_NEXT, NEW_PAGE, paragraph, run, say
from corrigenda.export.words import (
    NOT_REVIEWED,
    NOTICE,
    VERDICTS,
    folder_name,
    place,
    short_name,
    support_models,
)

ATTENTION = {
    "Departs": "Departs from the playbook",
    "Blocked": "Blocked by the checks, so withheld",
    "Needs review": "Needs a lawyer’s review",
    "Outdated": "Outdated, because the workflow has since changed",
}
COLUMNS = {"No.": 1.1, "Question": 6.6, "Answer": 3.4, "Status": 4.9}


def write_memos(report: Report, file: IO[bytes]) -> None:
    """One document, in which each memo starts a page."""
    with report.scratch() as body:
        body.writelines(piece.encode() for piece in _all_in_one(report))
        filled = {wordml.BODY: Filling(wordml.BODY_TAGS, body)}
        splice(wordml.blank(report.at), filled, file, report.carry_on)


def _all_in_one(report: Report) -> Iterator[str]:
    flow, unreviewed = "", []
    if report.selection:
        yield paragraph(run(f"This document holds {report.selection}", bold=True))
    for entry in report.entries:
        if entry.review:
            yield "".join(_memo(report, entry, entry.review, flow))
            flow = NEW_PAGE
        else:
            unreviewed.append(f"{entry.name}. {_origin(entry)}")
    if unreviewed:
        yield say("Not reviewed yet", "Heading1", flow)
        yield from (say(line, "ListBullet") for line in unreviewed)
    elif not (flow or report.selection):
        yield say("No contract has been reviewed yet.")


def zip_memos(report: Report, file: IO[bytes]) -> None:
    """A document for each contract. One with no review says so, in its name too."""
    stationery = wordml.Stationery(wordml.blank(report.at))
    stems = Counter(file_stem(name).casefold() for name in report.names)
    placed = Counter(_with_folder(name).casefold() for name in report.names)
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = report.selection.encode()
        for entry in report.entries:
            name = file_stem(entry.file)
            if stems[name.casefold()] > 1:
                name = _with_folder(entry.file)
                if placed[name.casefold()] > 1 or stems[name.casefold()]:
                    name += f" {entry.id}"
            if entry.review:
                name, body = f"{name} memo", _memo(report, entry, entry.review)
            else:
                name, body = f"{name} NOT REVIEWED", _no_memo(entry)
            archive.writestr(f"{name}.docx", stationery.document("".join(body)))


def file_stem(name: str) -> str:
    """The contract's name, fit to be part of a file's name on any system."""
    return _harmless(re.sub(r"\.[^\W\d]\w{0,7}$", "", short_name(name))) or "contract"


def _with_folder(name: str) -> str:
    folder = _harmless(folder_name(name))
    return file_stem(name) + f" ({folder})" * bool(folder)


def _harmless(words: str) -> str:
    return re.sub(r"[^\w ()&,+-]+", "_", words)[:60].strip()


def _day(at: datetime) -> str:
    return f"{at.day} {at:%B %Y}"


def _origin(entry: Entry) -> str:
    folder = f" from the folder “{entry.folder}”" * bool(entry.folder)
    return f"Added{folder} on {_day(entry.added)} at {entry.added:%H:%M} UTC; id {entry.id}."


def _no_memo(entry: Entry) -> Iterator[str]:
    yield say(f"No review of {entry.name}", "Title")
    yield say(_origin(entry), "Caption")
    yield say(f"{NOT_REVIEWED} The contract is stored, and no question has been answered on it.")


def _memo(report: Report, entry: Entry, review: Review, flow: str = "") -> Iterator[str]:
    found = findings(report.playbook, review)
    yield say(f"Review of {entry.name}", "Title", flow)
    yield say(_origin(entry), "Caption")
    yield say(
        f"{_day(report.at)}. Playbook {report.playbook.name}; workflow"
        f" {review.workflow}; reader {review.reader}; support model {support_models(review)}.",
        "Caption",
    )
    yield say(NOTICE)
    if verdict := review.verdict:
        yield paragraph(run(f"Verdict: {verdict}.", bold=True) + run(f" {VERDICTS[verdict]}"))
    if review.we_are:
        yield say(f"“We” is {' and '.join(review.we_are)}.")
    for warning in review.warnings:
        yield say(f"Warning: {warning}")
    yield from _summary(found)
    yield say("Evidence", "Heading1")
    for finding in found:
        yield from _evidence(finding)


def _summary(found: list[Finding]) -> Iterator[str]:
    yield say("Summary", "Heading1")
    marked = [(finding, finding.marks) for finding in found]
    for mark, meaning in ATTENTION.items():
        if numbers := [str(f.question.number) for f, marks in marked if mark in marks]:
            which = f"question{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
            yield say(f"{meaning}: {which}.", "ListBullet")
    confirmed = sum("Confirmed" in marks for _, marks in marked)
    yield say(f"Confirmed by a lawyer: {confirmed} of {len(found)} answers.")
    rows = [(str(f.question.number), f.question.title, f.words, ", ".join(m)) for f, m in marked]
    yield wordml.table([tuple(COLUMNS), *rows], list(COLUMNS.values()))


def _evidence(finding: Finding) -> Iterator[str]:
    question, answer = finding.question, finding.answer
    yield say(f"{question.number}. {question.title}", "Heading2")
    yield say(question.statement, "Caption", KEEP_WITH_NEXT)
    notes = [f" ({', '.join(finding.marks).lower()}).", finding.rule if finding.departs else ""]
    quotes = []
    if answer:
        notes += [answer.working, *answer.reasons]
        quotes = [_quote(quote) for quote in answer.quotes]
        if answer.closest and not quotes:
            quotes = [_quote(answer.closest, "Closest passage, which is not evidence: ")]
    line = run(finding.words, bold=True) + run(" ".join(filter(None, notes)))
    yield paragraph(line, flow=KEEP_WITH_NEXT * bool(quotes))
    yield from quotes


def _quote(quote: Quote, label: str = "") -> str:
    where = f" ({cited})" if (cited := place(quote)) else ""
    return say(f"{label}“{' '.join(quote.text.split())}”{where}", "Quote")
