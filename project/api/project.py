"""The public API. The CLI, the web desk, the MCP server and the evals are thin callers of it."""

from pathlib import Path
from typing import Self

from corrigenda.core.cache import Cache
from corrigenda.core.changes import Check
from corrigenda.core.playbook import Playbook
from corrigenda.project import backups, batch, doctor
from corrigenda.project.accounts import changes, seats
from corrigenda.project.accounts.roles import needs
from corrigenda.project.api.correcting import Correcting
from corrigenda.project.api.people import People
from corrigenda.project.api.reviewing import Reviewing
from corrigenda.project.api.settings import Settings
from corrigenda.project.authors import author
from corrigenda.project.config import CONFIG
from corrigenda.project.extractor import Extractor
from corrigenda.project.new_folder import create
from corrigenda.project.workspace import Workspace
from corrigenda.verifier.support import SupportModel
from corrigenda.workflows.reader import Reader


class Project(Settings, Reviewing, Correcting, People):
    """A folder with a config, a playbook and a database. Threads and processes may share it.

    Wherever a contract is wanted, give a `Contract`, a path, or a stored contract's id or name.
    `by` names the person acting; it defaults to `CORRIGENDA_USER`, then the login name. Once
    there are accounts, she is held to the role that each method `needs`.
    """

    def __init__(
        self,
        folder: str | Path = ".",
        *,
        reader: Reader | str | None = None,
        model: str | None = None,
        support: SupportModel | None = None,
        cache: Cache | None = None,
        untested: bool = False,
    ) -> None:
        """Open a project. The options override its config for this object alone.

        `reader` is a reader, an installed reader's name, or `module:name`.
        A `cache` of your own is beyond the reach of `forget`. `untested` adopts changes without
        tests or margin, and exists for the eval that measures what those are worth.
        """
        self.folder = Path(folder).absolute()
        self.workspace = Workspace(
            self.folder,
            reader=reader,
            model=model,
            support=support,
            cache=cache,
            guarded=not untested,
        )
        """The parts behind the API, for Corrigenda's own modules. It may change in any release."""
        self._extractor = Extractor(batch.TIMEOUT, children=4)
        self._seat = seats.terminal

    @classmethod
    @needs("anyone")
    def init(
        cls,
        folder: str | Path,
        *,
        playbook: str | Path | Playbook | None = None,
        untrained: bool = False,
        exist_ok: bool = False,
        **settings: object,
    ) -> Self:
        """Make a project, by default with the NDA playbook. `settings` go into its config."""
        if not (exist_ok and Path(folder, CONFIG).exists()):
            weights = {"weights": "none"} if untrained else {}
            create(Path(folder), playbook, {**settings, **weights}, exist_ok)
        return cls(folder)

    @needs("anyone")
    def close(self) -> None:
        self._extractor.close()
        self.workspace.store.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @needs("admin")
    def backup(self, path: str | Path) -> None:
        """Write the whole project to one new file. Others may go on working meanwhile."""
        backups.backup(self.workspace, Path(path))

    @classmethod
    @needs("anyone")
    def restore(cls, backup: str | Path, folder: str | Path) -> Self:
        """Unpack a backup into a folder that holds no project. Sessions and API tokens end."""
        backups.restore(Path(backup), Path(folder))
        restored = cls(folder)
        changes.after_restore(restored.workspace, by=author())
        return restored

    @needs("anyone")
    def doctor(self) -> list[Check]:
        """Check the database, every saved quote, and the models. It runs on damaged accounts."""
        return doctor.examine(self.workspace)
