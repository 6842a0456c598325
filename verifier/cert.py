"""CERT's two indices over sentence embeddings: SGI with a source, DGI without."""

import threading
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from corrigenda.core.typed import storable
from corrigenda.verifier.embedding import DIMENSIONS, Vectors, embed
from corrigenda.verifier.hub import fetch, loading
from corrigenda.verifier.runtime import device, once, quiet_transformers

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_FILES = (
    "modules.json",
    "config.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
    "tokenizer_config.json",
    "tokenizer.json",
    "model.safetensors",
)
_NOTHING = 1e-5
_CEILING = 10.0
_lock = threading.Lock()

Backend = Literal["sentence-transformers", "onnx"]
"""One model, as CERT's reference code runs it or in 8 bits with no need of torch."""


def encode(texts: Sequence[str], backend: Backend = "sentence-transformers") -> Vectors:
    if backend == "onnx" or not texts:
        return embed(texts)
    model = _model()
    with _lock:
        vectors = model.encode(
            [storable(text) for text in texts], batch_size=8, show_progress_bar=False
        )
    return np.asarray(vectors, np.float32).reshape(-1, DIMENSIONS)


def sgi(question: Vectors, source: Vectors, response: Vectors) -> float:
    """How much nearer the response lies to its source than to the question."""
    moved, gap = np.linalg.norm(response - question), np.linalg.norm(response - source)
    if not (moved > _NOTHING and np.isfinite(gap) and response.any() and source.any()):
        return 0.0
    return min(float(moved / gap), _CEILING) if gap > _NOTHING else _CEILING


def dgi(question: Vectors, response: Vectors, direction: Vectors) -> float:
    """How closely the step from question to response follows that of known-correct answers."""
    step = response - question
    length = np.linalg.norm(step)
    return float(step @ direction / length) if length > _NOTHING and response.any() else 0.0


def mean_direction(questions: Vectors, responses: Vectors) -> Vectors:
    """μ̂: the renormalised mean of the unit steps from questions to their correct responses."""
    steps = responses - questions
    total = (steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(_NOTHING)).sum(axis=0)
    return np.asarray(total / max(np.linalg.norm(total), _NOTHING), np.float32)


@once
def _model() -> Any:
    folder = fetch(MODEL, _FILES, revision=_REVISION, size="90 MB")
    quiet_transformers()
    from sentence_transformers import SentenceTransformer

    with loading(MODEL, folder):
        return SentenceTransformer(str(folder), device=device(), local_files_only=True)
