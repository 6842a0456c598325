"""Reviewing, and what is done with a review."""

from collections.abc import Generator, Iterable, Sequence
from typing import TYPE_CHECKING

from corrigenda.core.answers import Answer, Failure, Review
from corrigenda.project import (
    batch,
    guidance,
    redrafts,
    reviews,
    submissions,
    withdrawals,
)
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.contracts import Contracts
from corrigenda.project.api.overview import Overview
from corrigenda.project.authors import author
from corrigenda.project.own_reader import require_own_reader
from corrigenda.project.redlines import sending
from corrigenda.project.redlines.points import Choice
from corrigenda.project.redlines.sending import Redline
from corrigenda.project.redrafts import Redraft
from corrigenda.project.results import (
    Retested,
)
from corrigenda.project.sources import Source
from corrigenda.workflows.check import Given

if TYPE_CHECKING:
    from langgraph.types import Checkpointer

    from corrigenda.workflows.graph import ReviewGraph


class Reviewing(Contracts, Overview):
    @needs("viewer")
    def is_reviewed(self, source: Source) -> bool:
        return self.workspace.store.reviews.latest(self.read(source).id) is not None

    @needs("reviewer")
    def review(self, source: Source, *, we_are: str | Sequence[str] | None = None) -> Review:
        """Review and save. Questions that the current workflow has answered are not run again."""
        with self._taking(source) as contract:
            sided = contract if we_are is None else self.set_side(contract, we_are)
            return reviews.review(self.workspace, self.workspace.workflow(), sided)

    @needs("reviewer")
    def review_many(
        self,
        sources: Iterable[Source],
        *,
        timeout: float = batch.TIMEOUT,
        queue: str | None = None,
        we_are: Sequence[str] | None = None,
    ) -> Generator[Review | Failure, None, None]:
        """One result for each source or member of one, in order, each saved before it is yielded.

        `timeout` bounds the seconds spent reading one file. With a PostgreSQL URL as `queue`,
        the reviews run on `corrigenda worker` processes.
        """
        runner = None
        if queue:
            from corrigenda.project.queue.coordinator import Coordinator

            runner = Coordinator(self.workspace, queue)
        return batch.review_many(
            self.workspace,
            sources,
            timeout=timeout,
            runner=runner,
            we_are=we_are,
            by=self._author(),
        )

    @needs("reviewer")
    def answer(self, source: Source) -> tuple[Answer, ...]:
        """The workflow's own answers, checked and gated. None is saved or confirmed."""
        contract = self.read(source)
        workflow = self.workspace.workflow()
        answers, _ = reviews.run_questions(self.workspace.engine, workflow, contract)
        return tuple(reviews.placed(workflow.playbook.question(a.id), a) for a in answers)

    @needs("reviewer")
    def submit(self, source: Source, drafts: Iterable[Given], *, reader: str = "agent") -> Review:
        """Save another agent's answers, through the quote check and the gate."""
        with self._taking(source) as contract:
            return submissions.submit(self.workspace, contract, drafts, reader=reader)

    @needs("viewer")
    def guidance(self, questions: Sequence[int | str] = ()) -> str:
        """What lawyers have taught, as text for your own agent's prompt. It quotes contracts."""
        return guidance.guidance(self.workspace, questions)

    @needs("viewer")
    def saved(self, source: Source) -> Review:
        """A saved review as it stands, with outdated answers marked."""
        return reviews.show(self.workspace, self.workspace.current(), self.read(source))

    @needs("teacher")
    def relearn(self, *, by: str | None = None) -> tuple[Retested, ...]:
        """Teach the cases that are untested or now fail, and all of them to a new reader."""
        require_own_reader(self.workspace)
        return withdrawals.relearn(self.workspace, by=author(by))

    @needs("reviewer")
    def refresh(self, *, by: str | None = None) -> list[Review | Failure]:
        """Relearn, if a teacher asks, then rerun the changed questions. Each lists its `moves`."""
        if self.may("teacher"):
            self.relearn(by=by)
        return list(self.review_many(self.outdated()))

    @needs("reviewer")
    def revise(self, new: Source, *, revises: Source) -> Redraft:
        """Review a redraft: which answers moved, which of our points they took, and what else."""
        with self._taking(new) as redraft, self._taking(revises) as earlier:
            return redrafts.revise(self.workspace, redraft, earlier, by=self._author())

    @needs("viewer")
    def compare(self, new: Source, old: Source) -> Redraft:
        """The same from the saved reviews, running nothing."""
        return redrafts.compare(self.workspace, self.read(new), self.read(old))

    @needs("viewer")
    def plan_redline(self, source: Source, choices: Sequence[Choice] = ()) -> Redline:
        """What `redline` would do about each departure in the saved review."""
        return sending.plan(self.workspace, self.read(source), source, choices)

    @needs("reviewer")
    def redline(
        self, source: Source, choices: Sequence[Choice] = (), *, by: str | None = None
    ) -> Redline:
        """The saved review's departures as tracked changes under the name `by`, or as a list."""
        with self._taking(source) as contract:
            return sending.write(self.workspace, contract, source, choices, by=author(by))

    @needs("reviewer")
    def graph(
        self, *, save: bool = True, interrupt: bool = False, checkpointer: "Checkpointer" = None
    ) -> "ReviewGraph":
        """The current workflow as a LangGraph graph from `text` to `answers`.

        With `interrupt`, it saves and then pauses when an answer needs review.
        """
        from corrigenda.project.subgraph import review_graph

        return review_graph(self, save=save, ask=interrupt, checkpointer=checkpointer)
