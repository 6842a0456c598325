"""The quote check: it forgives changes of form, and no change of words or figures."""

from corrigenda.verifier.quotes.index import QuoteIndex, check_quote, index_of
from corrigenda.verifier.quotes.match import QuoteMatch

__all__ = ["QuoteIndex", "QuoteMatch", "check_quote", "index_of"]
