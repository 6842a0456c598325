"""Trained weights and their file: safetensors holding numbers and hashes, never words."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save
from scipy.sparse import csr_array

from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.core.question import Question
from corrigenda.readers.local.judge.model import judge_name
from corrigenda.readers.local.trained.consultation import HEARD, Consultation, heed
from corrigenda.readers.local.trained.keys import TRAINED, question_key, question_keys, text_key
from corrigenda.readers.local.trained.model import SIGNALS, Model, answer
from corrigenda.readers.local.trained.prediction import Prediction
from corrigenda.readers.local.trained.vocabulary import Floats, Vocabulary, hashed
from corrigenda.verifier.embedding import DIMENSIONS
from corrigenda.verifier.ranking.features import Features

FORMAT = 2
"""Stands for the layout, the features, the encoder and the arithmetic in `model` alike.

Format 1 lacks only `heed` and `judge`, and is read as it always was. Each question that asks for a
value has two arrays of its own, named after its key.
"""
_PACKED = {"passage": 2, "summary": 2, "reversal": 1}
"""The stages that are stored in a byte a coefficient, and how many scores each gives."""


class Weights:
    def __init__(self, data: bytes, origin: str = "The weights") -> None:
        self.data = data
        """The bytes of the file."""
        self._arrays = _checked(data, origin)
        self._vocabulary = Vocabulary(self._arrays["hashes"], self._arrays["rarity"])
        self._positions = {int(key): at for at, key in enumerate(self._arrays["questions"])}
        self._models: dict[int, Model] = {}
        self._read: WeakKeyDictionary[Features, tuple[csr_array, float]] = WeakKeyDictionary()

    @classmethod
    def pack(
        cls,
        vocabulary: Vocabulary,
        models: Sequence[tuple[Question, Model]],
        *,
        seen: Sequence[Contract],
        familiarity: float,
        heeds: Floats,
        leanings: Sequence[tuple[Question, Mapping[int, float]]] = (),
    ) -> Self:
        arrays: dict[str, NDArray[Any]] = {
            "format": np.array([FORMAT], np.int32),
            "hashes": vocabulary.hashes,
            "rarity": vocabulary.rarity,
            "familiarity": np.array([familiarity], np.float32),
            "questions": np.array([question_key(question) for question, _ in models], np.uint64),
            "seen": np.array(sorted({text_key(contract) for contract in seen}), np.uint64),
            "heed": heeds.astype(np.float16),
            "judge": np.array([int(judge_name(), 16)], np.uint64),
        }
        shapes = _shapes(len(models), len(vocabulary.hashes))
        arrays["verdict"] = np.array([m.verdict for _, m in models], np.float32).reshape(
            shapes["verdict"]
        )
        for question, leaning in leanings:
            name = f"values.{question_key(question):x}.{question.value_kind}"
            arrays[f"{name}.traits"] = np.array(list(leaning), np.uint32)
            arrays[f"{name}.weights"] = np.array(list(leaning.values()), np.float16)
        for stage in _PACKED:
            count, width, scores = shapes[stage]
            values = np.array([getattr(model, stage) for _, model in models], np.float32)
            values = values.reshape(count, width + 1, scores)
            scale = np.abs(values[:, :-1]).max(axis=1, keepdims=True) + np.float32(1e-9)
            # A byte holds the square root, which keeps the many small coefficients apart.
            roots = np.sign(values[:, :-1]) * np.sqrt(np.abs(values[:, :-1]) / scale)
            arrays[stage] = np.round(127 * roots).astype(np.int8)
            arrays[f"{stage}.scale"] = scale
            arrays[f"{stage}.intercept"] = values[:, -1:]
        return cls(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))

    @cached_property
    def name(self) -> str:
        """A hash of the file."""
        return hashlib.sha256(self.data).hexdigest()[:16]

    def covers(self, question: Question) -> bool:
        """Whether these weights were trained for this id and statement."""
        if question.value_kind != "yes_no":
            return self.leaning(question) is not None
        return self._position(question) is not None

    def leaning(self, question: Question) -> Mapping[int, float] | None:
        """What training adds to the reader's own sense of which figure answers this question."""
        for name in (f"values.{key:x}.{question.value_kind}" for key in question_keys(question)):
            if f"{name}.traits" in self._arrays:
                traits, weights = (
                    self._arrays[f"{name}.{x}"].tolist() for x in ("traits", "weights")
                )
                return dict(zip(traits, weights, strict=True))
        return None

    def has_seen(self, contract: Contract) -> bool:
        """Whether this text, whatever its spacing and punctuation, was among those trained on."""
        return bool(np.uint64(text_key(contract)) in self._arrays["seen"])

    def prior(self, features: Features, question: Question) -> Prediction:
        at = self._position(question)
        if at is None:
            raise ModelError(f"The weights were not trained for question {question.number}.")
        if not features.passages:
            return Prediction(np.zeros(0, np.float32), np.array([0.3, 0.3, 0.4], np.float32), ())
        if at not in self._models:
            stages = {stage: self._unpack(stage, at) for stage in _PACKED}
            self._models[at] = Model(**stages, verdict=self._arrays["verdict"][at])
        if features not in self._read:
            grams = hashed(features.passages)
            known = self._vocabulary.familiarity(grams) / float(self._arrays["familiarity"][0])
            trust = float(np.interp(known, (0.25, 0.5), (0.1, 1)))
            self._read[features] = self._vocabulary.rows(grams), trust
        rows, trust = self._read[features]
        model = self._models[at]
        return answer(model, self._vocabulary, features.passages, rows, features.vectors, trust)

    @cached_property
    def heeds_judge(self) -> bool:
        """Whether they were trained beside this judge. Another's numbers would mean nothing."""
        return "judge" in self._arrays and self._arrays["judge"].item() == int(judge_name(), 16)

    def heed(self, question: Question, prediction: Prediction, heard: Consultation) -> Prediction:
        """`prediction`, as the judge's word moves it."""
        coefficients = self._arrays["heed"][self._position(question)].astype(np.float32)
        return heed(coefficients, prediction, heard)

    def _position(self, question: Question) -> int | None:
        known = (key for key in question_keys(question) if key in self._positions)
        return next((self._positions[key] for key in known), None)

    def _unpack(self, stage: str, at: int) -> Floats:
        roots = self._arrays[stage][at].astype(np.float32) / 127
        values = roots * np.abs(roots) * self._arrays[f"{stage}.scale"][at]
        return np.concatenate([values, self._arrays[f"{stage}.intercept"][at]])


