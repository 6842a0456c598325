"""Precedents, the narrowest change, and the clashes between cases that they bring to light."""

from corrigenda.core.cases import Case
from corrigenda.core.contract import Contract, Span
from corrigenda.method.local.study import Study
from corrigenda.workflows.lessons import Lessons, Precedent
from corrigenda.workflows.local.deciding import decide
from corrigenda.workflows.local.reader import overlaps

SHORTEST = 80
"""A passage of fewer characters would match by chance, so it takes in those before it."""


def precedent(study: Study, case: Case, contract: Contract, lessons: Lessons) -> Precedent | None:
    """Pins the passage that she quoted, or else the one that `lessons` take for evidence."""
    features = study.reader.features(contract)
    spans = [(passage.start, passage.end) for passage in features.passages]
    if case.quotes:
        quoted = [(quote.start, quote.end) for quote in case.quotes]
        rows = [row for row, span in enumerate(spans) if overlaps([span], quoted)]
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


def clashes(study: Study, pinned: Precedent) -> bool:
    """Whether an earlier case gives another answer on the strength of the same words."""
    for case, contract in study.brief.earlier:
        span = (
            study.reader.locate(contract, pinned.passage) if case.answer != pinned.answer else None
        )
        # Where it also quotes another passage, that may be an exception that explains it.
        if span and all(overlaps([span], [(quote.start, quote.end)]) for quote in case.quotes):
            return True
    return False


def _shared(span: Span, quoted: list[Span]) -> int:
    return sum(max(0, min(span[1], end) - max(span[0], start)) for start, end in quoted)
