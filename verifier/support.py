"""Support models: HHEM where it can be had, and an NLI cross-encoder in its place where not."""

import hashlib
import json
import logging
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from corrigenda.core.errors import ModelError
from corrigenda.core.typed import storable
from corrigenda.verifier.hub import (
    LONG_PATIENCE,
    SHORT_PATIENCE,
    DamagedModelError,
    cause,
    check_whole,
    fetch,
    loading,
)
from corrigenda.verifier.runtime import once
from corrigenda.verifier.windows import windows

HHEM = "vectara/hallucination_evaluation_model"
STAND_IN = "cross-encoder/nli-deberta-v3-xsmall"
STAND_IN_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
RETRY = "`corrigenda detector --retry` tries HHEM again, and waits longer for a slow connection."

log = logging.getLogger("corrigenda")
Pair = tuple[str, str]


class SupportModel(Protocol):
    @property
    def name(self) -> str: ...

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        """For each (premise, claim), the probability that the premise supports the claim."""


def choose_support_model() -> str:
    """HHEM if it can be had and reproduces its test vectors, else the stand-in."""
    try:
        _hhem_folder(SHORT_PATIENCE)
        return load_support_model(HHEM).name
    except DamagedModelError as error:
        log.warning("%s Meanwhile %s stands in for it.", error, STAND_IN)
    except ModelError as error:
        why = cause(error.__cause__ or error)
        log.warning("HHEM is not available (%s), so %s stands in for it.", why, STAND_IN)
    try:
        stand_in_folder()
    except ModelError as error:
        raise ModelError(
            f"Answers cannot be checked, as neither HHEM nor its stand-in can be had. {error}"
        ) from error
    return STAND_IN


def retry_hhem(pinned: str | None) -> str:
    """HHEM if it can be had with patience, else the model that was `pinned`."""
    log.info("Asking for HHEM; the hub has %g seconds to answer.", LONG_PATIENCE)
    try:
        return load_support_model(HHEM).name
    except ModelError as error:
        kept = pinned or STAND_IN
        log.warning("%s The project keeps %s.", error, kept)
        return kept


@once
def load_support_model(name: str) -> SupportModel:
    """The model with this hub name or in this folder, and never another in its place."""
    from corrigenda.verifier import deberta, hhem, nli

    folder = stand_in_folder() if name == STAND_IN else _folder(name)
    with loading(name, folder):
        check_whole(folder / "model.safetensors")
        if name == STAND_IN:
            return _Windowed(name, deberta.Deberta(folder), batch=256)
        if name == HHEM or _is_hhem(folder):
            return _Windowed(name, hhem.load_hhem(folder), batch=256)
        return _Windowed(name, nli.Nli(folder), batch=8)


def fingerprint(name: str) -> str:
    """`name`, plus for a folder something that changes when its weights do."""
    weights = Path(name).expanduser() / "model.safetensors"
    if name in (HHEM, STAND_IN) or not weights.is_file():
        return name
    size, sample = weights.stat().st_size, hashlib.sha256()
    with weights.open("rb") as file:
        for offset in range(0, size, max(size // 64, 4096)):
            file.seek(offset)
            sample.update(file.read(4096))
    return f"{name}@{sample.hexdigest()[:16]}"


def runs_in_torch(name: str) -> bool:
    if name in (HHEM, STAND_IN):
        return False
    load_support_model(name)  # It explains a model that is damaged.
    return not _is_hhem(_folder(name))


class _Windowed:
    """Scores a long premise by its best window, and pairs of like length together."""

    def __init__(self, name: str, run: Callable[[list[Pair]], list[float]], batch: int) -> None:
        self.name, self._run, self._batch = name, run, batch
        self._lock = threading.Lock()  # transformers' tokenizers cannot be shared by threads.

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        parts = [[(part, storable(claim)) for part in windows(storable(p))] for p, claim in pairs]
        todo = sorted(
            {pair for part in parts for pair in part}, key=lambda p: (-len("".join(p)), p)
        )
        scores: dict[Pair, float] = {}
        for start in range(0, len(todo), self._batch):
            batch = todo[start : start + self._batch]
            with self._lock:
                scores.update(zip(batch, self._run(batch), strict=True))
        return [max(scores[pair] for pair in part) for part in parts]


def _folder(name: str) -> Path:
    from corrigenda.verifier.nli import FILES

    if name == HHEM:
        return _hhem_folder(LONG_PATIENCE)
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if Path(name).is_absolute() or name.startswith((".", "~")):
        raise ModelError(f"The support model's folder {name} does not exist.")
    return fetch(name, FILES)


def _is_hhem(folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_text("utf-8"))
    return "hhem" in config.get("model_type", "").casefold()


def _hhem_folder(patience: float) -> Path:
    from corrigenda.verifier.hhem import FILES, REVISION

    return fetch(HHEM, FILES, revision=REVISION, size="440 MB", patience=patience)


def stand_in_folder() -> Path:
    from corrigenda.verifier.deberta import FILES

    return fetch(STAND_IN, FILES, revision=STAND_IN_REVISION, size="290 MB")
