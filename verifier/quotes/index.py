"""Finding a quote in a contract.

Contract and quote are folded to a key (`folding`), and the quote's is found by plain string search,
in the text as stored and then with furniture blanked. Each candidate must also have the same
figures, signs and word breaks (`form`). On a miss, `nearest` names the differences.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from corrigenda.core.contract import Contract
from corrigenda.core.furniture import Furniture, find_furniture
from corrigenda.core.spans import Span, blank
from corrigenda.verifier.quotes.folding import key
from corrigenda.verifier.quotes.form import Layer, cuts, repunctuated
from corrigenda.verifier.quotes.match import QuoteMatch, cite
from corrigenda.verifier.quotes.nearest import explain
from corrigenda.verifier.quotes.omissions import is_harmless, objection
from corrigenda.verifier.quotes.surroundings import cautions

_ELLIPSIS = re.compile(
    r"\[ ?(?:[.…⋯*] ?)+\]|\( ?(?:[.…] ?)+\)|\.(?:\s?\.){2,}|[…⋯]+|\*\s\*\s\*| \*\*\* "
)
_NOTE = re.compile(
    r"""[\[(]\ ?(?: sic[.!]? | (?:emphas[ie]s|italics)\ (?:added|supplied|mine|ours|in\ original)
    | (?:internal\ )?(?:citations?|footnotes?|emphasis|quotation\ marks)\ omitted )\.?\ ?[\])]""",
    re.VERBOSE | re.IGNORECASE,
)
_PAGE_BREAK = re.compile(r"\f|<PAGE>")
_MOST_PARTS = 16
_VERBATIM = "Found word for word."

Chain = tuple[Span, ...]
"""Where each part of a quote lies. A quote without an ellipsis has one part."""


class QuoteIndex:
    """A contract's text, indexed on first use. `furniture` is spans that a quote may skip."""

    def __init__(self, text: str, furniture: Iterable[Span] = ()) -> None:
        self.text = text
        self._marked = tuple(furniture)

    def find(self, quote: str, *, near: int | None = None) -> QuoteMatch:
        """Check one quote. Of several occurrences, take the one closest to `near`.

        Without `near`, take the first that is word for word, or else the first. A quote that equals
        the text at exactly `near` is found there without indexing: its `occurrences` are then only
        the word-for-word ones, and cutting a word gives a warning instead of a refusal.
        """
        if not any(map(str.isalnum, key(quote))):
            return QuoteMatch(found=False, reason="The quote has no words.", fault="absent")
        if near is not None and near >= 0 and self.text.startswith(quote, near):
            return self._slice(quote, near)
        for parts in self._readings(quote):
            if len(parts) <= _MOST_PARTS and (found := self._search(parts)):
                return self._found(quote, parts, found, near)
        return self._miss(parts)

    @cached_property
    def _furniture(self) -> Furniture:
        return find_furniture(self.text)

    @cached_property
    def _layers(self) -> list[Layer]:
        """The text as stored, then with more and more of its furniture blanked out."""
        marks, numbers, headers, endings, _ = self._furniture
        tiers = accumulate(
            filter(None, [[*self._marked], marks, numbers, headers, endings]), initial=[]
        )
        texts = list(dict.fromkeys(blank(self.text, spans) for spans in tiers))
        return [Layer(text, bare=texts[-1]) for text in texts]

    @cached_property
    def _headers(self) -> set[str]:
        spans = [*self._marked, *self._furniture.headers]
        lines = (line for start, end in spans for line in self.text[start:end].splitlines())
        return {key(line) for line in lines if any(map(str.isalpha, line))}

    def _unfurnished(self, quote: str) -> Iterator[str]:
        """The quote less any page furniture that was copied into it."""
        marks, numbers, *_ = find_furniture(quote)
        for spans in (marks, marks + numbers if _PAGE_BREAK.search(quote) else marks):
            lines = blank(quote, spans).splitlines(keepends=True)
            yield "".join(lines)
            if len(lines) > 1:
                yield "".join(line for line in lines if key(line) not in self._headers)

    def _readings(self, quote: str) -> Iterator[list[str]]:
        """The quote as it stands, then less the quoter's additions, then split at its ellipses.

        The literal reading goes first because contracts have dots and brackets of their own.
        """
        yield [quote]
        bare = _NOTE.sub(" ", re.sub(r"\\[nrt]", "\n", quote))
        bare = re.sub(r"&#?\w{2,6};", lambda entity: html.unescape(entity[0]), bare)
        for reading in dict.fromkeys([quote, *self._unfurnished(bare)]):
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
            if not distinct or chain[0][0] >= distinct[-1][0][-1][1]:
                distinct.append((chain, layer))
        return distinct

    def _found(
        self, quote: str, parts: list[str], found: list[tuple[Chain, Layer]], near: int | None
    ) -> QuoteMatch:
        places = [(chain[0][0], chain[-1][1]) for chain, _ in found]
        exact = [span for span in places if self.text[span[0] : span[1]] == quote.strip()]
        if near is None:
            start, end = (exact or places)[0]
        else:
            start, end = min(places, key=lambda span: abs(span[0] - near))
        chain, layer = found[places.index((start, end))]
        warnings = cautions(self._layers[-1].text, start, end)
        if any(map(repunctuated, parts, (layer.text[a:b] for a, b in chain))):
            warnings.append("The quote is punctuated differently from the contract.")
        warnings += [
            f"The ellipsis leaves out {cite(layer.text[a[1] : b[0]])}, which may matter."
            for a, b in pairwise(chain)
            if not is_harmless(layer.text, a[1], b[0])
        ]
        if len(chain) > 1:
            hidden = ", ".join(cite(layer.text[a[1] : b[0]]) for a, b in pairwise(chain[:4]))
            reason = f"Found; the quote leaves out {hidden}{' and more' * (len(chain) > 4)}."
        elif (start, end) in exact:
            reason = _VERBATIM
        elif layer.text[start:end] != self.text[start:end]:
            reason = "Found, passing over a page number, header or markup."
        else:
            reason = "Found; only the form differs."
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
        return self._match((start, end), _VERBATIM, warnings, sorted(places))

    def _match(
        self, span: Span, reason: str, warnings: list[str], places: list[Span]
    ) -> QuoteMatch:
        return QuoteMatch(
            found=True,
            start=span[0],
            end=span[1],
            text=self.text[span[0] : span[1]],
            reason=reason + f" It occurs {len(places)} times." * (len(places) > 1),
            warnings=tuple(warnings),
            occurrences=tuple(places),
        )

    def _miss(self, parts: list[str]) -> QuoteMatch:
        if len(parts) > _MOST_PARTS:
            reason = f"The quote is in more than {_MOST_PARTS} parts; quote the passage whole."
            return QuoteMatch(found=False, reason=reason, fault="spliced")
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
