"""What a column can mean, and finding a sheet's headings in a lawyer's own words."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from corrigenda.core.playbook_sheets.cells import Sheet
from corrigenda.core.question import NUMBERED

Meaning = Literal[
    "nothing", "number", "title", "statement", "kind", "choices", "preferred", "acceptable",
    "at_least", "at_most", "one_of", "none_of", "severity", "wording", "comment", "fallback",
    "opposite", "yes", "no", "not_mentioned", "id",
]  # fmt: skip
HEADINGS: dict[Meaning, str] = {
    "nothing": "Not read",
    "number": "No.",
    "title": "Title",
    "statement": "Question",
    "kind": "Kind of answer",
    "choices": "Choices",
    "preferred": "Preferred answer",
    "acceptable": "Acceptable answers",
    "at_least": "At least",
    "at_most": "At most",
    "one_of": "One of",
    "none_of": "None of",
    "severity": "Negotiate or escalate",
    "wording": "Our wording",
    "comment": "Comment for the other side",
    "fallback": "Fallback",
    "opposite": "What “no” affirms",
    "yes": "When to say “yes”",
    "no": "When to say “no”",
    "not_mentioned": "When to say “not mentioned”",
    "id": "Corrigenda id",
}
"""Each meaning as an export heads it, in the export's order."""
_TEXT = r"(?:wording|language|text|drafting|clause|provision)"
_WHOLE: tuple[tuple[str, Meaning], ...] = (
    (r"(?:(?:item|issue|question|q|s|sr|row) )?(?:no|nr|number|#)|ref(?:erence)?", "number"),
    (r"(?:question )?id|key", "id"),
    (r"(?:answer|value) (?:type|kind)|(?:type|kind)(?: of answer)?", "kind"),
    (r"(?:answer )?(?:choices|options)", "choices"),
    (r"(?:max|maximum)", "at_most"),
    (r"(?:min|minimum)", "at_least"),
    (r"opposite", "opposite"),
    (r"(?:our |firm )?(?:standard|policy|requirement)|prefer|(?:expected )?answer", "preferred"),
    (r"name|heading|item|point|term|provision|area|category|check ?list", "title"),
)
_WITHIN: tuple[tuple[str, Meaning], ...] = (
    # What is internal must never be taken for words that go to the other side.
    (r"fall ?backs?|fb ?\d|back ?up|(?:alternat\w+|compromise)", "fallback"),
    (r"internal|private|privileged|notes?|rationale|guidance|why|their|owner|date", "nothing"),
    (r"(?:not|never|non) accept\w*|unacceptable|walk ?away|red ?lines?|deal ?breakers?", "nothing"),
    (r"(?:clause|section) (?:no|number|ref\w*)", "nothing"),
    (r"comments?|(?:explanation|response|message) (?:for|to)", "comment"),
    (r"escalat\w+|severity|priority|risk (?:level|rating)|importance|approv(?:al|er)", "severity"),
    (rf"accept\w+ {_TEXT}", "fallback"),
    (
        rf"(?:our|standard|model|preferred|proposed|suggested|template|house) {_TEXT}|wording",
        "wording",
    ),
    (r"accept(?:able|ed|s)?|tolerated?", "acceptable"),
    (r"prefer(?:red|ence)|positions?|ideal", "preferred"),
    (r"questions?|statements?|check|test|look for", "statement"),
    (r"issues?|topics?|clauses?|titles?|subjects?", "title"),
)
SEARCHED_ROWS = 30


class Headings(NamedTuple):
    row: int
    """0 where the sheet has none."""
    words: dict[int, str]
    sense: int
    """How much of the row was recognised."""


