"""Tells the quotes in a lawyer's reason from her own words around them."""

import re
from collections.abc import Callable

from corrigenda.core.spans import Span

MARKS = re.compile('["“”„«»]')
CLOSER = {'"': '"', "“": "”", "”": "”", "„": "“", "«": "»", "»": "«"}
SAYS = r"(?:says|states|reads|provides)"
INTRODUCED = re.compile(rf"(?:\b{SAYS}(?:\s+that)?|:)[\s,]*$", re.IGNORECASE)
UNMARKED = re.compile(rf"\b{SAYS}\s*(?::\s*|\s(?=['‘]))(.+)", re.IGNORECASE | re.DOTALL)
FILLER = re.compile(
    r"\b(?:and\s+)?(?:also\s+)?"
    r"(?:(?:the|this|our)\s+\w+|it|(?:clause|section|paragraph)\s+\S+)\s+"
    rf"(?:also\s+)?{SAYS}(?:\s+that)?[\s:,]*$",
    re.IGNORECASE,
)
JOINED = re.compile(r"(?:\W|and|also|because)*", re.IGNORECASE)
TERM_WORDS = 3
"""An unintroduced quotation this short names a term; it is not offered as evidence."""


def is_open(text: str) -> bool:
    """Whether a quotation that starts in `text` has yet to end."""
    marks = MARKS.findall(text)
    if marks.count("“") != marks.count("”") and marks.count('"') % 2 == 0 and "„" not in marks:
        return not text.rstrip(" \n.").endswith(('"', "”"))
    single = re.search(rf"{SAYS}:?\s+['‘]", text) and not text.rstrip(" \n.").endswith(("'", "’"))
    return len(marks) % 2 == 1 or bool(single)


def split_reason(text: str, found: Callable[[str], bool]) -> tuple[tuple[str, ...], str]:
    """The quotes in `text`, and what remains of it once "because the NDA says" is dropped."""
    spans = _quotations(text, found)
    quotes = tuple(text[start + 1 : end - 1].strip() for start, end in spans)
    unmarked = UNMARKED.search(text)
    if unmarked and (not spans or (not MARKS.match(unmarked[1]) and found(unmarked[1]))):
        spans, quotes = [unmarked.span(1)], (unmarked[1].strip(),)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    own = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    own = [FILLER.sub("", part) for part in own[:-1]] + own[-1:]
    own = [re.sub(r"^(?:because|since|and also|and|also)\b", "", _trim(p), flags=re.I) for p in own]
    return quotes, "; ".join(filter(None, map(_trim, own)))


def _trim(words: str) -> str:
    return " ".join(words.split()).strip(" .,;:–—-")


def _quotations(text: str, found: Callable[[str], bool]) -> list[Span]:
    marks = [mark.start() for mark in MARKS.finditer(text)]
    if not marks:
        return []
    introduced = [at for at in marks if INTRODUCED.search(text[max(0, at - 40) : at])]
    first = introduced[0] if introduced else marks[0]
    # A quotation that is never closed runs to the end.
    whole = (first, marks[-1] + 1 if marks[-1] > first else len(text) + 1)
    nested = _outermost(text, marks)
    if nested is None or (len(nested) > 1 and found(text[whole[0] + 1 : whole[1] - 1])):
        return [whole]
    spans: list[Span] = []
    for start, end in nested:
        follows = JOINED.fullmatch(text, spans[-1][1] if spans else 0, start)
        last = not re.search(r"\w", text[end:])
        long = len(text[start:end].split()) > TERM_WORDS
        if long or start in introduced or (follows and (spans or last)):
            spans.append((start, end))
    return spans


def _outermost(text: str, marks: list[int]) -> list[Span] | None:
    """Quotations that may hold quotations of their own, or None if the marks do not pair up."""
    spans, depth, start, opened = [], 0, 0, -2
    for at in marks:
        mark, before, after = text[at], text[at - 1 : at], text[at + 1 : at + 2]
        leads = not before.strip() or before in "([:—" or at == opened + 1
        if depth == 0:
            if not leads and before != ",":
                return None
            depth, start, opened = 1, at, at
        elif mark == text[start] and (mark != CLOSER[mark] or (leads and after.strip(" \n.,;)"))):
            depth, opened = depth + 1, at
        elif mark == CLOSER[text[start]]:
            depth -= 1
            if depth == 0:
                spans.append((start, at + 1))
    return spans if depth == 0 else None
