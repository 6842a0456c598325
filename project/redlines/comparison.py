"""The other side's next draft: which of our points they took, and what else they changed."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from rapidfuzz.distance import Indel

from corrigenda.core.answers import Quote, Review
from corrigenda.core.base import Record
from corrigenda.core.clauses import clause_at
from corrigenda.core.contract import Contract
from corrigenda.core.spans import blank
from corrigenda.project.redlines.points import Point

Fate = Literal["taken", "met in other words", "countered", "remains"]
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[A-Z])[.;:!?][\"”’)]*(?=\s)|(?=\n\s*\n)|\Z)", re.S)
_NUMBER = re.compile(r"(?:^|(?<=\n))[ \t]*(?:\d+[A-Z]?(?:\.\d+[A-Z]?)*\.?|\(?[a-z]{1,4}\))(?=\s)")
_MARKS = str.maketrans("“”‘’–—", "\"\"''--")


class PointOutcome(Record):
    """What came of one of our points."""

    question: int
    title: str
    fate: Fate
    ours: str
    now: str = ""
    """Their words on the point in the new draft, if they are neither ours nor the old ones."""


class TextChange(Record):
    """Words that differ between the drafts, other than by a point that they took."""

    clause: str | None
    before: str
    after: str


def outcomes(
    points: Sequence[Point], old: Contract, new: Contract, review: Review
) -> list[PointOutcome]:
    """The text decides where it can, and the new review where the words are neither side's."""
    was, now, found = _folded(_bare(old)), _folded(_bare(new)), []
    for point in points:
        answer = next((each for each in review.answers if each.id == point.id), None)
        theirs = [_folded(part) for part in point.theirs.split(" … ") if part]
        kept = any(now.count(part) >= max(1, was.count(part)) for part in theirs)
        ours = _folded(point.ours)
        fate: Fate
        if point.action != "comment" and ours and now.count(ours) > was.count(ours):
            fate = "taken"
        elif answer and answer.position == "accepted" and not kept:
            fate = (
                "taken" if point.action == "strike" and not answer.quotes else "met in other words"
            )
        else:
            unchanged = kept or not (theirs or (answer and _is_new(answer.quotes, was)))
            fate = "remains" if unchanged else "countered"
        quotes = answer.quotes if answer and fate in ("met in other words", "countered") else ()
        words = " … ".join(" ".join(quote.text.split()) for quote in quotes)
        number = answer.question if answer else point.question  # It may have been moved since.
        found.append(
            PointOutcome(question=number, title=point.title, fate=fate, ours=point.ours, now=words)
        )
    return found


def other_changes(taken: Sequence[Point], old: Contract, new: Contract) -> Iterator[TextChange]:
    """Sentence by sentence. A clause that is only renumbered has not changed."""
    expected = _bare(old)
    edits = [edit for point in taken for edit in point.edits]
    for edit in sorted((e for e in edits if not e.paragraph), key=lambda e: -e.start):
        expected = expected[: edit.start] + edit.words + expected[edit.end :]
    added = [f"{edit.heading}. {edit.words}" for edit in edits if edit.paragraph]
    ours = {_folded(match[0]) for words in added for match in _sentences(words)}
    ours |= {_folded(words.replace(". ", " ", 1)) for words in added}
    before = _sentences(expected)
    known = {_folded(match[0]) for match in before}
    after = [
        m for m in _sentences(_bare(new)) if (key := _folded(m[0])) in known or key not in ours
    ]
    steps = Indel.opcodes(*([_folded(match[0]) for match in side] for side in (before, after)))
    gone: list[re.Match[str]] = []
    come: list[re.Match[str]] = []
    for step in [*steps, None]:
        if step and step.tag != "equal":
            gone += before[step.src_start : step.src_end]
            come += after[step.dest_start : step.dest_end]
            continue
        was, now = (" ".join(" ".join(m[0] for m in side).split()) for side in (gone, come))
        if _folded(was) != _folded(now):
            clause = clause_at(new, come[0].start()) if come else None
            yield TextChange(clause=clause, before=was, after=now)
        gone, come = [], []


def _is_new(quotes: Sequence[Quote], earlier: str) -> bool:
    return any(_folded(quote.text) not in earlier for quote in quotes)


def _bare(contract: Contract) -> str:
    """Without furniture and clause numbers, and with every offset as it was."""
    text = blank(contract.text, contract.furniture)
    return blank(text, [match.span() for match in _NUMBER.finditer(text)])


def _sentences(text: str) -> list[re.Match[str]]:
    return [match for match in _SENTENCE.finditer(text) if _folded(match[0])]


def _folded(text: str) -> str:
    """Spacing, the kind of quotation mark and a last full stop vary with the file, not the deal."""
    return "".join(_NUMBER.sub("", text).translate(_MARKS).casefold().split()).rstrip(".")
