"""The desk's exports: what goes into each, whose it is, and how long it is kept."""

import threading
import time
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Literal

from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, StoreError
from corrigenda.export import Selection
from corrigenda.export.memo import file_stem
from corrigenda.project.api import Project
from corrigenda.web.export_job import GONE, ExportJob
from corrigenda.web.failures import NotFoundError
from corrigenda.web.grid import Filters
from corrigenda.web.paging import Paging
from corrigenda.web.traffic import Traffic

Format = Literal["xlsx", "csv", "json", "docx", "zip"]
KEPT_MINUTES = 30
"""From when a file was finished, or last downloaded."""
UNOWNED_MINUTES = 1
"""For one that was dismissed while it was being downloaded, or whose caller has hung up."""
WATCH_SECONDS = 1.0
MOST_EACH = 3


def shown_by(project: Project, filters: Filters) -> Selection:
    """What the grid shows: every page of it, in its order."""
    return Selection(project.find(filters), in_words(filters))


def in_words(filters: Filters) -> str:
    """Every condition that is set, whichever fields `Filters` has."""
    fields = set(Filters.model_fields) - {*Paging.model_fields, "sort"}
    conditions = []
    for name, value in filters.model_dump(include=fields, exclude_defaults=True).items():
        label, typed = name.replace("_", " "), Filters.model_fields[name].annotation is str
        words = value if typed else str(value).replace("_", " ")
        conditions.append(label if value is True else f"{label} “{words}”")
    return ", ".join(conditions)


class Exports:
    def __init__(self, project: Project) -> None:
        self._project, self.traffic = project, Traffic()
        self._lock = threading.Lock()
        self._owners: dict[ExportJob, Hashable] = {}
        """Oldest first. One that nobody owns is listed on no page."""
        self._watching = False

    def start(
        self, format: Format, chosen: Selection | Sequence[Contract], owner: Hashable = None
    ) -> ExportJob:
        if isinstance(chosen, Selection):
            name = "reviews (filtered)" if chosen.filters else "reviews"
        else:
            name = f"{file_stem(chosen[0].name)} review"
        if owner is not None and len(own := self.of(owner)) >= MOST_EACH:
            if not (finished := [job for job in own if not job.busy]):
                raise CorrigendaError(
                    f"You have {len(own)} exports under way. Wait for one, or stop it."
                )
            self.dismiss(finished[0])
        job = ExportJob(self._project, format, chosen, f"{name}.{format}", self.traffic.give_way)
        with self._lock:
            self._owners[job] = owner
            if not self._watching:
                self._watching = True
                threading.Thread(target=self._watch, name="exports", daemon=True).start()
        return job

    def of(self, owner: Hashable) -> list[ExportJob]:
        self.sweep()
        return [job for job, whose in self._all() if whose == owner]

    def find(self, id: str, owner: Hashable) -> ExportJob:
        """Someone else's is not told from one that never was."""
        for job in self.of(owner):
            if job.id == id:
                return job
        raise NotFoundError(GONE)

    def dismiss(self, job: ExportJob) -> None:
        """A download that is under way may finish."""
        with self._lock:
            if job.readers and job in self._owners:
                self._owners[job] = None
                return
        self.drop(job)

    def drop(self, job: ExportJob) -> None:
        job.delete()
        with self._lock:
            self._owners.pop(job, None)

    def sweep(self) -> None:
        """Delete the files that are old, and all that were begun before a `forget`."""
        for job, owner in self._all():
            minutes = UNOWNED_MINUTES if owner is None and not job.readers else KEPT_MINUTES
            if not job.busy and time.monotonic() - job.used > 60 * minutes:
                self.drop(job)
        if jobs := self._all():
            erasures = self._project.erasures()
            for job, _ in jobs:
                job.delete_if_overtaken(erasures)

    def close(self) -> None:
        for job, _ in self._all():
            self.drop(job)

    def _all(self) -> list[tuple[ExportJob, Hashable]]:
        with self._lock:
            return list(self._owners.items())

    def _watch(self) -> None:
        """Another process may forget a contract while nobody asks for a page."""
        while True:
            time.sleep(WATCH_SECONDS)
            with suppress(StoreError):  # The next round tries again.
                self.sweep()
            with self._lock:
                if not self._owners:
                    self._watching = False
                    return
