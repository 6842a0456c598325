"""A run's folder. Each chat is saved whole or not at all, so a killed run can resume.

run.json                          settings, data and versions
chats/ARM/REPEAT/teach-03.json    what was answered and said
chats/ARM/REPEAT/memory-03/       the agent's memory after that chat
chats/ARM/REPEAT/probe-08-01.json a probe at checkpoint 8; rerun-… for the noise rerun
"""

import json
import os
import platform
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from corrigenda.core.answers import Usage
from corrigenda.core.base import Record, digest
from corrigenda.core.dataset import Example
from corrigenda.core.errors import CorrigendaError
from corrigenda.core.typed import storable
from corrigenda.eval.trajectory.agent import Arm, Feedback, Response
from corrigenda.eval.trajectory.sample import Sample
from corrigenda.eval.trajectory.settings import Settings
from corrigenda.memory.database import now
from corrigenda.project.config import write_private

FORMAT = 1
LIBRARIES = ("corrigenda", "langgraph", "numpy", "onnxruntime", "openai", "scikit-learn")
LAYERS = ("core", "verifier", "workflows", "method", "project", "eval")
FIXED = ("format", "seed", "feedback", "checkpoints", "questions", "probes")
"""A run resumes only while these stay the same. Arms and repeats may be added."""


class Place(NamedTuple):
    """Names one chat."""

    arm: str
    repeat: int
    kind: Literal["teach", "probe", "rerun"]
    taught: int
    """How many teaching contracts the agent has met, this one included."""
    position: int = 0


class Transcript(Record):
    file: str
    responses: tuple[Response, ...] = ()
    feedback: Feedback | None = None
    outcomes: dict[int, str] = Field(default_factory=dict)
    usage: Usage = Usage()
    seconds: float = 0.0
    error: str | None = None
    outage: bool = False
    """The error was no fault of the model's reply, so trying again may help."""


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.scratch = self.folder / "chats" / ".scratch"
        """Every chat runs here, so that paths in an agent's notes stay true."""

    @contextmanager
    def held(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = FileLock(self.folder / ".lock", mode=0o600).acquire(timeout=0)
        except Timeout as error:
            raise CorrigendaError(f"Another run is using {self.folder}; wait for it.") from error
        with lock:
            try:
                yield
            finally:
                erase(self.scratch)

    def recorded(self) -> dict[str, Any]:
        """run.json, for the arms that have held a chat. Until one has, any setting may change."""
        path = self.folder / "run.json"
        begun = {chat.parents[1].name for chat in self.folder.glob("chats/[!.]*/*/*.json")}
        if not begun:
            return {}
        try:
            record = json.loads(path.read_bytes())
            arms = {name: dict(record["arms"][name]) for name in sorted(begun)}
            return {key: record[key] for key in (*FIXED, "started", "teaching")} | {"arms": arms}
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise CorrigendaError(f"{path} is missing or damaged; use a new --out.") from error

    def begin(self, settings: Settings, sample: Sample, arms: Sequence[Arm]) -> dict[str, Any]:
        """Record the run, or check that it is the one that was begun here."""
        old, new = self.recorded(), _describe(settings, sample, arms)
        if old:
            changed = [key for key in FIXED if old[key] != new[key]]
            for key, what in (("teaching", "teaching contracts of repeat"), ("arms", "arm")):
                shared = old[key].keys() & new[key].keys()
                changed += [f"{what} {n}" for n in sorted(shared) if old[key][n] != new[key][n]]
                new[key] = old[key] | new[key]
            if changed:
                raise CorrigendaError(
                    f"{self.folder} holds a run that differs in its {changed[0]} (see run.json). "
                    "Repeat that run's command to resume it, or use a new --out."
                )
            new["started"] = old["started"]
        write_private(self.folder / "run.json", json.dumps(new, indent=1) + "\n")
        return new

    def read(self, place: Place) -> Transcript | None:
        path = self._path(place)
        try:
            return Transcript.model_validate_json(path.read_bytes()) if path.exists() else None
        except ValidationError as error:
            raise CorrigendaError(f"{path} is damaged; use a new --out.") from error

    def write(self, place: Place, transcript: Transcript, memory: Path | None = None) -> None:
        path = self._path(place)
        path.parent.mkdir(parents=True, exist_ok=True)
        if memory:
            copy_memory(memory, self.memory(place.arm, place.repeat, place.taught))
        text = storable(json.dumps(transcript.model_dump(), ensure_ascii=False, indent=1))
        write_private(path, without_key(text))

    def drop(self, place: Place) -> None:
        self._path(place).unlink()

    def memory(self, arm: str, repeat: int, taught: int) -> Path:
        return self._track(arm, repeat) / f"memory-{taught:02}"

    def _track(self, arm: str, repeat: int) -> Path:
        return self.folder / "chats" / arm / str(repeat + 1)

    def _path(self, place: Place) -> Path:
        position = "" if place.kind == "teach" else f"-{place.position + 1:02}"
        name = f"{place.kind}-{place.taught:02}{position}.json"
        return self._track(place.arm, place.repeat) / name


def copy_memory(source: Path, target: Path) -> None:
    """Links stay links: following one would carry a file from outside into the agent's reach."""

    def special(folder: str, names: list[str]) -> list[str]:
        kinds = {name: stat.S_IFMT(Path(folder, name).lstat().st_mode) for name in names}
        return [n for n in names if kinds[n] not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK)]

    erase(target)
    shutil.copytree(source, target, symlinks=True, ignore=special)


def erase(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def without_key(text: str) -> str:
    """Local servers take a dummy key such as "none", which is also an ordinary word."""
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    return text.replace(key, "[key]") if len(key) > (19 if key.isalpha() else 5) else text


def _describe(settings: Settings, sample: Sample, arms: Sequence[Arm]) -> dict[str, Any]:
    def listed(examples: Sequence[Example]) -> list[str]:
        return [f"{e.contract.name} {digest(e.contract.id, e.truths)}" for e in examples]

    return {
        "format": FORMAT,
        "started": now(),
        "teach": settings.teach.name,
        "probe": settings.probe.name,
        **settings.model_dump(mode="json", include={"seed", "feedback", "repeats", "max_tokens"}),
        "checkpoints": list(sample.checkpoints),
        "arms": {arm.name: {"model": arm.model, **arm.versions} for arm in arms},
        "versions": {"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
        "source": _source(),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        "questions": digest(sample.playbook.questions),
        "probes": listed(sample.probes),
        "teaching": {str(n): listed(each) for n, each in enumerate(sample.teaching, 1)},
        "near_copies": list(sample.near_copies),
    }


def _source() -> str:
    """A hash of the code that answers and scores, since many commits share a version number."""
    folders = (Path(str(files(f"corrigenda.{layer}"))) for layer in LAYERS)
    paths = (path for folder in folders for path in sorted(folder.rglob("*.py")))
    return digest(*(path.read_text("utf-8") for path in paths))
