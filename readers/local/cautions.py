"""Questions that the judge should not be trusted to answer with a yes or no."""

import re

from corrigenda.core.question import Question
from corrigenda.core.values.threshold import find_threshold

OPEN = "This question asks for a value, not for a yes or no. Read the passage for it."
THRESHOLD = "This question turns on a figure, which the reader cannot compare. Check it."
_OPEN = re.compile(
    r"\W*(?:(?:by|for|in|under|until) )?(?:who|whom|whose|what|which|when|where|how)\b", re.I
)
_CLAUSE_FIRST = re.compile(r"\W*(?:when|where)\b[^?]*,", re.I)
_NUMBER = (
    r"(?:\d|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|an? (?:year|month|week))"
)
_THRESHOLD = re.compile(
    rf"\b(?:than|at (?:least|most)|up to|within|exceed\w*|over|under|(?:max|min)imum(?: of)?"
    rf"|(?:capped|limited) (?:at|to))\W+(?:[A-Z]{{3}} )?{_NUMBER}"
    r"|\b(?:years?|months?|days?|\d+%?) or (?:less|more|fewer|longer|shorter)\b",
    re.I,
)


def cautions(question: Question) -> tuple[str, ...]:
    statement = question.statement
    if _OPEN.match(statement) and not _CLAUSE_FIRST.match(statement):
        return (OPEN,)
    return (THRESHOLD,) if _THRESHOLD.search(statement) and not find_threshold(statement) else ()
