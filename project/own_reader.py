"""Keeps a built-in reader from taking over, unasked, from one that a caller brought."""

from corrigenda.core.errors import ProjectError
from corrigenda.project.workspace import Workspace
from corrigenda.readers.registry import BUILT_IN


def require_own_reader(ws: Workspace) -> None:
    """A config cannot name such a reader, so a project opened without it would use another."""
    workflows, configured = ws.store.workflows, ws.config.reader
    last = workflows.reader_of(workflows.last_number())
    brought = last and not last.startswith(("local ", "local:", "openai:"))
    if brought and configured in BUILT_IN and not ws.overrides_reader:
        raise ProjectError(
            f'This project was last read by "{last}", so nothing was done.',
            hint="Give that reader again (--reader module:name, or reader= in Python), or change to"
            f" the {configured} reader with `corrigenda reader {configured}`.",
        )
