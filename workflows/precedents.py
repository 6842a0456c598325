"""Applying a lawyer's precedent in code, which costs no call and cannot be talked out of."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from corrigenda.core.contract import Contract, Span

WORD = re.compile(r"[^\W_]+")
PIVOT = re.compile(r"no[tr]?|never|neither|none|nothing|cannot|without|except|unless|only|may|must")
FIGURE = re.compile(
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(twen|thir|for|fif|six|nine)ty"
    r"|hundred|thousand|million|(day|week|month|year)s?"
)
LEAST_ALIKE = 70
MOST_CHANGED = 0.1
"""The share of words, names aside, in which a passage may differ from its precedent."""


def find_precedent(contract: Contract, passage: str) -> Span | None:
    """Where the contract says nearly `passage`, whatever its names and layout.

    A change of force or of a figure makes it another clause. An added figure is a page number.
    """
    found = list(WORD.finditer(contract.text))
    wanted, words = WORD.findall(passage), [word[0] for word in found]
    needle, haystack = [w.casefold() for w in wanted], [w.casefold() for w in words]
    if not (window := _best_window(needle, haystack)):
        return None
    start, end = window
    edits = Indel.editops(needle, haystack[start:end])
    lost = [wanted[edit.src_pos] for edit in edits if edit.tag == "delete"]
    changed = lost + [words[start + edit.dest_pos] for edit in edits if edit.tag == "insert"]
    if any(PIVOT.fullmatch(word.casefold()) for word in changed):
        return None
    if any(FIGURE.fullmatch(word) for word in lost):
        return None
    # In a clause that is set in capitals, a capital marks no name.
    shouted = sum(map(str.isupper, wanted)) > len(wanted) / 2
    if sum(shouted or word[0].islower() for word in changed) > MOST_CHANGED * len(needle):
        return None
    return found[start].start(), found[end - 1].end()


def _best_window(needle: list[str], haystack: list[str]) -> Span | None:
    match = fuzz.partial_ratio_alignment(needle, haystack, score_cutoff=LEAST_ALIKE)
    if not (match and needle and haystack):
        return None
    # Longer names push the passage's ends out of a window of its own length.
    slack, start, end = len(needle) // 4, match.dest_start, match.dest_end
    ends = range(max(start + 1, end - slack), min(len(haystack), end + slack) + 1)
    end = min(ends, key=lambda at: Indel.distance(needle, haystack[start:at]))
    starts = range(max(0, start - slack), min(end, start + slack + 1))
    return min(starts, key=lambda at: Indel.distance(needle, haystack[at:end])), end
