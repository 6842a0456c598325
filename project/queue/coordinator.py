"""The project's side of a queue: send a job for each contract, and collect its answers."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from corrigenda.core.answers import Usage
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError, ProjectError, StoreError
from corrigenda.memory.reviews import check_answers
from corrigenda.project.batch import Answered
from corrigenda.project.intake import Intake
from corrigenda.project.queue.jobs import Jobs
from corrigenda.project.queue.remote_intake import RemoteIntake
from corrigenda.project.queue.tables import Request, Setup
from corrigenda.project.reviews import stale_questions
from corrigenda.project.workspace import Workspace
from corrigenda.readers.registry import is_import
from corrigenda.workflows.workflow import Workflow


class Coordinator:
    window = 256

    def __init__(self, ws: Workspace, url: str) -> None:
        if ws.engine.own_reader or ws.engine.own_support or is_import(ws.config.reader):
            raise ProjectError("Workers can run only the readers and detectors of a config.")
        self._ws, self._jobs = ws, Jobs(url, ws.folder)
        self._keys: dict[str, str] = {}

    def intake(self, timeout: float) -> Intake:
        return RemoteIntake(self._ws.store.contracts, self._jobs, timeout, self.window)

    def workflow(self) -> Workflow:
        return self._setup.workflow

    @cached_property
    def _setup(self) -> Setup:
        """Pinned for the whole batch."""
        workflow, config = self._ws.workflow(), self._ws.config.for_workers()
        experience = self._ws.engine.experiences(workflow.playbook)
        return Setup(workflow=workflow, config=config, experience=experience)

    @cached_property
    def _setup_key(self) -> str:
        return self._jobs.key(self._setup)

    def _setup_row(self) -> tuple[str | bytes | None, ...]:
        config = self._setup.config
        paths = (self._ws.folder / name for name in (config.weights, config.calibration))
        files = [path.read_bytes() if path.is_file() else None for path in paths]
        return self._setup.model_dump_json(ensure_ascii=True), *files

    def start(
        self, workflow: Workflow, contract: Contract, questions: Sequence[int]
    ) -> Callable[[], Answered]:
        key = self._keys[contract.id] = self._jobs.key(
            self._setup_key, contract.id, list(questions), contract.we_are
        )
        # The file's name stays at home.
        request = Request(
            contract=contract.model_copy(update={"name": "contract"}), questions=tuple(questions)
        )
        self._jobs.send_review(key, request, self._setup_key, self._setup_row)
        return partial(self._collect, key, contract, questions)

    def has_answered(self, contract: Contract) -> bool:
        return contract.id not in self._keys or self._jobs.is_done(self._keys[contract.id])

    def _collect(self, key: str, contract: Contract, questions: Sequence[int]) -> Answered:
        result, _ = self._jobs.collect(key)
        if result is None:
            if stale_questions(self._ws, self.workflow(), contract):
                raise ModelError("Its job was removed from the queue; review it again.")
            return (), Usage()  # Another run of this project collected and saved it.
        if result.error:
            raise ModelError(result.error)
        asked = [(n, self.workflow().playbook.question(n).id) for n in questions]
        if [(answer.question, answer.id) for answer in result.answers] != asked:
            raise ModelError("A worker answered other questions than it was asked.")
        if any(a.kind != self.workflow().playbook.question(a.id).kind for a in result.answers):
            raise ModelError("A worker gave another kind of answer than it was asked for.")
        try:
            check_answers(contract, result.answers)
        except StoreError as error:
            raise ModelError(f"A worker's result was refused. {error}") from error
        return result.answers, result.usage

    def release(self, contract: Contract) -> None:
        if key := self._keys.pop(contract.id, None):
            self._jobs.release(key)

    def close(self) -> None:
        self._jobs.close()
