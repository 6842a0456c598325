"""Page numbers, running headers and markup that interrupt a sentence in unmarked text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corrigenda.core.contract import Span
from corrigenda.verifier.quotes.omissions import QUALIFIER

_PAGE = r"(?:page|pg\.?|seite|página|pagina)\s*\d{1,4}(?:\s*(?:of|/|von|de|sur|di)\s*\d{1,4})?"
_PAGE_LINE = re.compile(
    rf"""[-–—\[(|*_= ]* (?: {_PAGE} | \d{{1,4}}\ *\|\ *p\ ?a\ ?g\ ?e | page\ break ) [-–—\])|*_= ]*
    | [-–—]\ *(?:\d{{1,3}}|[ivx]{{1,5}})\ *[-–—] | <page>\ *\d{{0,4}}
    | 第\ *\d+\ *[页頁](?:\W*共\ *\d+\ *[页頁])?""",
    re.VERBOSE | re.IGNORECASE,
)
_TITLED_PAGE = re.compile(rf"{_PAGE}\W+(.+)|(.+?)\W+{_PAGE}", re.IGNORECASE)
_NUMBER_LINE = re.compile(r"\[?(\d{1,3})\]?(?: ?(?:/|of) ?\d{1,3})?|[ivx]{1,5}|[A-Z]-\d{1,2}")
_INLINE = re.compile(
    r"""P(?<!\b[oi]n\ P)(?<!\bat\ P)(?<![Ss]ee\ P)(?:age|AGE)\ \d{1,4}\ (?:of|OF)\ \d{1,4}\b
    | <(?:PAGE|/?(?:TABLE|CAPTION|[SC]|[biu]|em|strong|br\ ?/?))>
    | \]\((?:https?:|mailto:|\#)[^\s()]{0,300}\)
    | DocuSign\ Envelope\ ID:\ [-0-9A-F]{36}""",
    re.VERBOSE,
)
_FOOTNOTE = re.compile(r"[¹²³⁰⁴-⁹](?:(?<=[a-z]{4}.)|(?<=[a-z][.,;)”].))[¹²³⁰⁴-⁹]?")
_LINE = re.compile(r"[^\s][^\n\r\f]*")
_MONTH = r"january|february|march|april|june|july|august|september|october|november|december"
_UNIT = re.compile(
    rf"""\W*(?:(?:business|calendar|working|consecutive|full)\s+)?
    (?:(?:second|minute|hour|day|week|month|year|dollar|euro|pound|time|mile|share|unit)s?
    |per\s?cent|copies|million|billion|thousand|usd|eur|gbp|u\.s\.c|{_MONTH})\b|\s*[%)]""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile(
    rf"""(?:\b(?:(?:section|clause|article|paragraph|schedule|exhibit|annex|appendix|item|rule
    |chapter|title|number|suite)s?|no\.|usd|eur|gbp|{_MONTH})|(?-i:\bMay|\bPart)|[$€£§(\#]
    |\d\s*(?:,|and|or|to|through)
    |\b(?:within|than|least|most|up\s+to|exceed(?:s|ing)?|(?:period|term|sum|maximum|minimum)\s+of)
    )\s*$""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMERAL = (
    r"(?:\d[\d.,]*|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+[nrfx]ty)"
)
_COUNTED = re.compile(rf"\b{_NUMERAL}\)?(?:\s+(?:business|calendar|working))?\s*$|\bany\s*$", re.I)
_SUPPLIED = re.compile(rf"\W*(?:{_NUMERAL}|the|an?|its|such|this|any)\b", re.IGNORECASE)
_LONGEST_HEADER = 100
_SHORTEST_PAGE = 300


class Furniture(NamedTuple):
    marks: list[Span]
    """Page numbers and markup."""
    headers: list[Span]
    """Less sure, so the contract is searched both with and without these."""


class _Line(NamedTuple):
    start: int
    end: int
    words: str
    above: str
    """The white space between this line and the one before."""
    below: str

    @property
    def apart(self) -> bool:
        return _is_blank(self.above) and _is_blank(self.below)


def _is_blank(space: str) -> bool:
    return "\f" in space or space.count("\n") > 1 or space.count("\r") > 1


def _lines(text: str) -> list[_Line]:
    found = [(m.start(), m[0].rstrip()) for m in _LINE.finditer(text)]
    ends = [start + len(words) for start, words in found]
    starts = [start for start, _ in found]
    spaces = [text[a:b] for a, b in zip([0, *ends], [*starts, len(text)], strict=True)]
    return [
        _Line(start, ends[n], words, spaces[n], spaces[n + 1])
        for n, (start, words) in enumerate(found)
    ]


def find_furniture(text: str) -> Furniture:
    lines = _lines(text)
    short = {n: line for n, line in enumerate(lines) if len(line.words) <= _LONGEST_HEADER}
    pages = {n for n, line in short.items() if _PAGE_LINE.fullmatch(line.words)}
    titled = {n for n, line in short.items() if n not in pages and _is_titled_page(line.words)}
    pages.update(list(_page_numbers(text, short, pages | titled)))
    headers = titled | _headers(text, lines, short, pages | titled)
    return Furniture(
        marks=[lines[n][:2] for n in pages] + [m.span() for m in _INLINE.finditer(text)],
        headers=[lines[n][:2] for n in headers] + [m.span() for m in _FOOTNOTE.finditer(text)],
    )


def blank(text: str, spans: Iterable[Span]) -> str:
    """`text` with spaces over `spans`, so that every offset still holds."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        start, end = max(start, done), min(end, len(text))
        if start < end:
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join(pieces) + text[done:]


def _at_break(n: int, line: _Line, pages: set[int]) -> bool:
    return "\f" in line.above or "\f" in line.below or n - 1 in pages or n + 1 in pages


def _page_numbers(text: str, short: dict[int, _Line], pages: set[int]) -> Iterator[int]:
    """Lines that hold only a number, which the layout shows to be no part of the sentence."""
    numbers = [(n, m) for n, line in short.items() if (m := _NUMBER_LINE.fullmatch(line.words))]
    values = [(int(m[1]) if m[1] else -9, short[n].start) for n, m in numbers]
    for place, (n, number) in enumerate(numbers):
        line, (value, start) = short[n], values[place]
        in_series = any(
            abs(other - value) == 1 and (at - start) * (other - value) >= _SHORTEST_PAGE
            for other, at in values[max(0, place - 2) : place + 3]
        )
        at_break = _at_break(n, line, pages)
        likely = at_break or in_series or (line.apart and number[1] is not None)
        if (at_break and in_series) or (likely and not _needs_number(text, line)):
            yield n


def _needs_number(text: str, line: _Line) -> bool:
    """Whether the sentence around this line lacks a figure without it: "within ___ days"."""
    start, end = line.start - len(line.above), line.end + len(line.below)
    before, after = text[max(0, start - 40) : start], text[end : end + 120]
    after = _INLINE.sub("", after)
    if _UNIT.match(after) and not _COUNTED.search(before):
        return True
    return bool(_LABEL.search(before)) and not _SUPPLIED.match(after)


def _is_title(words: str) -> bool:
    """Capitalised like a heading, and not punctuated like part of a sentence."""
    long_words = re.findall(r"\b[^\W\d_]{4,}", words)
    return (
        (words[0].isupper() or words[0] in "©[*")
        and words[-1] not in ",;:-"
        and 4 * sum(word[0].islower() for word in long_words) <= len(long_words)
    )


def _is_titled_page(words: str) -> bool:
    match = _TITLED_PAGE.fullmatch(words) if re.search(_PAGE, words, re.IGNORECASE) else None
    title = match and (match[1] or match[2])
    return bool(title and _is_title(title) and not re.search(r"\b(?:on|at|in|see)$", title, re.I))


def _headers(text: str, lines: list[_Line], short: dict[int, _Line], pages: set[int]) -> set[int]:
    titles = {n: line for n, line in short.items() if n not in pages and _is_title(line.words)}
    repeats = Counter(line.words for line in titles.values())
    shapes = {n: re.sub(r"\d+", "0", line.words) for n, line in short.items() if n not in pages}
    found = {
        n
        for n, line in titles.items()
        if repeats[line.words] > (1 if line.apart else 2) and _is_aside(line.words)
    }
    found -= _used_in_sentences(lines, found)
    # A header of several lines is peeled from the page break outwards.
    for _ in range(3):
        known = pages | {n for n in found if _at_break(n, short[n], pages | found)}
        edge = [n for n in shapes if _at_break(n, short[n], known)]
        at_breaks = Counter(shapes[n] for n in edge)
        for n in edge:
            line = short[n]
            if at_breaks[shapes[n]] > 1 and (n in titles or line.apart) and _is_running(line.words):
                found.add(n)
            elif n in titles and _is_aside(line.words):
                opens_page = "\f" in line.above or n - 1 in known
                set_off = _is_blank(line.above) and (_is_blank(line.below) or n + 1 in known)
                if set_off or repeats[line.words] > 1 or (opens_page and _names_paper(line.words)):
                    found.add(n)
    return {n for n in found if repeats[short[n].words] > 1 or _interrupts(lines, n, pages | found)}


def _is_running(words: str) -> bool:
    """Whether a line that recurs at page breaks could be a header, as "Do Not Copy" could."""
    return _is_aside(words) or len(words.split()) > 2


def _is_aside(words: str) -> bool:
    """Whether skipping this line could lose no negation, condition or amount."""
    words = re.sub(r"(?i)non\W?(?=disclos|compet)|do not (?:copy|distribute)|use only", "", words)
    return not (QUALIFIER.search(words) or re.search(r"[$€£%]", words)) and any(
        map(str.isalpha, words)
    )


def _names_paper(words: str) -> bool:
    return bool(re.search(r"(?i)\b(?:agreement|nda|confidential|draft|copy|version)\W*$", words))


def _used_in_sentences(lines: list[_Line], found: set[int]) -> set[int]:
    """Repeated lines that are defined terms, such as "Receiving Party", rather than headers."""
    if not found:
        return set()
    terms = {lines[n].words for n in found}
    body = " ".join(line.words for line in lines if line.words not in terms)
    used = {term for term in sorted(terms)[:50] if f" {term}" not in body} ^ terms
    return {n for n in found if lines[n].words in used}


def _interrupts(lines: list[_Line], n: int, skipped: set[int]) -> bool:
    """Whether line `n` stands in mid-sentence, as a clause's heading does not."""
    previous = next((m for m in range(n - 1, max(-1, n - 8), -1) if m not in skipped), None)
    return previous is not None and lines[previous].words[-1] not in ".:;"