def _folded(words: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", words.casefold()))


_OURS = {_folded(heading): meaning for meaning, heading in HEADINGS.items()}


def meaning_of(heading: str) -> Meaning:
    if (words := _folded(heading)) in _OURS:
        return _OURS[words]
    if len(_folded(re.sub(r"\(.*?\)", "", heading)).split()) > 6:
        return "nothing"
    whole = (meaning for pattern, meaning in _WHOLE if re.fullmatch(pattern, words))
    within = (meaning for pattern, meaning in _WITHIN if re.search(rf"\b(?:{pattern})\b", words))
    return next(whole, None) or next(within, "nothing")


def find_headings(sheet: Sheet, row: int | None = None) -> Headings:
    """Those in `row`, or else in the row near the top that names the most kinds of column."""
    rows = sheet.rows()
    if row is not None:
        return _headings(sheet, rows, row)
    found = [_headings(sheet, rows, number) for number in list(rows)[:SEARCHED_ROWS]]
    widest = max((len(each.words) for each in found), default=0)
    # A title above a table is no heading, though it may well say "issues" or "clauses".
    found = [each for each in found if len(each.words) > 1 or widest == 1]
    best = max(found, key=lambda each: each.sense, default=Headings(0, {}, 0))
    lower = _headings(sheet, rows, best.row + 1)
    if lower.sense and any((lower.row, column) in sheet.repeated for column in best.words):
        return lower
    return best if best.sense or widest > 1 else Headings(0, {}, 0)


def _headings(sheet: Sheet, rows: Mapping[int, dict[int, str]], row: int) -> Headings:
    words = dict(rows.get(row, {}))
    # In headings of two storeys, "Fallback" may stand across "1" and "2".
    if any((row, column) in sheet.repeated for column in words):
        for column, upper in rows.get(row - 1, {}).items():
            for each in range(column, column + sheet.spans.get((row - 1, column), 1)):
                if (row, each) not in sheet.repeated:
                    words[each] = f"{upper} {words.get(each, '')}".strip()
    # A row below the headings may say "Term", "No" and "Escalate" too, but it has sentences.
    short = [text for text in words.values() if not re.search(r"\s(?:.*\?|.*\s.*\.)$", text[-200:])]
    meanings = set(map(meaning_of, short)) - {"nothing"}
    asks = not meanings.isdisjoint(("title", "statement"))
    return Headings(row, words, max(0, len(meanings) - len(words) + len(short)) * asks)


def meanings_of(
    headings: Headings, columns: Mapping[int, Sequence[str]], said: Mapping[int, Meaning]
) -> dict[int, Meaning]:
    """As a person `said`; else by the heading, and where that leaves a doubt, by the cells."""
    meanings = {column: meaning_of(headings.words.get(column, "")) for column in columns}
    exported = HEADINGS.values()
    for column, cells in columns.items():
        counts = cells and all(NUMBERED.fullmatch(c) or not re.search(r"\w\w\w", c) for c in cells)
        doubtful = meanings[column] in ("id", "title") and headings.words[column] not in exported
        if counts and doubtful and any(map(_has_digit, cells)):
            meanings[column] = "number"

    # "Topic", "Issue" and "Clause" may stand side by side. The one that varies most names the row.
    titles = [column for column, meaning in meanings.items() if meaning == "title"]
    titles.sort(key=lambda c: (_is_prose(columns[c]), -len(set(columns[c]))))
    if "statement" not in meanings.values():
        asking = [c for c in titles if _mostly([cell.endswith("?") for cell in columns[c]])]
        for column in asking[:1] or [c for c in columns if len(columns) == 1 and not titles]:
            meanings[column] = "statement"
    meanings |= said
    taken: set[Meaning] = set()
    for column in dict.fromkeys((*said, *titles, *meanings)):
        if meanings[column] in taken:
            meanings[column] = "nothing"
        taken |= {meanings[column]} - {"fallback"}
    return meanings


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_prose(cells: Sequence[str]) -> bool:
    return _mostly([len(cell.split()) > 8 for cell in cells])


def _mostly(facts: Sequence[bool]) -> bool:
    return 2 * sum(facts) > len(facts)
