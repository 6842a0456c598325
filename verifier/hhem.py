"""HHEM-2.1-Open through transformers' own classes, with none of its repository's code."""

import re
from pathlib import Path
from typing import Any

from corrigenda.core.errors import ModelError
from corrigenda.verifier.hub import fetch
from corrigenda.verifier.runtime import device, quiet_transformers

REVISION = "8e4a2e6e96c708cc76c2344f7e4757df2515292c"
FILES = ("config.json", "model.safetensors")
FOUNDATION = "google/flan-t5-base"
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
_CONTROL_TOKEN = re.compile(r"<(/s|pad|unk|extra_id_\d+)>")


class Hhem:
    """Gives the probability that each premise supports its claim.

    `folder` holds `model.safetensors`. flan-t5-base's config and tokenizer come from its
    subfolder `foundation` if it has one, and otherwise from the hub.
    """

    def __init__(self, folder: Path) -> None:
        foundation = folder / "foundation"
        if not foundation.is_dir():
            foundation = fetch(FOUNDATION, FOUNDATION_FILES, size="tokenizer only, 3 MB")
        quiet_transformers()
        from safetensors.torch import load_file
        from transformers import AutoTokenizer, T5Config, T5ForTokenClassification

        self._tokenizer = AutoTokenizer.from_pretrained(foundation)
        config = T5Config.from_pretrained(foundation)
        config.num_labels = 2
        model: Any = T5ForTokenClassification(config)
        weights = {k.removeprefix("t5."): v for k, v in load_file(folder / FILES[1]).items()}
        weights["transformer.encoder.embed_tokens.weight"] = weights["transformer.shared.weight"]
        # A lax load would leave random weights behind without a word.
        model.load_state_dict(weights, strict=True)
        self._model = model.eval().to(device())

    def __call__(self, pairs: list[tuple[str, str]]) -> list[float]:
        import torch

        prompts = [PROMPT.format(*(_CONTROL_TOKEN.sub(r"< \1 >", t) for t in p)) for p in pairs]
        # The mask must be the tokenizer's: position 0 is the pad token, and it is the one read.
        inputs = self._tokenizer(prompts, padding=True, return_tensors="pt").to(device())
        with torch.inference_mode():
            return list(self._model(**inputs).logits[:, 0].softmax(dim=-1)[:, 1].tolist())

    def check(self) -> None:
        for (pair, expected), found in zip(VECTORS.items(), self(list(VECTORS)), strict=True):
            if not abs(found - expected) <= TOLERANCE:
                raise ModelError(
                    f'HHEM failed its self-check: it scores "{pair[1]}" at {found:.4f}, where its '
                    f"model card says {expected:.4f}. Download it again, or choose another "
                    "support model."
                )
