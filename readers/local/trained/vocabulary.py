"""The hashed features that a set of weights knows, and a contract as rows of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corrigenda.core.passages import Passage
from corrigenda.readers.local.trained.grams import BLOCKS, grams

Floats = NDArray[np.float32]

LARGEST = 60_000
_BLOCK_WEIGHT = np.array([1, 1, 0.5], np.float32)
_DAMPING = 50
"""Added to a row's squared length, so that a passage of three words does not shout."""


class Hashed(NamedTuple):
    """The features of each passage in turn; passage i has those from `ends[i]` to `ends[i + 1]`."""

    hashes: NDArray[np.uint32]
    ends: NDArray[np.int64]


def hashed(passages: Sequence[Passage]) -> Hashed:
    rows = [grams(passage) for passage in passages]
    return Hashed(
        np.fromiter(chain.from_iterable(rows), np.uint32), np.cumsum([0, *map(len, rows)])
    )


@dataclass(frozen=True)
class Vocabulary:
    hashes: NDArray[np.uint32]
    """Sorted."""
    rarity: Floats
    """The inverse document frequency of each, among passages."""

    @classmethod
    def of(cls, contracts: Sequence[Hashed], *, also: Hashed) -> Self:
        """Features that several contracts share, which leaves out what is private to one."""
        hashes, spread = np.unique(
            np.concatenate([np.unique(each.hashes) for each in contracts]), return_counts=True
        )
        commonest = np.argsort(-spread, kind="stable")[:LARGEST]
        needed = min(3, 1 + len(contracts) // 10, spread.max())
        kept = np.union1d(hashes[commonest[spread[commonest] >= needed]], also.hashes)
        every = np.sort(np.concatenate([each.hashes for each in contracts]))
        counts = np.searchsorted(every, kept, "right") - np.searchsorted(every, kept)
        passages = sum(len(each.ends) - 1 for each in contracts)
        return cls(kept, (1 + np.log((1 + passages) / (1 + counts))).astype(np.float32))

    def rows(self, contract: Hashed) -> csr_array:
        """TF-IDF rows, one a passage, with each kind of feature scaled on its own."""
        columns, known = self._look_up(contract.hashes)
        count = len(contract.ends) - 1
        row = np.repeat(np.arange(count, dtype=np.int32), np.diff(contract.ends))[known]
        columns, kinds = columns[known], contract.hashes[known] % len(BLOCKS)
        blocks, values = row * len(BLOCKS) + kinds, self.rarity[columns]
        lengths = np.sqrt(np.bincount(blocks, values**2) + _DAMPING)
        values = (values * _BLOCK_WEIGHT[kinds] / lengths[blocks]).astype(np.float32)
        return csr_array((values, (row, columns)), shape=(count, len(self.hashes)))

    def weights(self, columns: NDArray[np.intp]) -> Floats:
        """How much these features count in a summary of several passages."""
        return np.sqrt(self.rarity[columns]) * _BLOCK_WEIGHT[self.hashes[columns] % len(BLOCKS)]

    def familiarity(self, contract: Hashed) -> float:
        """The share of a contract's words and pairs of words that are known."""
        words = contract.hashes[contract.hashes % len(BLOCKS) == BLOCKS.index("words")]
        return float(self._look_up(words)[1].sum() / max(1, len(words)))

    def _look_up(self, hashes: NDArray[np.uint32]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        columns = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return columns.astype(np.int32), self.hashes[columns] == hashes
