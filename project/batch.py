"""Reviewing many files: streamed, several at a time, and saved one by one in order.

Nothing records a batch itself. What is saved says what is left to do, so a rerun resumes.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from corrigenda.core.answers import Answer, Failure, Review, Usage
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, DocumentError, ModelError, StoreError
from corrigenda.core.typed import storable
from corrigenda.memory.contracts import ForgottenError
from corrigenda.project import reviews
from corrigenda.project.authors import author
from corrigenda.project.intake import Intake, LocalIntake
from corrigenda.project.originals import keep_original
from corrigenda.project.sides import SideError, set_side
from corrigenda.project.sources import Source, name_of
from corrigenda.project.workspace import Workspace
from corrigenda.workflows.workflow import Workflow

TIMEOUT = 300.0
GIVE_UP_AFTER = 5
"""The same model error this many times running is no fault of the files, so asking stops."""

Answered = tuple[Sequence[Answer], Usage]


class Runner(Protocol):
    """Where reviews run: in threads here, or on other machines."""

    window: int
    """How many contracts may be under way, which bounds memory."""

    def intake(self, timeout: float) -> Intake:
        """What reads the files, in the same place."""

    def workflow(self) -> Workflow: ...

    def start(
        self, workflow: Workflow, contract: Contract, questions: Sequence[int]
    ) -> Callable[[], Answered]:
        """Begin a review, and return what waits for its answers."""

    def has_answered(self, contract: Contract) -> bool:
        """Whether that wait is over."""

    def release(self, contract: Contract) -> None:
        """The review has been saved, or has failed."""

    def close(self) -> None: ...


class Threads:
    def __init__(self, ws: Workspace) -> None:
        workers = ws.engine.reader.concurrency
        self._ws, self._pool, self.window = ws, ThreadPoolExecutor(workers), workers + 1
        self._running: dict[str, Future[Answered]] = {}

    def intake(self, timeout: float) -> Intake:
        return LocalIntake(self._ws.store.contracts, timeout)

    def workflow(self) -> Workflow:
        return self._ws.workflow()

    def start(
        self, workflow: Workflow, contract: Contract, questions: Sequence[int]
    ) -> Callable[[], Answered]:
        job = partial(reviews.run_questions, self._ws.engine, workflow, contract, questions)
        self._running[contract.id] = self._pool.submit(copy_context().run, job)
        return self._running[contract.id].result

    def has_answered(self, contract: Contract) -> bool:
        return contract.id not in self._running or self._running[contract.id].done()

    def release(self, contract: Contract) -> None:
        self._running.pop(contract.id, None)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


@dataclass
class Started:
    workflow: Workflow
    contract: Contract
    source: Source
    wait: Callable[[], Answered] | None = None


def review_many(
    ws: Workspace,
    sources: Iterable[Source],
    *,
    timeout: float = TIMEOUT,
    runner: Runner | None = None,
    we_are: Sequence[str] | None = None,
    by: str | None = None,
) -> Generator[Review | Failure, None, None]:
    with closing(runner or Threads(ws)) as running, closing(running.intake(timeout)) as intake:
        batch = Batch(ws, running, intake)
        for source in intake.sources(sources):
            if source is None:
                while batch.oldest_is_ready():
                    yield batch.finish_oldest()
                continue
            batch.take(source, we_are, by)
            if len(batch.under_way) >= running.window:
                yield batch.finish_oldest()
        while batch.under_way:
            yield batch.finish_oldest()


class Batch:
    def __init__(self, ws: Workspace, runner: Runner, intake: Intake) -> None:
        self._ws, self._runner, self._intake = ws, runner, intake
        self.began = ws.store.contracts.erasures()
        self.under_way: deque[Started | Failure] = deque()
        self._errors: deque[str] = deque(maxlen=GIVE_UP_AFTER)

    def take(self, source: Source | Failure, we_are: Sequence[str] | None, by: str | None) -> None:
        if isinstance(source, Failure):
            self.under_way.append(source)
            return
        ws = self._ws
        try:
            contract = ws.ledger.sided(self._intake.locate(source))
            with ws.under_way(self.began):
                ws.store.contracts.refuse_forgotten(contract)
                if we_are is not None:
                    contract = set_side(ws, contract, we_are, by=author(by))
            self._start(contract, source)
        except (DocumentError, SideError, ForgottenError) as error:
            self.under_way.append(Failure(file=name_of(source), error=storable(str(error))))

    def _start(self, contract: Contract, source: Source) -> None:
        started = Started(self._runner.workflow(), contract, source)
        # A duplicate waits its turn, by when the first copy has been saved.
        if all(isinstance(x, Failure) or x.contract.id != contract.id for x in self.under_way):
            started.wait = self._begin(started)
        self.under_way.append(started)

    def oldest_is_ready(self) -> bool:
        if not self.under_way:
            return False
        oldest = self.under_way[0]
        return isinstance(oldest, Failure) or self._runner.has_answered(oldest.contract)

    def finish_oldest(self) -> Review | Failure:
        result = self._finish(self.under_way.popleft())
        self._intake.release_oldest()
        return result

    def _finish(self, started: Started | Failure) -> Review | Failure:
        if isinstance(started, Failure):
            return started
        workflow, contract = started.workflow, started.contract
        wait = started.wait or self._begin(started)
        try:
            answered = wait() if wait else None
        except StoreError:
            raise
        except Exception as error:  # Whatever one contract provokes must not end the batch.
            cause = str(error) if isinstance(error, CorrigendaError) else repr(error)
            self._errors.append(cause if isinstance(error, ModelError) else contract.id)
            self._runner.release(contract)
            return Failure(file=contract.name, error=f"{contract.name} was not reviewed: {cause}")
        try:
            with self._ws.under_way(self.began):
                review = reviews.conclude(self._ws, workflow, contract, answered)
        except ForgottenError as error:
            self._runner.release(contract)
            return Failure(file=contract.name, error=str(error))
        keep_original(self._ws, contract, started.source)
        if wait:
            self._errors.clear()
            self._runner.release(contract)
        return review

    def _begin(self, started: Started) -> Callable[[], Answered] | None:
        stale = reviews.stale_questions(self._ws, started.workflow, started.contract)
        if not stale:
            return None
        if len(self._errors) == GIVE_UP_AFTER and len(set(self._errors)) == 1:
            error = ModelError(self._errors[0])

            def refuse() -> Answered:
                raise error

            return refuse
        return self._runner.start(started.workflow, started.contract, stale)
