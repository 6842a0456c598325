"""95% intervals, clustered by contract: answers on one contract tend to fail together."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import sqrt

import numpy as np

from corrigenda.core.base import Record

RESAMPLES = 2000


class Estimate(Record):
    """A figure and its interval. Each is None where the data cannot give it."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        if self.value is None:
            return "n/a"
        spread = "" if self.low is None else f" [{self.low:.3f}, {self.high:.3f}]"
        return f"{self.value:.3f}{spread}"


class Rate(Estimate):
    count: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"{super().__str__()} ({self.count}/{self.total})"


def rate(outcomes: Iterable[tuple[Hashable, bool]]) -> Rate:
    """The share of true outcomes, each given with its contract.

    This is Wilson's interval on as many independent outcomes as would vary as much as the
    contracts do. Unlike a bootstrap, it stays open when every outcome is the same.
    """
    from scipy.special import stdtrit

    hits: Counter[Hashable] = Counter()
    sizes: Counter[Hashable] = Counter()
    for cluster, outcome in outcomes:
        hits[cluster] += bool(outcome)
        sizes[cluster] += 1
    count, total, clusters = hits.total(), sizes.total(), len(sizes)
    if clusters < 2:
        return Rate(value=count / total if total else None, count=count, total=total)
    share = count / total
    scatter = sum((hits[cluster] - share * size) ** 2 for cluster, size in sizes.items())
    variance = scatter / total**2 * clusters / (clusters - 1)
    if 0 < count < total:
        effective = min(total, share * (1 - share) / variance) if variance else total
    else:
        # Nothing shows how far a contract's outcomes go together, so assume that they do.
        effective = clusters
    pull = float(stdtrit(clusters - 1, 0.975)) ** 2 / effective
    centre, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    low, high = max(0, min(low, share)), min(1, max(high, share))
    return Rate(value=share, low=low, high=high, count=count, total=total)


def ratio(numerators: Sequence[float], denominators: Sequence[float]) -> Estimate:
    """One sum over another, given one term of each for every contract, by a seeded bootstrap.

    It serves F1, means, and paired differences (numerators may be negative).
    """
    above, below = np.array(numerators, float), np.array(denominators, float)
    if not below.sum():
        return Estimate()
    value = float(above.sum() / below.sum())
    if np.count_nonzero(below) < 2:
        return Estimate(value=value)
    draws = np.random.default_rng(0).integers(len(below), size=(RESAMPLES, len(below)))
    tops, bottoms = above[draws].sum(axis=1), below[draws].sum(axis=1)
    low, high = np.quantile(tops[bottoms != 0] / bottoms[bottoms != 0], [0.025, 0.975])
    return Estimate(value=value, low=float(low), high=float(high))