def load_weights(path: str | Path | None = None) -> Weights:
    """The weights in a file that `corrigenda train` wrote, or else the shipped NDA weights."""
    if path is None:
        return _shipped("nda")
    try:
        return Weights(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise ModelError(f"The weights {path} cannot be read: {error.strerror}.") from error


def shipped_weights() -> tuple[Weights, ...]:
    """Those of every built-in playbook that has some."""
    return tuple(map(_shipped, TRAINED))


@cache
def _shipped(name: str) -> Weights:
    file = files(__package__) / f"{name}.safetensors"
    try:
        return Weights(file.read_bytes(), "The shipped weights")
    except (OSError, ModelError) as error:
        raise ModelError(f"The weights in {file} are damaged. Install Corrigenda anew.") from error


def _checked(data: bytes, origin: str) -> dict[str, NDArray[Any]]:
    try:
        arrays: dict[str, NDArray[Any]] = load(data)
        if arrays["format"].item() > FORMAT:
            raise ModelError(f"{origin} came from a newer Corrigenda; upgrade, or train again.")
        count, words = len(arrays["questions"]), len(arrays["hashes"])
        shapes = _shapes(count, words) | {"seen": (len(arrays["seen"]),)}
        for name in (name for name in arrays if name.endswith(".traits")):
            shapes[name.replace(".traits", ".weights")] = (len(arrays[name]),)
        if arrays["format"].item() > 1:
            shapes |= {"heed": (count, HEARD + 1, 2), "judge": (1,)}
        sound = all(
            arrays[name].shape == shape and np.isfinite(arrays[name]).all()
            for name, shape in shapes.items()
        )
    except (SafetensorError, KeyError, TypeError, ValueError):
        sound = False
    if not sound:
        raise ModelError(
            f"{origin} is not a file of weights", hint="make one with `corrigenda train`."
        )
    return arrays


def _shapes(count: int, words: int) -> dict[str, tuple[int, ...]]:
    return {
        "hashes": (max(1, words),),
        "questions": (count,),
        "rarity": (words,),
        "familiarity": (1,),
        "verdict": (count, SIGNALS + 1, 2),
        "passage": (count, words + DIMENSIONS, 2),
        "summary": (count, words, 2),
        "reversal": (count, words, 1),
        **{
            f"{stage}.{part}": (count, 1, scores)
            for stage, scores in _PACKED.items()
            for part in ("scale", "intercept")
        },
    }
