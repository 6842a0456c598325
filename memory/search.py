"""Search over the contracts' text. Triggers keep its index, and erase it with a contract."""

import re
import unicodedata
from collections.abc import Iterable

from corrigenda.memory.database import Database, among

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Noncharacters, which Unicode keeps out of text.
_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)(?:["“”„«»]|$)|([^\s"“”„«»]+)')
EXCERPT_WORDS = 24

Excerpt = tuple[str, ...]
"""A passage in pieces. Every second one, from the second, is words that were looked for."""


class Search:
    def __init__(self, db: Database) -> None:
        self._db = db

    def positions(self, words: str) -> list[int]:
        """Those of the contracts that have all the words."""
        rows = self._db.tuples("SELECT rowid FROM search WHERE search MATCH ?", query(words))
        return [position for (position,) in rows]

    def excerpts(self, words: str, contracts: Iterable[str]) -> dict[str, Excerpt]:
        where, ids = among("id", contracts)
        with self._db.transaction(write=False):
            at = dict(self._db.tuples(f"SELECT position, id FROM contracts WHERE {where}", ids))
            # The plus sign has the search run once, and not once for each contract.
            where, positions = among("+rowid", at)
            rows = self._db.tuples(
                f"SELECT rowid, snippet(search, 0, ?, ?, '…', {EXCERPT_WORDS}) FROM search"
                f" WHERE search MATCH ? AND {where}",
                _OPEN,
                _CLOSE,
                query(words),
                positions,
            )
        return {
            at[position]: tuple(re.split(f"[{_OPEN}{_CLOSE}]", " ".join(text.split())))
            for position, text in rows
        }


def query(words: str) -> str:
    """A word finds those that start with it, and words in quotation marks find just that phrase.

    Each goes to FTS5 as a string, so nothing that is typed is taken for its syntax.
    """
    typed = "".join(
        " " if unicodedata.category(c) in ("Cc", "Cs") else c
        for c in unicodedata.normalize("NFKC", words)
        if unicodedata.category(c) != "Cf"
    )
    terms = [
        # As the start of a word, "30" would find 300, and "5" every 50 and 500.
        f'"{phrase or word}"{"*" * word.rstrip("*!.,;:?)")[-1:].isalpha()}'
        for phrase, word in _TERM.findall(typed)
        if any(map(str.isalnum, phrase or word))
    ]
    return " AND ".join(terms) or '""'
