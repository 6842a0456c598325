"""Finding a quote in a contract."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from corrigenda.core.contract import Contract, Span
from corrigenda.verifier.quotes.folding import key
from corrigenda.verifier.quotes.form import Layer, cuts, repunctuated
from corrigenda.verifier.quotes.furniture import blank, find_furniture
from corrigenda.verifier.quotes.match import QuoteMatch, cite
from corrigenda.verifier.quotes.nearest import explain
from corrigenda.verifier.quotes.omissions import cautions, objection

_ELLIPSIS = re.compile(r"\[ ?(?:[.…⋯*] ?)+\]|\( ?(?:[.…] ?)+\)|\.(?:\s?\.){2,}|[…⋯]+|\*\s\*\s\*")
_NOTE = re.compile(
    r"""[\[(]\ ?(?: sic[.!]? | (?:emphas[ie]s|italics)\ (?:added|supplied|mine|ours|in\ original)
    | (?:internal\ )?(?:citations?|footnotes?|emphasis|quotation\ marks)\ omitted )\.?\ ?[\])]""",
    re.VERBOSE | re.IGNORECASE,
)

Chain = tuple[Span, ...]
"""Where each part of a quote lies. A quote without an ellipsis has one part."""


class QuoteIndex:
    """A contract's text, indexed on first use. `furniture` is spans that a quote may skip."""

    def __init__(self, text: str, furniture: Iterable[Span] = ()) -> None:
        self.text = text
        self._marked = tuple(furniture)

    def find(self, quote: str, *, near: int | None = None) -> QuoteMatch:
        """Check one quote. Of several occurrences, take the first, or the closest to `near`."""
        if not any(map(str.isalnum, key(quote))):
            return QuoteMatch(found=False, reason="The quote has no words.", fault="absent")
        if near is not None and near >= 0 and self.text.startswith(quote, near):
            return self._slice(quote, near)
        for parts in self._readings(quote):
            if found := self._search(parts):
                return self._found(quote, parts, found, near or 0)
        return self._miss(parts)

    @cached_property
    def _furniture(self) -> tuple[list[Span], list[Span]]:
        marks, headers = find_furniture(self.text)
        return [*self._marked, *marks], headers

    @cached_property
    def _layers(self) -> list[Layer]:
        """The text as stored, then with more and more of its furniture blanked out."""
        marks, headers = self._furniture
        tiers = (), self._marked, marks, marks + headers
        return [Layer(text) for text in dict.fromkeys(blank(self.text, spans) for spans in tiers)]

    @cached_property
    def _headers(self) -> re.Pattern[str] | None:
        """The contract's furniture, as it looks when copied into a quote."""
        marks, headers = self._furniture
        lines = {" ".join(self.text[start:end].split()) for start, end in marks + headers}
        worded = sorted((line for line in lines if re.search(r"[^\W\d]{3}", line)), key=len)
        patterns = [re.escape(line).replace(r"\ ", r"\s+") for line in worded[:-200:-1]]
        return re.compile(rf"(?m)^[ \f]*(?:{'|'.join(patterns)})\s*$") if patterns else None

    def _readings(self, quote: str) -> Iterator[list[str]]:
        """The quote as it stands, then less the quoter's additions, then split at its ellipses.

        The literal reading goes first because contracts have dots and brackets of their own.
        """
        yield [quote]
        bare = _NOTE.sub(" ", re.sub(r"\\[nrt]", "\n", quote))
        bare = re.sub(r"&#?\w{2,6};", lambda entity: html.unescape(entity[0]), bare)
        bare = blank(bare, find_furniture(bare).marks)
        if "\n" in bare and self._headers:
            bare = self._headers.sub(" ", bare)
        for reading in dict.fromkeys([quote, bare]):
            if not any(map(str.isalnum, key(reading))):
                continue
            if reading != quote:
                yield [reading]
            if (parts := [part for part in _ELLIPSIS.split(reading) if key(part)]) != [reading]:
                yield parts

    def _search(self, parts: list[str]) -> list[tuple[Chain, Layer]]:
        """Every occurrence in order, each from the last layer that shows it."""
        found = [(chain, layer) for layer in self._layers[::-1] for chain in _chains(layer, parts)]
        distinct: list[tuple[Chain, Layer]] = []
        for chain, layer in sorted(found, key=lambda item: item[0][0][0]):
            if (
                not distinct
                or chain[0][0] >= distinct[-1][0][-1][1] - 1 > distinct[-1][0][0][0] - 1
            ):
                distinct.append((chain, layer))
        return distinct

    def _found(
        self, quote: str, parts: list[str], found: list[tuple[Chain, Layer]], near: int
    ) -> QuoteMatch:
        chain, layer = min(found, key=lambda item: abs(item[0][0][0] - near))
        start, end = chain[0][0], chain[-1][1]
        warnings = cautions(layer.text, start, end)
        if self.text[start:end] == quote.strip():
            reason = "Found word for word."
        else:
            reason = "Found; only the form differs."
            passages = (layer.text[a:b] for a, b in chain)
            if any(map(repunctuated, parts, passages)):
                warnings.append("The quote is punctuated differently from the contract.")
        if len(chain) > 1:
            hidden = ", ".join(cite(layer.text[a[1] : b[0]]) for a, b in pairwise(chain[:4]))
            reason = f"Found; the quote leaves out {hidden}{' and more' * (len(chain) > 4)}."
        places = [(chain[0][0], chain[-1][1]) for chain, _ in found]
        return self._match((start, end), reason, warnings, places)

    def _slice(self, quote: str, start: int) -> QuoteMatch:
        end = start + len(quote)
        warnings = cautions(self.text, start, end)
        if cuts(self.text, start) or cuts(self.text, end):
            warnings.append("The quote starts or ends inside a word or figure.")
        places, at = {(start, end)}, self.text.find(quote)
        while at >= 0:
            if not (cuts(self.text, at) or cuts(self.text, at + len(quote))):
                places.add((at, at + len(quote)))
            at = self.text.find(quote, at + len(quote))
        return self._match((start, end), "Found word for word.", warnings, sorted(places))

    def _match(self, span: Span, reason: str, warnings: list[str], all: list[Span]) -> QuoteMatch:
        return QuoteMatch(
            found=True,
            start=span[0],
            end=span[1],
            text=self.text[span[0] : span[1]],
            reason=reason + f" It occurs {len(all)} times." * (len(all) > 1),
            warnings=tuple(warnings),
            occurrences=tuple(all),
        )

    def _miss(self, parts: list[str]) -> QuoteMatch:
        places = []
        for part in parts:
            spans = {span for layer in self._layers for span in layer.places(part)}
            if not spans:
                return explain(self._layers[-1], self.text, part)
            places.append(sorted(spans))
        reason, span = _splice(self._layers[-1].text, places)
        nearest = self.text[span[0] : span[1]]
        return QuoteMatch(found=False, reason=reason, nearest=nearest, fault="spliced")


