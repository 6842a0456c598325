"""Reads corrections as lawyers type them.

Question 6 (Sharing with third parties) needs to be "no", not "yes", because the NDA says: "..."
"""

import re
from collections.abc import Callable, Iterator

from corrigenda.core.base import Record
from corrigenda.core.cases import Correction
from corrigenda.core.typed import parse_label
from corrigenda.method.quotations import is_open, split_reason

__all__ = ["Correction", "NotUnderstood", "parse_message"]

MARK = "[\"'“”‘’„«»*`]{0,2}"
LABEL = r"yes|no|not[\s_-]*mentioned"
OUGHT = r"(?:needs?\s+to|should|must|has\s+to|ought\s+to)\s+(?:be|read|say)"
HEAD = re.compile(
    rf"""[^\S\n]*(?:(?:[-*•–>]|\d+[.)])[^\S\n]*)?
    (?:(?:question|q)\.?\s*(?:no\.?|\#)?\s*(?P<number>\d+)|(?:question\s+)?(?P<id>[^\W\d][\w]*-[\w-]*\w))
    \s*(?:\((?:[^()]|\([^()]*\))*\))?[\s:,.–—-]*
    (?:(?:the\s+)?answer\s+)?(?:{OUGHT}|is|=|->|→)?[\s:]*
    {MARK}(?P<answer>{LABEL})(?:[.,]?{MARK})
    (?:[\s,(]*(?:and\s+)?(?:not|rather\s+than|instead\s+of)\s+{MARK}(?P<was>{LABEL})\b[.,]?{MARK}\)?)?
    (?:(?<=[.,])|(?<=[.,].)|(?=[^\S\n]*(?:$|[.,;:!(–—-]|(?:because|since|as|see|per)\b))|(?=\s+["“]))""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
CONTINUES = re.compile(r"""\s*(?:["“„«]|(?:because|since|and)\b)""", re.IGNORECASE)
UNFINISHED = re.compile(r"(?:[:,]|\b(?:because|since|and|says))\s*$", re.IGNORECASE)
SECOND_THOUGHT = re.compile(rf"\b{OUGHT}\s+{MARK}(?:{LABEL})\b", re.IGNORECASE)
EXAMPLE = 'Question 6 needs to be "no", because the contract says: "..."'


class NotUnderstood(Record):
    words: str
    problem: str


def parse_message(
    message: str, *, found: Callable[[str], bool] = lambda quote: False
) -> list[Correction | NotUnderstood]:
    """One entry for each correction, in order, so that a bad one costs only itself.

    `found` says whether the contract has a quote, which settles doubtful quotation marks.
    """
    text = re.sub(r"\r\n?|[\u2028\u2029\v]", "\n", message).replace("\ufeff", "")
    return [_parse(words, found) for words in _entries(text)]


def _entries(text: str) -> Iterator[str]:
    entry, head_end, offset = "", 0, 0
    for line in text.split("\n"):
        head = HEAD.match(text, offset) if offset >= head_end else None
        goes_on = offset < head_end or (
            head_end > 0
            and not head
            and (
                not line.strip()
                or is_open(entry)
                or UNFINISHED.search(entry[-40:])
                or CONTINUES.match(line)
            )
        )
        if goes_on:
            entry += "\n" + line
        else:
            if entry.strip():
                yield entry.strip()
            entry, head_end = line, head.end() if head else 0
        offset += len(line) + 1
    if entry.strip():
        yield entry.strip()


def _parse(words: str, found: Callable[[str], bool]) -> Correction | NotUnderstood:
    head = HEAD.match(words)
    shown = " ".join(words.split())
    shown = f"“{shown[:80]}{'…' * (len(shown) > 80)}”"
    if not head:
        return NotUnderstood(words=words, problem=f"{shown} is not a correction. Write: {EXAMPLE}")
    answer = parse_label(head["answer"])
    quotes, because = split_reason(words[head.end() :], found)
    if (head["was"] and parse_label(head["was"]) == answer) or SECOND_THOUGHT.search(because):
        return NotUnderstood(
            words=words, problem=f"{shown} gives two answers. Write one correction a line."
        )
    return Correction(
        question=head["id"] or int(head["number"][:9]),
        answer=answer,
        quotes=quotes,
        because=because,
        words=words,
    )
