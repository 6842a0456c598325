"""Changes for a reader that brings no proposer: her words and her passages, as she gave them."""

from collections.abc import Iterator

from corrigenda.method.proposal import Brief, Proposal
from corrigenda.workflows.lessons import Guidance, Precedent


def plain_proposer(brief: Brief, *, guidance: bool = True) -> Iterator[Proposal]:
    case = brief.case
    if case.because and guidance:
        yield Proposal((*brief.lessons, Guidance(words=case.because, cases=(case.id,))))
    # "Not mentioned" has no quote, so its precedent is the passage that misled the reader.
    passages = [quote.text for quote in case.quotes] or brief.wrong.quotes
    if passages:
        precedents = (Precedent(passage=p, answer=case.answer, cases=(case.id,)) for p in passages)
        yield Proposal((*brief.lessons, *precedents), narrow=True)
