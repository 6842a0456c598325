"""Explaining a miss: the nearest passage, and the words that differ."""

import re
from bisect import bisect_right

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein

from corrigenda.core.contract import Span
from corrigenda.verifier.quotes.folding import Folded, key
from corrigenda.verifier.quotes.form import UNSPACED, cuts, figures
from corrigenda.verifier.quotes.match import QuoteMatch, cite

_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_ANCHOR = 12
_MOST_ANCHORS = 24
_MOST_PLACES = 12
_SHORT = 64
_LONGEST = 4000
_ALIKE = 0.6
_ABSENT = "The contract has no such passage."


def explain(layer: Folded, text: str, quote: str) -> QuoteMatch:
    """Why `quote` is not in `text`. Nothing here can accept a quote, so it is free to guess."""
    span = _locate(layer, key(quote))
    if span is None:
        return QuoteMatch(found=False, reason=_ABSENT, fault="absent")
    start, end = _whole_words(layer.text, span)
    ours = [word for word in _WORD.findall(quote) if key(word)]
    theirs = [word for word in _WORD.findall(layer.text, start, end) if key(word)]
    keys = [key(word) for word in ours], [key(word) for word in theirs]
    alike = Indel.normalized_similarity(*keys) >= _ALIKE
    if not alike and fuzz.ratio(*("".join(words)[:_LONGEST] for words in keys)) < 80:
        return QuoteMatch(found=False, reason=_ABSENT, nearest=text[start:end], fault="absent")
    changes = _changes(ours, theirs, keys) or _changes(
        ours, theirs, ([_spelling(word) for word in ours], [_spelling(word) for word in theirs])
    )
    more = f"; and {len(changes) - 3} more" if len(changes) > 3 else ""
    reason = "; ".join(changes[:3]) or "cuts or changes a word or figure"
    return QuoteMatch(
        found=False, reason=f"The quote {reason}{more}.", nearest=text[start:end], fault="altered"
    )


def _spelling(word: str) -> str:
    return f"{key(word)} {figures(word)}"


def _locate(layer: Folded, wanted: str) -> Span | None:
    """Where most pieces of the quote fall in line. Each piece costs one pass over the text."""
    hits = []
    step = max(_ANCHOR // 2, len(wanted) // _MOST_ANCHORS)
    for offset in [*range(0, len(wanted) - _ANCHOR, step), max(0, len(wanted) - _ANCHOR)]:
        anchor, at = wanted[offset : offset + _ANCHOR], -1
        for _ in range(_MOST_PLACES):
            if (at := layer.key.find(anchor, at + 1)) < 0:
                break
            hits.append((at - offset, offset))
    if whole := next(layer.candidates(wanted), None):
        return whole
    if len(wanted) <= _SHORT and len(hits) < 2:
        best = fuzz.partial_ratio_alignment(wanted, layer.key, score_cutoff=100 * _ALIKE)
        return layer.span(best.dest_start, best.dest_end) if best and best.dest_end else None
    if not hits:
        return None
    hits.sort()
    drift = 20 + len(wanted) // 3
    groups = [hits[n : bisect_right(hits, (hit[0] + drift, 0))] for n, hit in enumerate(hits)]
    group = max(groups, key=lambda group: len({offset for _, offset in group}))
    first = min(group, key=lambda hit: (hit[1], -hit[0]))[0]
    last = max(group, key=lambda hit: (hit[1], -hit[0]))[0]
    start = max(0, first)
    return layer.span(start, max(start + 1, min(len(layer.key), last + len(wanted))))


def _whole_words(text: str, span: Span) -> Span:
    start, end = span
    while start > max(0, span[0] - 30) and cuts(text, start):
        start -= 1
    while end < span[1] + 30 and cuts(text, end):
        end += 1
    return start, end


def _changes(ours: list[str], theirs: list[str], keys: tuple[list[str], list[str]]) -> list[str]:
    runs: list[list[int]] = []
    for tag, *run in Levenshtein.opcodes(*keys).as_list():
        if tag == "equal":
            continue
        if runs and (runs[-1][1], runs[-1][3]) == (run[0], run[2]):
            runs[-1][1], runs[-1][3] = run[1], run[3]
        else:
            runs.append(run)
    changes = []
    for a, b, c, d in runs:
        said, written = _join(ours[a:b]), _join(theirs[c:d])
        if said and written:
            changes.append(f"has {cite(said)} where the contract has {cite(written)}")
        elif said:
            changes.append(f"adds {cite(said)}")
        elif 0 < a < len(ours):
            changes.append(f"leaves out {cite(written)}")
    return changes


def _join(words: list[str]) -> str:
    return re.sub(rf"(?<=[{UNSPACED}]) ", "", " ".join(words)).strip('"“”').rstrip(",;.")
