"""The reader, the gate, the playbook, and the workflow that they make."""

from collections.abc import Callable, Mapping
from pathlib import Path

from corrigenda.core.dataset import Dataset
from corrigenda.core.playbook import Playbook, Question
from corrigenda.project import (
    reader_switch,
    rewordings,
)
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.playbooks import Playbooks
from corrigenda.project.authors import author
from corrigenda.project.playbooks import drafts
from corrigenda.project.results import (
    ReaderChange,
)
from corrigenda.verifier.calibration import Calibration
from corrigenda.workflows.workflow import Workflow


class Settings(Playbooks):
    @needs("admin")
    def configure(self, **settings: object) -> None:
        self.workspace.configure(**settings)

    @needs("admin")
    def change_reader(
        self, name: str, *, by: str | None = None, dry_run: bool = False
    ) -> ReaderChange:
        """Make an installed reader the project's own, and teach it every case."""
        return reader_switch.switch(self.workspace, name, by=author(by), dry_run=dry_run)

    @needs("viewer")
    def calibration(self) -> Calibration:
        """The gate's thresholds as they are now."""
        self.workspace.pin_detector()
        return self.workspace.engine.gate.calibration

    @needs("admin")
    def calibrate(
        self,
        dataset: Dataset | None = None,
        *,
        contracts: int = 100,
        out: Path | None = None,
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> Calibration:
        """Fit the gate's thresholds on a data set, or else on the project's own cases."""
        from corrigenda.project.calibration import calibrate

        return calibrate(self.workspace, dataset, contracts=contracts, out=out, progress=progress)

    @needs("admin")
    def set_playbook(self, playbook: Playbook, *, by: str | None = None) -> None:
        rewordings.set_playbook(self.workspace, playbook, by=by)

    @needs("viewer")
    def question_ids(self) -> set[str]:
        """Every id that a question has had here. A new question should take none of them."""
        earlier = self.workspace.store.workflows.wordings().values()
        return {question.id for question in (*earlier, *self.playbook.questions)}

    @needs("viewer")
    def draft_question(
        self, fields: Mapping[str, object], edits: int | str | None = None
    ) -> Question:
        """A new question with these fields, or the one that it `edits`. Nothing is saved."""
        return drafts.draft_question(self.playbook, fields, edits, self.question_ids())

    @needs("viewer")
    def workflow(self, number: int | None = None) -> Workflow:
        """A stored workflow, or the one that a review would use now."""
        return (
            self.workspace.current() if number is None else self.workspace.ledger.workflow(number)
        )

    @needs("viewer")
    def mermaid(self, number: int | None = None) -> str:
        """A workflow's compiled graph, drawn in Mermaid."""
        graph = self.workspace.engine.compile(
            self.workflow(number), save=lambda _, answers: answers
        )
        return graph.get_graph().draw_mermaid()
