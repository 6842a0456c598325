"""A DeBERTa-v3 NLI cross-encoder, run in 8 bits by ONNX Runtime: HHEM's stand-in, and the judge.

The graph is written here, from the published weights, because an export is far slower on short
texts: DeBERTa attends to 512 relative positions in every layer, where a clause needs a quarter
of them and their projections never change. A test holds it to transformers' own output.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from corrigenda.verifier.runtime import onnx_session, spread

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MAX_TOKENS = 1024
_LINEAR = {
    "q": "attention.self.query_proj",
    "k": "attention.self.key_proj",
    "v": "attention.self.value_proj",
    "o": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}
_NORMS = {"n1": "attention.output.LayerNorm", "n2": "output.LayerNorm"}

# One layer, from x{i} to x{j}. `at` gives each pair of tokens its row in the position tables,
# counted from `first`; the tables are cut to the rows that this text needs.
_LAYER = """
q{i} = com.microsoft.DynamicQuantizeMatMul(x{i}, q{i}_w, q{i}_s, "", q{i}_b)
k{i} = com.microsoft.DynamicQuantizeMatMul(x{i}, k{i}_w, k{i}_s, "", k{i}_b)
v{i} = com.microsoft.DynamicQuantizeMatMul(x{i}, v{i}_w, v{i}_s, "", v{i}_b)
qs{i} = Reshape(q{i}, by_head)  qh{i} = Transpose<perm=[1,0,2]>(qs{i})
ks{i} = Reshape(k{i}, by_head)  kh{i} = Transpose<perm=[1,0,2]>(ks{i})
vs{i} = Reshape(v{i}, by_head)  vh{i} = Transpose<perm=[1,0,2]>(vs{i})
content{i} = com.microsoft.FusedMatMul<transB=1>(qh{i}, kh{i})
pk{i} = Slice(k{i}_positions, first, last, two)  qp{i} = MatMul(qh{i}, pk{i})
pq{i} = Slice(q{i}_positions, first, last, two)  kp{i} = MatMul(kh{i}, pq{i})
to_position{i} = GatherElements<axis=2>(qp{i}, at)
flipped{i} = GatherElements<axis=2>(kp{i}, at_flipped)
from_position{i} = Transpose<perm=[0,2,1]>(flipped{i})
scores{i} = Sum(content{i}, to_position{i}, from_position{i})
weights{i} = Softmax(scores{i})
heads{i} = MatMul(weights{i}, vh{i})
tokens{i} = Transpose<perm=[1,0,2]>(heads{i})  mixed{i} = Reshape(tokens{i}, by_token)
o{i} = com.microsoft.DynamicQuantizeMatMul(mixed{i}, o{i}_w, o{i}_s, "", o{i}_b)
r{i} = Add(o{i}, x{i})  y{i} = LayerNormalization<epsilon=1e-7>(r{i}, n1{i}_w, n1{i}_b)
up{i} = com.microsoft.DynamicQuantizeMatMul(y{i}, up{i}_w, up{i}_s, "", up{i}_b)
g{i} = com.microsoft.Gelu(up{i})
down{i} = com.microsoft.DynamicQuantizeMatMul(g{i}, down{i}_w, down{i}_s, "", down{i}_b)
s{i} = Add(down{i}, y{i})  x{j} = LayerNormalization<epsilon=1e-7>(s{i}, n2{i}_w, n2{i}_b)
"""
_GRAPH = """<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
deberta (float[T,D] x0, int64[H,T,T] at, int64[1] first, int64[1] last)
=> (float[3] chances, float[3] logits, float[D] pooled) {{
at_flipped = Transpose<perm=[0,2,1]>(at)
{layers}
start = Gather(x{depth}, zero)
p = MatMul(start, pool_w)  pb = Add(p, pool_b)  pooled = com.microsoft.Gelu(pb)
c = MatMul(pooled, label_w)  logits = Add(c, label_b)  chances = Softmax(logits)
}}"""

Array = NDArray[Any]


class Deberta:
    """Gives the probability of entailment for pairs of premise and claim."""

    def __init__(self, folder: Path, change: Callable[[str], Array | float] = lambda _: 0) -> None:
        """`change` gives what to add to each published tensor of the encoder, by name."""
        from safetensors import safe_open
        from tokenizers import Tokenizer

        self._change = change
        self._config = json.loads((folder / "config.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a contract is only text.
        self._file = cast(Any, safe_open(folder / "model.safetensors", "numpy"))
        # Most of the file is this table. Read by row, it stays on disk.
        self._words = self._file.get_slice("deberta.embeddings.word_embeddings.weight")
        self._session = onnx_session(self._graph())

    def __call__(self, pairs: list[tuple[str, str]]) -> list[float]:
        return spread(self._score, pairs)

    def _score(self, pair: tuple[str, str]) -> float:
        return float(self.run(pair)[0][self._config["label2id"]["entailment"]])

    def run(self, pair: tuple[str, str]) -> list[Array]:
        """The three probabilities, their logits, and the state that those were read from."""
        ids = self._tokenizer.encode(*pair).ids
        words = np.vstack([self._words[id : id + 1] for id in ids])
        config, heads = self._config, self._config["num_attention_heads"]
        rows = position_rows(
            len(ids), config["position_buckets"], config["max_position_embeddings"]
        )
        inputs = {
            "x0": self._normalise(words, "deberta.embeddings.LayerNorm"),
            "at": np.tile(rows - rows.min(), (heads, 1, 1)),
            "first": np.array([rows.min()]),
            "last": np.array([rows.max() + 1]),
        }
        return list(self._session.run(None, inputs))

    def _pair(self, name: str) -> tuple[Array, Array]:
        weight, bias = (
            self._file.get_tensor(part) + self._change(part)
            for part in (f"{name}.weight", f"{name}.bias")
        )
        return weight.T, bias

    def _normalise(self, x: Array, name: str) -> Array:
        weight, bias = self._pair(name)
        x = x - x.mean(axis=1, keepdims=True)
        return np.asarray(x / np.sqrt(x.var(axis=1, keepdims=True) + 1e-7) * weight + bias)

    def _graph(self) -> bytes:
        from onnx import numpy_helper, parser

        depth, heads = self._config["num_hidden_layers"], self._config["num_attention_heads"]
        width = self._config["hidden_size"]
        table = self._file.get_tensor("deberta.encoder.rel_embeddings.weight")
        positions = self._normalise(table, "deberta.encoder.LayerNorm")
        constants: dict[str, Array] = {
            "zero": np.array(0, np.int64),
            "two": np.array([2], np.int64),
            "by_head": np.array([-1, heads, width // heads], np.int64),
            "by_token": np.array([-1, width], np.int64),
        }
        constants["pool_w"], constants["pool_b"] = self._pair("pooler.dense")
        constants["label_w"], constants["label_b"] = self._pair("classifier")
        for i in range(depth):
            for key, name in (_LINEAR | _NORMS).items():
                weight, bias = self._pair(f"deberta.encoder.layer.{i}.{name}")
                if key == "q":
                    scale = (3 * width / heads) ** -0.5
                    weight, bias = weight * scale, bias * scale
                if key in ("q", "k"):
                    projected = (positions @ weight + bias).T
                    constants[f"{key}{i}_positions"] = projected.reshape(heads, -1, len(table))
                if key in _LINEAR:
                    # Seven bits, because eight overflow on processors without VNNI.
                    step = constants[f"{key}{i}_s"] = np.maximum(abs(weight).max(axis=0), 1e-9) / 63
                    weight = np.rint(weight / step).astype(np.int8)
                constants[f"{key}{i}_w"], constants[f"{key}{i}_b"] = weight, bias
        layers = "".join(_LAYER.format(i=i, j=i + 1) for i in range(depth))
        model = parser.parse_model(_GRAPH.format(layers=layers, depth=depth))
        model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
        return bytes(model.SerializeToString())


def position_rows(length: int, buckets: int, reach: int) -> Array:
    """Each pair of tokens' row in the position table. Far distances share rows, by logarithm."""
    near, distance = buckets // 2, np.arange(1 - length, length)
    growth = np.log(np.maximum(abs(distance), near) / near) / np.log((reach - 1) / near)
    far = np.sign(distance) * (np.ceil(growth * (near - 1)) + near)
    rows = np.clip(np.where(abs(distance) <= near, distance, far) + buckets, 0, 2 * buckets - 1)
    apart = np.subtract.outer(np.arange(length), np.arange(length))
    return np.asarray(rows[apart + length - 1], np.int64)
