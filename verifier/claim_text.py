"""What the detectors read: a claim in plain words, and the contract's words behind it.

The built-in questions' short claims were chosen with the stand-in on ContractNLI's training split.
Some have hardly any "no" there, so may lean to "yes". Other questions are shortened by rule.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache

from corrigenda.core.answers import Label, Quote
from corrigenda.core.contract import Contract
from corrigenda.core.passages import passages_under
from corrigenda.core.question import Question
from corrigenda.verifier.calibration import DATA

_LONGEST_LEAD_IN = 200
_ROLES = (
    (re.compile(r"\b(?:Recipient|RECIPIENT|Receiver)\b"), "Receiving Party"),
    (re.compile(r"\b(?:Disclos[eo]r|DISCLOS[EO]R)\b"), "Disclosing Party"),
)
_STOCK = re.compile(
    r"\b(?:the |this )?(?:(?:receiving|disclosing) party|confidential information|agreement"
    r"|contract)\b(?:['’]s)?",
    re.IGNORECASE,
)
_SHORTER = (
    (r" \([^()]*\)", ""),
    (r"\b(?:the )?(?:Receiving|Disclosing) Party['’]s ", ""),
    (r"\bsome (?:of )?", ""),
    ("Confidential Information", "information"),
    ("^(?:The )?Receiving Party ", "A party "),
)
_VERB = re.compile(
    r"\b(cannot|(?:shall|must|may|can|will|need|should|is|are|does|do|has|have)(?: not)?)\b"
)
_SUBORDINATE = re.compile(r"\b(?:if|that|which|who|when|where|unless|until)\b", re.I)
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
    """The claim that `answer` makes and the one that it denies, in as few words as will do."""
    yes, no = _short_claims().get(question.statement, ("", ""))
    if not yes:
        yes = _shorten(question.statement)
        no = _shorten(question.opposite) if question.opposite else negate(yes)
        no = re.sub("^A party (?:must|shall) not ", "It is forbidden to ", no)
        no = re.sub("^A party may (?!not )", "It is allowed to ", no)
    return (no, yes) if answer == "no" else (yes, no)


def is_built_in(question: Question) -> bool:
    return question.statement in _short_claims()


def in_full(question: Question, answer: Label) -> str:
    """The answer spelled out, with the playbook's words on what counts as it."""
    if answer == "no":
        claim, counts = question.opposite or negate(question.statement), question.no
    else:
        claim, counts = question.statement, question.yes
    return _with_roles(f"{claim} {counts}".strip())


def negate(statement: str) -> str:
    """The statement with its main verb reversed, where that is easily told."""
    if (affirmed := re.sub(r"^(?:No|Neither) ", "A ", statement)) != statement:
        return affirmed
    verb = _VERB.search(statement)
    if verb and not _SUBORDINATE.search(statement, 0, verb.start()):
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
        touched = passages_under(contract, quote.span)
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


def _shorten(claim: str) -> str:
    short = _with_roles(claim)
    for pattern, replacement in _SHORTER:
        short = re.sub(pattern, replacement, short)
    return short[0].upper() + short[1:] if short else claim


@cache
def _short_claims() -> dict[str, tuple[str, str]]:
    entries = tomllib.loads((DATA / "short-claims.toml").read_text("utf-8"))["claim"]
    return {entry["statement"]: (entry["yes"], entry["no"]) for entry in entries}
