"""A statement that sets a limit on a length of time, such as "lasts no more than three years"."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

from corrigenda.core.values.duration import Duration, find_durations

Compare = Callable[[float, float], bool]
_NOT = r"(?:(?:does|do|must|shall|may|will) not|cannot)"
_BEFORE: tuple[tuple[str, Compare, str], ...] = (
    (rf"{_NOT} exceed", operator.le, "is"),
    (
        r"(?:no|not) (?:more|longer|later) than|at most|up to|a maximum of|not exceeding",
        operator.le,
        "",
    ),
    (r"(?:capped at|limited to)", operator.le, ""),
    (r"within", operator.le, "within"),
    (r"(?:no|not) (?:less|shorter|fewer) than|at least|a minimum of", operator.ge, ""),
    (r"exceeds", operator.gt, "is"),
    (r"exceed", operator.gt, "last"),
    (r"(?:more|longer) than|over|beyond|in excess of", operator.gt, ""),
    (r"(?:less|shorter|fewer) than|under", operator.lt, ""),
)
"""Words before the limit, what they ask, and what stands for them once a value is put in."""
_AFTER: tuple[tuple[str, Compare], ...] = (
    (r"or (?:less|fewer|shorter|under)|at (?:the )?most|max(?:imum)?", operator.le),
    (r"or (?:more|longer|over)|at (?:the )?least|min(?:imum)?", operator.ge),
)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither)\b|n['’]t\b", re.I)


@dataclass(frozen=True)
class Threshold:
    compare: Compare
    limit: Duration
    before: str
    after: str

    def is_met_by(self, duration: Duration) -> bool:
        return self.compare(duration.days, self.limit.days)

    def claim(self, text: str, duration: Duration) -> str:
        """The statement with a value from `text` in place of its limit, for a model to check."""
        words = "an unlimited time" if math.isinf(duration.days) else text[slice(*duration.span)]
        return " ".join(f"{self.before} {words}{self.after}".split())


def find_threshold(statement: str) -> Threshold | None:
    """None unless it has one limit, and no other negation that could turn its sense."""
    statement = " ".join(statement.split())
    limits = find_durations(statement)
    if len(limits) != 1 or math.isinf(limits[0].days):
        return None
    [limit] = limits
    before, after = statement[: limit.span[0]], statement[limit.span[1] :]
    found: Threshold | None = None
    for words, compare, instead in reversed(_BEFORE):
        if match := re.search(rf"\b(?:{words}) $", before, re.I):
            found = Threshold(compare, limit, before[: match.start()] + instead, after)
    for words, compare in _AFTER:
        if match := re.match(rf"(?:['’]s?)? (?:{words})\b", after, re.I):
            found = Threshold(
                compare, limit, found.before if found else before, after[match.end() :]
            )
    return None if found is None or _NEGATION.search(found.before + found.after) else found
