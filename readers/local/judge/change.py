"""The judge's file: only our change to the published model, at a byte a weight."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensors = Mapping[str, NDArray[Any]]


def pack_change(change: Tensors) -> dict[str, NDArray[Any]]:
    packed = {}
    for name, tensor in change.items():
        scale = np.maximum(np.abs(tensor).max(axis=-1, keepdims=True), 1e-12) / 127
        packed[name] = np.rint(tensor / scale).astype(np.int8)
        packed[f"{name}.scale"] = scale.astype(np.float32)
    return packed


def unpack(packed: Tensors, name: str) -> NDArray[np.float32] | float:
    """The change to one tensor; nothing for one that was not trained."""
    return packed[name] * packed[f"{name}.scale"] if name in packed else 0.0