def _chains(layer: Layer, parts: list[str]) -> list[Chain]:
    """Join each part to the closest chain of the earlier parts, where the gap is harmless."""
    chains: list[Chain] = [(span,) for span in layer.places(parts[0])]
    for part in parts[1:]:
        if not chains:
            break
        ends = [chain[-1][1] for chain in chains]
        chains = [
            (*chains[n], span)
            for span in layer.places(part)
            if (n := bisect_right(ends, span[0]) - 1) >= 0
            and not objection(layer.text, ends[n], span[0])
        ]
    return chains


def _splice(text: str, places: list[list[Span]]) -> tuple[str, Span]:
    """Why parts that are each in the contract do not make one passage, and where."""
    for lefts, rights in pairwise(places):
        ends = [end for _, end in lefts]
        pairs = [(lefts[n], b) for b in rights if (n := bisect_right(ends, b[0]) - 1) >= 0]
        if not pairs:
            return "The quote's parts are in a different order in the contract.", lefts[0]
        left, right = min(pairs, key=lambda pair: pair[1][0] - pair[0][1])
        if reason := objection(text, left[1], right[0]):
            return reason, (left[0], right[1] if right[0] - left[1] < 1000 else left[1])
    return "The quote's parts come from different passages of the contract.", places[0][0]


@lru_cache(maxsize=8)
def _index(text: str, furniture: tuple[Span, ...]) -> QuoteIndex:
    return QuoteIndex(text, furniture)


def index_of(contract: Contract) -> QuoteIndex:
    """The contract's index. The last few are kept, so callers need not pass one around."""
    return _index(contract.text, contract.furniture)


def check_quote(text: str, quote: str) -> QuoteMatch:
    """Check one quote. For several in one text, make a `QuoteIndex` once."""
    return QuoteIndex(text).find(quote)
