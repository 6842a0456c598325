"""What the detectors read: a claim in plain words, and the contract's words behind it."""

import re
from collections.abc import Sequence

from corrigenda.core.answers import Label, Quote
from corrigenda.core.contract import Contract
from corrigenda.core.passages import passages
from corrigenda.core.question import Question

_LONGEST_LEAD_IN = 200
_ROLES = (
    (re.compile(r"\b(?:Recipient|RECIPIENT|Receiver)\b"), "Receiving Party"),
    (re.compile(r"\b(?:Disclos[eo]r|DISCLOS[EO]R)\b"), "Disclosing Party"),
)
_STOCK = re.compile(
    r"\b(?:the )?(?:(?:receiving|disclosing) party|confidential information)(?:['’]s)?", re.I
)
_VERB = re.compile(
    r"\b(cannot|(?:shall|must|may|can|will|need|should|is|are|does|do|has|have)(?: not)?)\b"
)
_REVERSED = {
    "shall": "need not",
    "must": "need not",
    "should": "need not",
    "may": "must not",
    "can": "cannot",
    "will": "will not",
    "is": "is not",
    "are": "are not",
    "has": "does not have",
    "have": "do not have",
    "cannot": "can",
    "shall not": "may",
    "must not": "may",
    "need not": "must",
}


def sides(question: Question, answer: Label) -> tuple[str, str]:
    """The claim that `answer` makes, and the one that it denies."""
    statement = _with_roles(question.statement)
    opposite = _with_roles(question.opposite) or negate(statement)
    return (opposite, statement) if answer == "no" else (statement, opposite)


def negate(statement: str) -> str:
    """The statement with its first auxiliary verb reversed."""
    if verb := _VERB.search(statement):
        reverse = _REVERSED.get(verb[0], verb[0].removesuffix(" not"))
        if reverse != verb[0]:
            return statement[: verb.start()] + reverse + statement[verb.end() :]
    return f"It is not true that {statement[0].lower()}{statement[1:]}"


def topic(text: str) -> str:
    """`text` without the phrases that every clause shares, which would make all seem alike."""
    return " ".join(_STOCK.sub("", text).split()) or text


def evidence(contract: Contract, quotes: Sequence[Quote]) -> list[tuple[str, str]]:
    """The whole passages that the quotes touch, each with its lead-in.

    A fragment is widened, since "disclose it to anyone" may follow "shall not".
    """
    found: dict[int, tuple[str, str]] = {}
    for quote in quotes:
        touched = [p for p in passages(contract) if p.start < quote.end and quote.start < p.end]
        found |= {p.start: (_with_roles(p.lead_in), _with_roles(p.words)) for p in touched}
        if not touched:
            found[quote.start] = ("", _with_roles(" ".join(quote.text.split())))
    return [found[start] for start in sorted(found)]


def premise(parts: Sequence[tuple[str, str]]) -> str:
    text = ""
    for lead_in, words in parts:
        if lead_in[-60:] not in text:
            long = len(lead_in) > _LONGEST_LEAD_IN
            text += f" {lead_in[-_LONGEST_LEAD_IN:].split(' ', 1)[-1] if long else lead_in}"
        text += f" {words}"
    return text.strip()


def _with_roles(text: str) -> str:
    for name, role in _ROLES:
        text = name.sub(role, text)
    return text
