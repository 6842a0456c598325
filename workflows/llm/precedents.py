"""Applying a lawyer's precedent in code, which costs no call and cannot be talked out of."""

import re

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from corrigenda.core.contract import Contract, Span

WORD = re.compile(r"[^\W\d_]+")
PIVOTS = re.compile(
    r"no[tr]?|never|neither|none|nothing|cannot|without|except|unless|only|may|must"
)
LEAST_ALIKE = 70
MOST_CHANGED = 0.1
"""The share of words, names aside, in which a passage may differ from its precedent."""


def find_precedent(contract: Contract, passage: str) -> Span | None:
    """Where the contract says nearly `passage`: names and layout may differ, its force may not."""
    found = list(WORD.finditer(contract.text))
    wanted, words = WORD.findall(passage), [word[0] for word in found]
    # Folded once, for the search compares words as whole symbols.
    needle, haystack = [w.casefold() for w in wanted], [w.casefold() for w in words]
    match = fuzz.partial_ratio_alignment(needle, haystack, score_cutoff=LEAST_ALIKE)
    if not match or not needle:
        return None
    # Longer names push the passage's ends out of a window of its own length.
    slack = len(needle) // 4
    low = max(0, match.dest_start - slack)
    start, end = min(
        (
            (start, end)
            for start in range(low, match.dest_start + slack + 1)
            for end in range(match.dest_end - slack, match.dest_end + slack + 1)
            if start < end <= len(words)
        ),
        key=lambda span: Indel.distance(needle, haystack[slice(*span)]),
    )
    changed = [
        wanted[edit.src_pos] if edit.tag == "delete" else words[start + edit.dest_pos]
        for edit in Indel.editops(needle, haystack[start:end])
    ]
    if any(PIVOTS.fullmatch(word.casefold()) for word in changed):
        return None
    if sum(word[0].islower() or word.isupper() for word in changed) > MOST_CHANGED * len(needle):
        return None
    return found[start].start(), found[end - 1].end()
