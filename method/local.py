"""Proposes changes for the `local` reader, general ones first."""

from collections.abc import Iterator

from corrigenda.method.proposal import Brief, Proposal, Proposer
from corrigenda.workflows.lessons import Precedent, Refit
from corrigenda.workflows.local import LocalReader
from corrigenda.workflows.local.deciding import decide
from corrigenda.workflows.local.fitting import Example, fit_shift


def local_proposer(reader: LocalReader) -> Proposer:
    def propose(brief: Brief) -> Iterator[Proposal]:
        examples = []
        for case, contract in (*brief.earlier, (brief.case, brief.contract)):
            features = reader.features(contract)
            prior = reader.prior(features, brief.question)
            latest = decide(features, prior, brief.lessons).latest
            if features.passages:
                examples.append(Example(case, features, prior.odds, latest.odds, (case.answer,)))
        if not examples:
            return
        margin = max(0.1, 0.5 * len(examples) / (len(examples) + 4)) if brief.guarded else 0.0
        shift = fit_shift(examples, freedom=1.0, margin=margin)
        cases = tuple(example.case.id for example in examples)
        yield Proposal((*brief.lessons, Refit(cases=cases, model=shift.model_dump(mode="json"))))
        for words in [quote.text for quote in brief.case.quotes] or brief.wrong.quotes:
            precedent = Precedent(cases=(brief.case.id,), passage=words, answer=brief.case.answer)
            yield Proposal((*brief.lessons, precedent), narrow=True)

    return propose
