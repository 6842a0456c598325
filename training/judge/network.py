"""The published DeBERTa-v3 in torch, for training.

It is written out here because transformers projects all 512 relative positions in every layer,
and runs the last layer for every token, where only the first is read.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from corrigenda.verifier.deberta import position_rows

HEADS, DEPTH, BUCKETS, REACH = 6, 12, 256, 512
FROZEN = 4
"""The embeddings and so many of the lowest layers keep their published weights."""


class Network:
    def __init__(self, published: Mapping[str, Tensor]) -> None:
        tuned = ("pooler", "classifier", *(f"{_layer(n)}." for n in range(FROZEN, DEPTH)))
        self.tuned = {
            name: tensor.clone().requires_grad_()
            for name, tensor in published.items()
            if name.startswith(tuned)
        }
        self._weights = {**published, **self.tuned}
        table = published["deberta.encoder.rel_embeddings.weight"]
        self._positions = self._norm(table, "deberta.encoder.LayerNorm")

    def __call__(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """Logits for each tokenised pair."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each) for each in texts], batch_first=True)
        words = self._weights["deberta.embeddings.word_embeddings.weight"]
        x = self._norm(words[ids], "deberta.embeddings.LayerNorm")
        rows = torch.from_numpy(position_rows(ids.shape[1], BUCKETS, REACH))
        positions = self._positions[rows.min() : rows.max() + 1]
        at = (rows - rows.min()).expand(len(ids), HEADS, -1, -1)
        mask = torch.where(ids > 0, 0.0, -1e4)[:, None, None]
        for n in range(DEPTH):
            attended = self._attend(x, f"{_layer(n)}.attention.self", positions, at, mask)
            if n == DEPTH - 1:
                x, attended = x[:, 0], attended[:, 0]
            x = self._add(x, attended, f"{_layer(n)}.attention.output")
            wide = functional.gelu(self._linear(x, f"{_layer(n)}.intermediate.dense"))
            x = self._add(x, wide, f"{_layer(n)}.output")
        return self._linear(functional.gelu(self._linear(x, "pooler.dense")), "classifier")

    def _attend(self, x: Tensor, name: str, positions: Tensor, at: Tensor, mask: Tensor) -> Tensor:
        def project(rows: Tensor, part: str) -> Tensor:
            projected = self._linear(rows, f"{name}.{part}_proj")
            return projected.unflatten(-1, (HEADS, -1)).transpose(-2, -3).contiguous()

        scale = (3 * x.shape[-1] / HEADS) ** -0.5
        q, k, v = project(x, "query") * scale, project(x, "key"), project(x, "value")
        to_position = (q @ project(positions, "key").mT).gather(-1, at)
        from_position = (k @ (project(positions, "query") * scale).mT).gather(-1, at.mT).mT
        scores = (q @ k.mT).add_(to_position).add_(from_position).add_(mask)
        return (scores.softmax(-1) @ v).transpose(1, 2).flatten(2)

    def _add(self, x: Tensor, inner: Tensor, name: str) -> Tensor:
        return self._norm(x + self._linear(inner, f"{name}.dense"), f"{name}.LayerNorm")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(x, weight.shape, weight, bias, 1e-7)


def _layer(n: int) -> str:
    return f"deberta.encoder.layer.{n}"
