"""The quotes that a correction is saved with."""

from corrigenda.core.answers import Quote
from corrigenda.core.cases import Correction
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrectionError
from corrigenda.core.passages import passages, quote_at
from corrigenda.core.question import Question
from corrigenda.core.typed import storable
from corrigenda.memory.store import Store
from corrigenda.verifier.embedding import embed
from corrigenda.verifier.quotes import index_of


def check_quotes(
    contract: Contract, question: Question, correction: Correction
) -> tuple[tuple[Quote, ...], tuple[str, ...]]:
    """Her quotes in the contract's own words, and any cautions about them."""
    notes: list[str] = []
    quotes, starts = [], dict(enumerate(correction.starts))
    for position, words in enumerate(correction.quotes):
        match = index_of(contract).find(storable(words), near=starts.get(position))
        if match.start is None or match.end is None or not match.found:
            nearest = " ".join((match.nearest or "").split())
            raise CorrectionError(
                f"Question {question.number}: your quote is not in {contract.name}. {match.reason}"
                + (f" The nearest passage is: “{nearest}”" if nearest else "")
            )
        quotes.append(quote_at(contract, match.start, match.end))
        notes += match.warnings
    kept = () if correction.answer == "not mentioned" else tuple(dict.fromkeys(quotes))
    return kept, tuple(notes)


def readers_evidence(
    store: Store, contract: Contract, question: Question, correction: Correction
) -> tuple[Quote, ...]:
    """A yes or no is never saved without a quote, so where she gave none, take the closest."""
    if correction.answer == "not mentioned":
        return ()
    saved = store.reviews.latest(contract.id)
    for answer in saved.answers if saved else ():
        if answer.id == question.id and (answer.quotes or answer.closest):
            return answer.quotes or tuple(filter(None, [answer.closest]))
    spans = [passage.span for passage in passages(contract)] or [(0, len(contract.text))]
    vectors = embed([question.statement, *(contract.text[start:end] for start, end in spans)])
    return (quote_at(contract, *spans[int((vectors[1:] @ vectors[0]).argmax())]),)
