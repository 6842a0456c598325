"""A project's folder: its files, its database, and the workflow that they add up to."""

import getpass
import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter

from corrigenda.core.answers import Move
from corrigenda.core.cache import Cache
from corrigenda.core.changes import Change
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ProjectError
from corrigenda.core.playbook import Playbook, parse_playbook
from corrigenda.core.typed import read_typed
from corrigenda.memory.database import now
from corrigenda.memory.store import Store
from corrigenda.memory.workflows import SavedWorkflow
from corrigenda.project.config import (
    CONFIG,
    DATABASE,
    LOCK,
    PLAYBOOK,
    Config,
    edit_config,
    read_config,
    write_private,
)
from corrigenda.project.engine import Engine
from corrigenda.verifier.support import SupportModel, choose_support_model
from corrigenda.workflows.lessons import Lesson, Lessons
from corrigenda.workflows.reader import Reader
from corrigenda.workflows.workflow import Workflow

LESSON: TypeAdapter[Lesson] = TypeAdapter(Lesson)


def author(by: str | None = None) -> str:
    try:
        return by or os.environ.get("CORRIGENDA_USER") or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


class Workspace:
    def __init__(
        self,
        folder: Path,
        *,
        reader: Reader | str | None = None,
        model: str | None = None,
        support: SupportModel | None = None,
        cache: Cache | None = None,
        guarded: bool = True,
    ) -> None:
        if not (folder / CONFIG).is_file():
            raise ProjectError(
                f"There is no project in {folder}. Make one with `corrigenda init`, or name one"
                " with --project."
            )
        self.folder, self.guarded = folder, guarded
        self._reader, self._model, self._support = reader, model, support
        self.store = Store(folder / DATABASE)
        self.cache = cache or self.store.cache
        self.lock = FileLock(folder / LOCK, mode=0o600)
        """Held while the workflow or the cases change, so that each is tested on the last."""
        self.forget_memos()

    def forget_memos(self) -> None:
        self._engine: tuple[object, Engine] | None = None
        self._lesson = lru_cache(4096)(self._read_lesson)
        self._playbook = lru_cache(1)(parse_playbook)

    @property
    def config(self) -> Config:
        config = read_config(self.folder)
        if isinstance(self._reader, str):
            config = Config.model_validate({**dict(config), "reader": self._reader})
        if self._model:
            if config.reader != "openai":
                raise ProjectError("A model can be named only for the openai reader.")
            settings = config.openai.model_copy(update={"model": self._model})
            config = config.model_copy(update={"openai": settings})
        return config

    def configure(self, **settings: object) -> None:
        with self.lock:
            path = self.folder / CONFIG
            write_private(path, edit_config(read_typed(path), **settings))

    @property
    def playbook(self) -> Playbook:
        path = self.folder / PLAYBOOK
        return self._playbook(read_typed(path), origin=str(path))

    @property
    def engine(self) -> Engine:
        """Remade when the config, or a file that it names, has been edited."""
        config = self.config
        named = [self.folder / name for name in (config.weights, config.calibration)]
        key = (config, [path.stat().st_mtime_ns for path in named if path.is_file()])
        if self._engine is None or self._engine[0] != key:
            own = None if isinstance(self._reader, str) else self._reader
            self._engine = key, Engine(self.folder, config, self.cache, own, self._support)
        return self._engine[1]

    def contract(self, id: str) -> Contract:
        contract = self.store.contracts.get(id)
        if contract is None:
            raise ProjectError(f"This project has no contract {id}.")
        return contract

    def stored_workflow(self, number: int) -> Workflow:
        saved = self.store.workflows.get(number)
        if saved is None:
            raise ProjectError(f"This project has no workflow {number}.")
        lessons = {question: self._lessons(keys) for question, keys in saved.lessons.items()}
        return Workflow(**{**dict(saved), "lessons": lessons})

    def lessons_at(self, number: int, question: str) -> Lessons:
        saved = self.store.workflows.get(number)
        return self._lessons(saved.lessons.get(question, ())) if saved else ()

    def lesson(self, key: str) -> Lesson | None:
        """None once `forget` has erased it, which another process may have done."""
        return self._lesson(key) if self.store.workflows.has_lesson(key) else None

    def _lessons(self, keys: Sequence[str]) -> Lessons:
        return tuple(filter(None, map(self.lesson, keys)))

    def current(self) -> Workflow:
        """The workflow that a review would use now. Reading it writes nothing."""
        return self._reconcile()[1]

    def pin_detector(self) -> None:
        if self._support is None and self.config.support_model is None:
            self.configure(support_model=choose_support_model())

    def workflow(self) -> Workflow:
        """The current workflow, first stored under a new number if a file was edited."""
        self.pin_detector()
        stored, wanted = self._reconcile()
        if stored and stored.fingerprint == wanted.fingerprint:
            return stored
        with self.lock:
            stored, wanted = self._reconcile()
            if stored and stored.fingerprint == wanted.fingerprint:
                return stored
            wanted = wanted.model_copy(update={"number": wanted.number + 1})
            change = Change(kind="setup", why=_edited(stored, wanted), by=author(), at=now())
            self.append(wanted, change)
            return wanted

    def append(self, workflow: Workflow, change: Change, moves: Sequence[Move] = ()) -> None:
        keys = {q: tuple(x.key for x in lessons) for q, lessons in workflow.lessons.items()}
        self.store.workflows.add(
            SavedWorkflow(**{**dict(workflow), "lessons": keys}),
            change.model_copy(update={"number": workflow.number}),
            fingerprint=workflow.fingerprint,
            lessons={
                lesson.key: lesson.model_dump_json()
                for lessons in workflow.lessons.values()
                for lesson in lessons
                if not self.store.workflows.has_lesson(lesson.key)
            },
            moves=moves,
        )

    def _reconcile(self) -> tuple[Workflow | None, Workflow]:
        engine = self.engine
        with self.store.db.transaction(write=False):
            number = self.store.workflows.last_number()
            stored = self.stored_workflow(number) if number else None
        return stored, Workflow(
            number=number,
            playbook=self.playbook,
            reader=engine.reader.name,
            gate=engine.gate.identity,
            lessons=stored.lessons if stored else {},
        )

    def _read_lesson(self, key: str) -> Lesson:
        return LESSON.validate_json(self.store.workflows.lesson(key) or "")


def _edited(before: Workflow | None, after: Workflow) -> str:
    if before is None:
        return "The project's first workflow."
    parts = [p for p in ("playbook", "reader", "gate") if getattr(before, p) != getattr(after, p)]
    return f"The {' and the '.join(parts)} changed."
