"""What a quote leaves out: inside an ellipsis, and just beyond its ends."""

import re

from corrigenda.verifier.quotes.folding import INVISIBLE, plain
from corrigenda.verifier.quotes.match import cite

MAX_GAP = 400
"""The most characters that one ellipsis may stand for; half as many between sentences."""

_NEGATION = r"""
    \b(?: not | no(?!\.\s*\d) | non(?!-\w) | none | nor | neither | never | nothing | nobody
        | nowhere | cannot | \w+n't | unable | refrains? | prohibit(?:s|ed)? | forbid(?:s|den)?
        | nicht | kein\w{0,2} | pas | aucune? | jamais | nunca | ningun\w? | niet | geen | не )\b
    | [不未无無非勿] | 禁止 | ない | ません | ไม่ | ห้าม"""
_CONDITION = r"""
    \b(?: unless | except(?:ing|ed)? | exception(?=\ of) | exclud(?:e|es|ed|ing) | save | but
        | without | absent | only | solely | if | until | however | notwithstanding
        | (?<=other\ )than | (?<=otherwise\ )than | (?<=rather\ )than | (?:apart|aside)(?=\ from)
        | subject(?=,?\ (?:always\ |only\ |however,?\ )?to\b) | (?<=the\ )extent
        | (?<=[sa][os]\ )long(?=\ as) | insofar | (?<=in\ the\ )event | condition(?:al|ed)
        | (?<=on\ )condition | (?<=on\ the\ )condition | contingent | providing(?=\ that)
        | (?<=[,;:]\ )provided | (?<=\()provided
        | provided(?=,?\ (?:that|further|always|the|such|it|they|you|we|an?|each|any|all)\b)
        | (?<=prior\ )(?:consent|approval) | (?<=written\ )(?:consent|approval|permission)
        | sauf | sans | ohne | sofern | ausser | salvo | excepto | tenzij )\b
    | 除 | 但 | 如果 | 仅 | 僅 | ただし | 限り | เว้นแต่ | ยกเว้น"""
_FLAGS = re.VERBOSE | re.IGNORECASE
QUALIFIER = re.compile(f"{_NEGATION}|{_CONDITION}", _FLAGS)
_NEGATES, _LIMITS = re.compile(_NEGATION, _FLAGS), re.compile(_CONDITION, _FLAGS)
_IDIOM = re.compile(
    r"\b(?:includ\w+[ ,(]+(?:but )?(?:without limit\w*|not limited to)|whether or not|not only)\b",
    re.IGNORECASE,
)
_WIDENS = re.compile(r"without (?:limit|prejudice)|but,? (?:is |are )?(?:not|without) limit", re.I)
_MODAL = re.compile(r"\b(?:shall|will|must|may|should|can)\b", re.IGNORECASE)
_RELATIVE = re.compile(r"\b(?:which|that|who|whom|as)\b", re.IGNORECASE)
_FULL_STOP = re.compile(
    r"""(?<!\b[A-Za-z])(?<!\b(?:Co|No|Mr|Ms|Dr|St))(?<!\b(?:Inc|Ltd|Sec|Art|etc|Mrs))(?<!\bCorp)
    [.!?][')\]]*(?:\ (?=[(']?[A-Z\d]|\([a-z]+\)\ [A-Z])|(?=[\u3040-\u9fff]))""",
    re.VERBOSE,
)
_HEADING = re.compile(r"\n[ \t]*[A-Z\d][^\n]{0,50}\w(?<!not|NOT) *\r?\n\s*\Z")
_CONTEXT = 160


def _line(text: str) -> str:
    """Plain text on one line, with words that were hyphenated at a line end made whole."""
    spelled = re.sub(r"\x01\s*|(?<=[a-z])(?<![Nn]on)-\n\s*(?=[a-z])", "", plain(text))
    return re.sub(r"[\s*_]+", " ", spelled.replace(INVISIBLE, ""))


