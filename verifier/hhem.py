"""HHEM-2.1-Open from its published weights, with none of its repository's code."""

import json
import logging
import re
from pathlib import Path
from typing import Any, cast

import numpy as np

from corrigenda.verifier.hub import LONG_PATIENCE, DamagedModelError, fetch, loading, remedy
from corrigenda.verifier.runtime import spread
from corrigenda.verifier.t5 import Array, T5Encoder

REVISION = "8e4a2e6e96c708cc76c2344f7e4757df2515292c"
FILES = ("config.json", "model.safetensors")
FOUNDATION = "google/flan-t5-base"
FOUNDATION_REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
FOUNDATION_FILES = ("config.json", "tokenizer_config.json", "tokenizer.json")
PROMPT = (
    "<pad> Determine if the hypothesis is true given the premise?\n\nPremise: {}\n\nHypothesis: {}"
)
VECTORS = {
    ("The capital of France is Berlin.", "The capital of France is Paris."): 0.011062,
    ("I am in California", "I am in United States."): 0.647363,
    ("I am in United States", "I am in California."): 0.129017,
    ("Mark Wahlberg was a fan of Manny.", "Manny was a fan of Mark Wahlberg."): 0.054323,
}
"""Scores from the model card."""
TOLERANCE = 1e-3
ROUNDING_TOLERANCE = 0.5
"""How far 8 bits may move those scores, in log-odds. None can then cross the usual line of 0.5."""
_CONTROL_TOKEN = re.compile(r"<(/s|pad|unk|extra_id_\d+)>")

log = logging.getLogger("corrigenda")


class Hhem:
    """Gives the probability that each premise supports its claim.

    `folder` holds `model.safetensors`. flan-t5-base's config and tokenizer come from its
    subfolder `foundation` if it has one, and otherwise from the hub.
    """

    def __init__(self, folder: Path, *, rounded: bool = False) -> None:
        from safetensors import safe_open
        from tokenizers import Tokenizer

        foundation = folder / "foundation"
        if not foundation.is_dir():
            foundation = foundation_folder()
        with loading(FOUNDATION, foundation):
            self._tokenizer = Tokenizer.from_file(str(foundation / "tokenizer.json"))
            config = json.loads((foundation / "config.json").read_text("utf-8"))
        self._folder = folder
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._file = cast(Any, safe_open(folder / "model.safetensors", "numpy"))
        self._prefix = "t5." if self._file.keys()[0].startswith("t5.") else ""
        self._words = self._file.get_slice(f"{self._prefix}transformer.shared.weight")
        self._weight, self._bias = map(self._tensor, ("classifier.weight", "classifier.bias"))
        self._encoder = T5Encoder(
            config,
            lambda name: self._tensor(f"transformer.encoder.{name}"),
            rounded=rounded,
        )

    def __call__(self, pairs: list[tuple[str, str]]) -> list[float]:
        return spread(self._score, pairs)

    def check(self) -> None:
        for (pair, expected), found in zip(VECTORS.items(), self(list(VECTORS)), strict=True):
            if not abs(found - expected) <= TOLERANCE:
                raise DamagedModelError(
                    f'HHEM failed its self-check: it scores "{pair[1]}" at {found:.4f}, where its '
                    f"model card says {expected:.4f}. {remedy(self._folder)}"
                )

    def drift(self) -> float:
        """The furthest that it is from a score of the model card, in log-odds."""
        from scipy.special import logit

        return float(abs(logit(self(list(VECTORS))) - logit(list(VECTORS.values()))).max())

    def _score(self, pair: tuple[str, str]) -> float:
        prompt = PROMPT.format(*(_CONTROL_TOKEN.sub(r"< \1 >", text) for text in pair))
        ids = self._tokenizer.encode(prompt.rstrip()).ids
        words = np.vstack([self._words[id : id + 1] for id in ids], dtype=np.float32)
        against, support = self._weight @ self._encoder(words) + self._bias
        return float(1 + np.tanh(float(support - against) / 2)) / 2

    def _tensor(self, name: str) -> Array:
        return np.asarray(self._file.get_tensor(self._prefix + name), np.float32)


def load_hhem(folder: Path) -> Hhem:
    """In 8 bits, unless that strays from the model card. The weights are checked unrounded."""
    Hhem(folder).check()
    fast = Hhem(folder, rounded=True)
    if fast.drift() <= ROUNDING_TOLERANCE:
        return fast
    log.warning("In 8 bits HHEM strays from its model card here, so it runs unrounded, and slower.")
    return Hhem(folder)


def foundation_folder() -> Path:
    return fetch(
        FOUNDATION,
        FOUNDATION_FILES,
        revision=FOUNDATION_REVISION,
        size="tokenizer only, 3 MB",
        patience=LONG_PATIENCE,
    )
