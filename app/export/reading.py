"""A review as a person should read it: quotes in the contract's order, without page furniture."""

from corrigenda.core.answers import Answer, Quote, Review
from corrigenda.core.contract import Contract
from corrigenda.core.shown import in_order, shown


class ShownQuote(Quote):
    """For display only: its `text` may lack a footer that stands between its offsets."""

    last_page: int | None = None


def for_reading(contract: Contract, review: Review) -> Review:
    return review.model_copy(
        update={"answers": tuple(_answer(contract, a) for a in review.answers)}
    )


def _answer(contract: Contract, answer: Answer) -> Answer:
    if not (answer.quotes or answer.closest):
        return answer
    quotes = tuple(_quote(contract, quote) for quote in in_order(answer.quotes))
    closest = answer.closest and _quote(contract, answer.closest)
    return answer.model_copy(update={"quotes": quotes, "closest": closest})


def _quote(contract: Contract, quote: Quote) -> Quote:
    words, first, last = shown(contract, quote)
    # Where nothing was taken out, its own lines and tabs stay.
    text = quote.text if words == " ".join(quote.text.split()) else words
    fields = {**vars(quote), "text": text, "page": first or quote.page, "last_page": last}
    return ShownQuote(**fields)
