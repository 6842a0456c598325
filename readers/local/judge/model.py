"""The judge: a small cross-encoder that reads one passage against one claim."""

import hashlib
from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corrigenda.core.base import digest
from corrigenda.core.cache import Cache
from corrigenda.core.typed import storable
from corrigenda.readers.local.judge.change import unpack
from corrigenda.verifier.deberta import Deberta
from corrigenda.verifier.hub import loading, shipped_arrays
from corrigenda.verifier.runtime import once, spread
from corrigenda.verifier.support import STAND_IN, Pair, stand_in_folder

HOME = files(__package__)
CHANGE = HOME / "judge.safetensors"
NO, YES, NEITHER = range(3)
"""The order of the published model's outputs."""
STATE = 384
LONGEST_CLAIM = 400
"""In characters. A page pasted into a note would cost much, and mean nothing to this model."""


class Judgements(NamedTuple):
    """A row for each pair."""

    leans: NDArray[np.float64]
    """The log-odds of yes and of no, each against neither."""
    states: NDArray[np.float16]
    """What those were read from, for corrections and trained weights to build on."""

    @property
    def affirmed(self) -> NDArray[np.float64]:
        """The log-odds of yes against both the others."""
        return np.asarray(self.leans[:, 0] - np.logaddexp(0, self.leans[:, 1]))


def judge(pairs: Sequence[Pair], contract: str, cache: Cache) -> Judgements:
    """Each premise against its claim. Judgements are kept in `cache`, under the contract's id."""
    keys = {pair: f"judge:{digest(judge_name(), pair)}" for pair in pairs}
    stored = {pair: cache.get(contract, key) for pair, key in keys.items()}
    new = [pair for pair, value in stored.items() if value is None]
    for pair, value in zip(new, spread(_run, new), strict=True):
        cache.put(contract, keys[pair], value)
        stored[pair] = value
    table = np.frombuffer(b"".join(stored[pair] or b"" for pair in pairs), "<f2")
    table = table.reshape(len(pairs), 2 + STATE)
    return Judgements(table[:, :2].astype(float), table[:, 2:])


@cache
def judge_name() -> str:
    return hashlib.sha256(CHANGE.read_bytes()).hexdigest()[:8]


def _run(pair: Pair) -> bytes:
    _, logits, state = _model().run((storable(pair[0]), storable(pair[1][:LONGEST_CLAIM])))
    return np.array([*(logits[[YES, NO]] - logits[NEITHER]), *state], "<f2").tobytes()


@once
def _model() -> Deberta:
    change, folder = shipped_arrays(CHANGE), stand_in_folder()
    with loading(STAND_IN, folder):
        return Deberta(folder, partial(unpack, change))
