"""Starting, replacing, reordering and trying out the playbook."""

from corrigenda.core.playbook_files import Format, export_playbook
from corrigenda.core.question import Question
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.base import Base
from corrigenda.project.playbooks import earlier, order, replacement, tryout
from corrigenda.project.playbooks.earlier import EarlierPlaybook
from corrigenda.project.playbooks.replacement import Replacement, Start
from corrigenda.project.playbooks.tryout import SAMPLE, Tryout


class Playbooks(Base):
    @needs("admin")
    def replace_playbook(
        self,
        start: Start,
        *,
        by: str | None = None,
        dry_run: bool = False,
        preview: str | None = None,
    ) -> Replacement:
        """Take a shipped playbook by its name, a file, or an earlier workflow's by its number.

        A question that the project has asked keeps its confirmations, and no other gets them.
        Given the `preview` of a dry run, this saves nothing if the result would now be another.
        """
        return replacement.replace(self.workspace, start, by=by, dry_run=dry_run, preview=preview)

    @needs("viewer")
    def earlier_playbooks(self, limit: int = 10) -> list[EarlierPlaybook]:
        """Those to go back to, newest first. The last that was replaced whole is always listed."""
        return earlier.earlier_playbooks(self.workspace, limit)

    @needs("viewer")
    def export_playbook(self, format: Format = "xlsx") -> bytes:
        """A file that can be edited, and imported again without losing a confirmation."""
        return export_playbook(self.playbook, format)

    @needs("admin")
    def move_question(self, question: int | str, to: int, *, by: str | None = None) -> Question:
        """Put a question in the place `to`, and number them all from 1. No answer is outdated."""
        return order.move_question(self.workspace, question, to, by=by)

    @needs("admin")
    def try_question(
        self, question: Question, *, start: int = 0, count: int = SAMPLE, by: str | None = None
    ) -> Tryout:
        """Answer a new or edited question on `count` stored contracts, and store nothing."""
        return tryout.try_question(self.workspace, question, start, count)

    @needs("viewer")
    def gives_up_training(self, question: Question) -> bool:
        """Whether saving this wording would give up weights that the reader was trained with."""
        return replacement.gives_up_training(self.workspace, question)
