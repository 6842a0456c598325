"""A project's folder: its files, its database, and the workflow that they add up to."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from corrigenda.core.cache import Cache
from corrigenda.core.changes import Change
from corrigenda.core.errors import ProjectError, StoreError
from corrigenda.core.playbook import Playbook, parse_playbook
from corrigenda.core.typed import read_typed
from corrigenda.memory.contracts import ForgottenError
from corrigenda.memory.database import READ_ONLY, now
from corrigenda.memory.lock import Lock
from corrigenda.memory.store import Store
from corrigenda.method.ledger import Ledger
from corrigenda.method.plan import Plan
from corrigenda.project.authors import actor, author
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
from corrigenda.project.experience import Experiences
from corrigenda.project.grid.overview import Overview
from corrigenda.project.memos import drop_memos
from corrigenda.project.reader_change import reader_change
from corrigenda.verifier.support import SupportModel, choose_support_model
from corrigenda.workflows.reader import Reader
from corrigenda.workflows.workflow import Workflow

log = logging.getLogger("corrigenda")


class Workspace:
    """The parts behind a `Project`. Only `project/` uses them."""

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
                f"There is no project in {folder}.",
                hint="Make one with `corrigenda init`, or name one with --project.",
            )
        self.folder, self.guarded = folder, guarded
        self._reader, self._model, self._support = reader, model, support
        self.overrides_reader = reader is not None
        self._lock = Lock(folder / LOCK, actor)
        self.store = Store(folder / DATABASE, self._lock.holder)
        self.cache = cache or self.store.cache
        self._start_afresh()
        self._finish_scrubbing()

    @property
    def lock(self) -> AbstractContextManager[None]:
        """Held while the workflow or the cases change, so that each is tested on the last."""
        return self._locked()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self.store.db.read_only:
            raise StoreError(f"{self.folder} cannot be changed. {READ_ONLY}")
        # The work begins before the wait, since it may be waiting for a `forget`.
        with self.under_way(), self._lock:
            yield

    @contextmanager
    def under_way(self, began: int | None = None) -> Iterator[None]:
        """Work that `forget` overtakes is refused, and what it had read is dropped."""
        try:
            with self.store.contracts.under_way(began):
                yield
        except ForgottenError:
            self._start_afresh()
            drop_memos()
            raise

    def _start_afresh(self) -> None:
        self._erasures = self.store.contracts.erasures()
        self._engine: tuple[object, Engine] | None = None
        self.ledger = Ledger(self.store, lambda: self.config.we_are)
        self.overview = Overview(self.store)
        self._playbook = lru_cache(1)(parse_playbook)
        self._config: tuple[str, Config] | None = None

    def drop_forgotten(self) -> None:
        """Let go of all that was read, if this process or another has forgotten a contract."""
        if self._erasures != self.store.contracts.erasures():
            self._start_afresh()
            drop_memos()

    def _finish_scrubbing(self) -> None:
        """After a `forget` that was killed or short of room. Opening a project never waits."""
        db = self.store.db
        with suppress(StoreError):
            if db.unscrubbed and not db.read_only and self._lock.take():
                try:
                    db.scrub(wait=0)
                finally:
                    self._lock.release()

    @property
    def config(self) -> Config:
        """Parsed again only after an edit, since a correction asks once for each case."""
        text, known = read_typed(self.folder / CONFIG), self._config
        if known is None or known[0] != text:
            named = self._reader if isinstance(self._reader, str) else None
            known = self._config = text, read_config(self.folder).overridden(named, self._model)
        return known[1]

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
        if (known := self._engine) is None or known[0] != key:
            own = None if isinstance(self._reader, str) else self._reader
            parts = self.folder, config, self.cache, own, self._support
            known = self._engine = key, Engine(*parts, Experiences(self.ledger))
        return known[1]

    def current(self) -> Workflow:
        """The workflow that a review would use now. Reading it writes nothing."""
        return self._reconcile()[1]

    def pin_detector(self) -> None:
        if self._support is None and self.config.support_model is None:
            from corrigenda.verifier.support import RETRY, STAND_IN

            self.configure(support_model=(chosen := choose_support_model()))
            if chosen == STAND_IN:
                log.warning("This project will keep the stand-in. %s", RETRY)

    def workflow(
        self, by: str | None = None, *, announce: bool = True, pin: bool = True
    ) -> Workflow:
        """The current workflow, first stored under a new number if a file was edited."""
        if pin:
            self.pin_detector()
        stored, wanted = self._reconcile()
        if stored and stored.fingerprint == wanted.fingerprint:
            return stored
        with self.lock:
            stored, wanted = self._reconcile()
            if stored and stored.fingerprint == wanted.fingerprint:
                return stored
            wanted = wanted.model_copy(update={"number": wanted.number + 1})
            change = Change(kind="setup", why=_edited(stored, wanted), by=author(by), at=now())
            self.ledger.append(wanted, self.ledger.revoking(change, wanted))
            if announce and stored and stored.reader != wanted.reader:
                effect = reader_change(self.store, stored, self.engine.reader)
                log.warning(
                    "%s `corrigenda refresh` brings the project up to date.", effect.message
                )
            return wanted

    def plan(self, by: str, *, dry_run: bool = False) -> Plan:
        """Make one only while holding the lock."""
        self._lock.sign(actor(by))
        workflow = self.workflow()
        bench = self.engine.bench
        return Plan(self.ledger, bench, workflow, by, guarded=self.guarded, dry_run=dry_run)

    def _reconcile(self) -> tuple[Workflow | None, Workflow]:
        self.drop_forgotten()
        engine, playbook = self.engine, self.playbook
        with self.store.db.transaction(write=False):
            number = self.store.workflows.last_number()
            stored = self.ledger.workflow(number) if number else None
        return stored, Workflow(
            number=number,
            playbook=playbook,
            reader=engine.reader.name,
            gate=engine.gate.identity,
            lessons=self.ledger.lessons_for(stored, playbook) if stored else {},
        )


def _edited(before: Workflow | None, after: Workflow) -> str:
    if before is None:
        return "The project's first workflow."
    edits = []
    if before.playbook != after.playbook:
        edits.append("The playbook changed.")
    if before.reader != after.reader:
        edits.append(f"The reader changed from {before.reader} to {after.reader}.")
    if before.gate != after.gate:
        edits.append("The gate changed.")
    return " ".join(edits)
