"""What the pages and the API share while the desk is open."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Request

from corrigenda.core.base import Record
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError, ProjectError
from corrigenda.export.words import NOTICE, short_name
from corrigenda.project.api import Project
from corrigenda.project.forgetting import Forgotten
from corrigenda.web.access import reviewer
from corrigenda.web.exports import Exports
from corrigenda.web.failures import NotFoundError
from corrigenda.web.notices import Notices
from corrigenda.web.worker import Worker


class About(Record):
    """What answers a contract now."""

    workflow: int
    reader: str
    support_model: str | None
    """None until the first review chooses one."""
    notice: str = NOTICE


class Desk:
    def __init__(self, project: Project, token: str | None, max_upload_mb: int) -> None:
        self.project, self.token, self.max_upload_mb = project, token, max_upload_mb
        self.worker = Worker(project)
        self.notices = Notices()
        self.exports = Exports(project)

    def close(self) -> None:
        self.exports.close()
        self.worker.stop()

    def contract(self, id: str) -> Contract:
        """By id alone, so that no request can name a file on the server."""
        try:
            contract = self.project.contract(id)
        except ProjectError as error:
            raise NotFoundError(error.plain) from error
        return contract.model_copy(update={"name": short_name(contract.name)})

    def signature(self, name: str | None) -> str:
        if by := reviewer(name, shared=self.token is not None):
            return by
        raise CorrigendaError("This desk is shared, so give your name. It is kept with the change.")

    def signature_if_any(self, name: str | None) -> str:
        """For routes that were released without `by`. None must borrow the server's login."""
        return reviewer(name, shared=self.token is not None) or "an unnamed caller of the API"

    def about(self) -> About:
        workflow = self.project.workflow()
        return About(
            workflow=workflow.number,
            reader=workflow.reader,
            support_model=self.project.config.support_model,
        )

    def forget(self, contract: Contract, by: str, also: Sequence[str] = ()) -> Forgotten:
        """`also` has the ids of other versions of it."""
        forgotten = self.project.forget(contract, by=by, versions=[contract.id, *also])
        self.notices.clear()
        self.exports.sweep()
        self.worker.drop_forgotten()
        return forgotten


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


OpenDesk = Annotated[Desk, Depends(_desk)]