def _thirds(text: str, start: int, end: int) -> tuple[str, int, int]:
    """`text[start:end]` on one line with its context, and where it now lies."""
    before, inside = _line(text[max(0, start - _CONTEXT) : start]), _line(text[start:end])
    after = _line(text[end : end + _CONTEXT])
    return before + inside + after, len(before), len(before) + len(inside)


def objection(text: str, start: int, end: int) -> str | None:
    """Why an ellipsis may not stand for `text[start:end]`, if it may not."""
    far = "The ellipsis joins passages that are far apart in the contract."
    if end - start > 10 * MAX_GAP:
        return far
    line, left, right = _thirds(text, start, end)
    stops = [m for m in _FULL_STOP.finditer(line, max(0, left - 3)) if m.start() < right]
    if right - left > (MAX_GAP // 2 if stops else MAX_GAP):
        return far
    hidden = line[left:right]
    idioms = [range(left + m.start(), left + m.end()) for m in _IDIOM.finditer(hidden)]
    for word in QUALIFIER.finditer(line, left):
        if word.start() < right and not any(word.start() in idiom for idiom in idioms):
            where = "" if hidden.strip(" ,;") == word[0] else f", in {cite(hidden)}"
            return f"The ellipsis hides {cite(word[0])}{where}."
    if stops:
        ends_one = not re.search(r"\w", line[left : stops[0].start()])
        starts_one = not re.search(r"\w", line[stops[-1].end() : right])
        if not (ends_one or starts_one):
            return "The ellipsis makes one sentence out of parts of two."
    elif _takes_verb(_FULL_STOP.split(line[:left])[-1], hidden):
        return f"The ellipsis joins two clauses, leaving out {cite(hidden)}."
    return None


def _takes_verb(before: str, hidden: str) -> bool:
    """Whether one clause gets another's verb: "A shall [pay, and B may] terminate"."""
    ours, theirs = _MODAL.findall(before), _MODAL.findall(hidden)
    *rest, tail = _MODAL.split(hidden)
    if not (ours and theirs) or len(tail.split()) > 2:
        return False
    *earlier, subject = re.split(r"[,;]|\b(?:and|or)\b", rest[-1])
    if not earlier or _RELATIVE.search(subject):
        return False
    negated = _NEGATES.search(_MODAL.split(before)[-1])
    return bool(subject.strip() or negated) or ours[-1].lower() != theirs[-1].lower()


def cautions(text: str, start: int, end: int) -> list[str]:
    """Words just outside `text[start:end]`, in the same sentence, that change its meaning."""
    edges = {
        "starts just after": _lead(text, start),
        "stops just short of": _sequel(text, start, end),
    }
    return [
        f"The quote {edge} {cite(words)}, which may change its meaning."
        for edge, words in edges.items()
        if words
    ]


def _lead(text: str, start: int) -> str | None:
    preceding = text[max(0, start - _CONTEXT) : start]
    before = _line(preceding)
    if before.rstrip("')] ").endswith((".", ";", "!", "?")):
        return None
    heading = _HEADING.search(preceding)
    if heading and not _MODAL.search(heading[0]) and not text[start].islower():
        return None
    clause = _FULL_STOP.split(_IDIOM.sub("", before))[-1].rpartition(";")[2]
    last_two = " ".join(clause.split()[-2:])
    word = _NEGATES.search(clause) or _LIMITS.search(last_two)
    return word.string[word.start() :] if word else None


def _sequel(text: str, start: int, end: int) -> str | None:
    tail = _line(text[max(start, end - 8) : end])
    line = tail + _line(text[end : end + _CONTEXT])
    stop = _FULL_STOP.search(line, max(0, len(tail) - 3))
    sentence = line[: stop.start()] if stop else line
    word = QUALIFIER.search(sentence, len(tail))
    if not word or _WIDENS.match(sentence, word.start()):
        return None
    reach = 8 if _LIMITS.match(sentence, word.start()) else 0
    close = len(sentence[len(tail) : word.start()].split()) <= reach
    return sentence[word.start() :] if close else None
