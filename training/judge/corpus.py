"""The model-written statements and labels in this folder, and the public text that they point to.

A label names a passage by its document and offsets. The data sets' own labels are never read.
"""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corrigenda.core.cache import Cache
from corrigenda.core.contract import Contract
from corrigenda.core.passages import Passage, passages
from corrigenda.readers.local.judge.premises import Premises
from corrigenda.verifier.ranking.features import Features, read_features

HERE = Path(__file__).parent
Key = tuple[str, int]
"""A data set, and a document of its training split."""
Place = tuple[str, int, int, int]
"""The same, with a passage's start and end."""


class Corpus:
    def __init__(self, data: Path, cache: Cache) -> None:
        self.cache = cache
        self.contracts = {
            (source, document["id"]): Contract(text=document["text"])
            for source in ("contractnli", "commercial")
            for document in json.loads((data / source / "train.json").read_bytes())["documents"]
        }
        self._held_out = {("contractnli", int(id)) for id in own_questions()["answers"]}
        self._features: dict[Key, Features] = {}
        self._split: dict[Key, tuple[tuple[Passage, ...], Premises]] = {}

    def holds_out(self, key: Key) -> bool:
        """Whether it is one of the NDAs on which designs are chosen and confidence is fitted."""
        return key in self._held_out

    def topics(self) -> Iterator[tuple[str, Any, list[Any]]]:
        """Each topic, with the name of its list and that list's labels."""
        for path in sorted((HERE / "topics").glob("*.toml")):
            labels = lines(f"labels/{path.stem}")
            for topic in tomllib.loads(path.read_text("utf-8"))["topic"]:
                yield path.stem, topic, labels

    def features(self, key: Key) -> Features:
        if key not in self._features:
            self._features[key] = read_features(self.contracts[key], self.cache)
        return self._features[key]

    def passage(self, place: Place) -> Passage | None:
        """None if the text is split differently from when it was labelled."""
        return next((each for each in self._read(place[:2])[0] if each.span == place[2:]), None)

    def premise(self, place: Place, claim: str) -> str | None:
        found, premises = self._read(place[:2])
        passage = self.passage(place)
        return premises.show(found.index(passage), claim) if passage else None

    def _read(self, key: Key) -> tuple[tuple[Passage, ...], Premises]:
        if key not in self._split:
            found = passages(self.contracts[key])
            self._split[key] = found, Premises(found)
        return self._split[key]


def lines(name: str) -> list[Any]:
    return [json.loads(line) for line in (HERE / f"{name}.jsonl").read_text("utf-8").splitlines()]


def place_of(row: Any) -> Place:
    return row["source"], row["document"], row["start"], row["end"]


def own_questions() -> Any:
    return json.loads((HERE / "own-questions.json").read_bytes())
