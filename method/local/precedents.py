"""Precedents, the narrowest change, and the clashes between cases that they bring to light."""

import re

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract, Span
from corrigenda.method.local.study import Study
from corrigenda.workflows.lessons import Lessons, Precedent
from corrigenda.workflows.local.deciding import decide
from corrigenda.workflows.local.lexicon import lexicon, stem
from corrigenda.workflows.local.reader import overlaps

SHORTEST = 80
"""A passage of fewer characters would match by chance, so it takes in those before it."""
FILLER = ("a", "an", "the", "of", "s", "company", "discloser", "recipient")


def precedent(study: Study, case: Case, contract: Contract, lessons: Lessons) -> Precedent | None:
    """Pins the passage that she quoted, or else the one that `lessons` take for evidence."""
    features = study.reader.features(contract)
    spans = [(passage.start, passage.end) for passage in features.passages]
    if case.quotes:
        quoted = [(quote.start, quote.end) for quote in case.quotes]
        rows = features.touched_by(case.quotes)
        if not rows:
            return Precedent(cases=(case.id,), passage=case.quotes[0].text, answer=case.answer)
        row = max(rows, key=lambda row: _shared(spans[row], quoted))
    elif spans:
        decision = decide(features, study.prior(contract), lessons)
        row = decision.grounds.evidence(decision.answer)[0]
    else:
        return None
    end = spans[row][1]
    start = max((start for start, _ in spans[: row + 1] if end - start >= SHORTEST), default=0)
    return Precedent(cases=(case.id,), passage=contract.text[start:end], answer=case.answer)


def clash(study: Study, pinned: Precedent) -> Precedent | None:
    """Where an earlier case gives another answer on the same words: `pinned`, in its spelling."""
    for case, contract in study.brief.earlier:
        if case.answer == pinned.answer or not study.passes(case, contract, study.brief.lessons):
            continue
        if span := study.reader.locate(contract, pinned.passage):
            same = [span]
        else:
            passages = study.reader.features(contract).passages
            size, gist = len(pinned.passage), _gist(pinned.passage)
            near = (each for each in passages if size / 2 < len(each.text) < size * 2)
            same = [(each.start, each.end) for each in near if _gist(each.words) == gist]
        # Where it also quotes another passage, that may be an exception that explains it.
        if same and all(overlaps(same, [(quote.start, quote.end)]) for quote in case.quotes):
            words = contract.text[slice(*same[0])]
            return Precedent(cases=(*pinned.cases, case.id), passage=words, answer=pinned.answer)
    return None


def _gist(text: str) -> set[str]:
    """A passage's words and figures, without order, articles, or what the parties are called."""
    words = re.findall(r"\w+", text)
    known = (word for word in words if not word[0].isupper() or stem(word) in lexicon().shares)
    return {stem(word) for word in known} - set(map(stem, FILLER))


def _shared(span: Span, quoted: list[Span]) -> int:
    return sum(max(0, min(span[1], end) - max(span[0], start)) for start, end in quoted)
