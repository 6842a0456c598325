"""Sentence embeddings for every passage of a contract: all-MiniLM-L6-v2 in 8 bits.

It stays on the CPU even beside a GPU, so that a reader's weights meet the same vectors everywhere.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from corrigenda.core.typed import storable
from corrigenda.verifier.hub import fetch, loading
from corrigenda.verifier.runtime import once, onnx_session, spread

ENCODER = "all-MiniLM-L6-v2 (ONNX Runtime, int8)"
DIMENSIONS = 384
_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MAX_TOKENS = 256

Vectors = NDArray[np.float32]


def embed(texts: Sequence[str]) -> Vectors:
    """One unit vector a text, which depends on that text alone and on its first 256 tokens."""
    if not texts:
        return np.zeros((0, DIMENSIONS), np.float32)
    return np.stack(spread(_encoder(), texts))


@once
def _encoder() -> Callable[[str], Vectors]:
    from tokenizers import Tokenizer

    folder = fetch(_MODEL, _FILES, revision=_REVISION, size="24 MB")
    with loading(_MODEL, folder):
        tokenizer = Tokenizer.from_file(str(folder / _FILES[0]))
        session = onnx_session(str(folder / _FILES[1]))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)

    def encode(text: str) -> Vectors:
        ids = np.array([tokenizer.encode(storable(text)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        total = session.run(None, inputs)[0][0].sum(axis=0)
        return np.asarray(total / np.sqrt(np.square(total).sum()), np.float32)

    return encode
