"""Changing a project's reader on purpose."""

from dataclasses import replace

from corrigenda.core.errors import ProjectError
from corrigenda.core.typed import read_typed
from corrigenda.project.config import CONFIG, edit_config
from corrigenda.project.reader_change import reader_change
from corrigenda.project.results import ReaderChange
from corrigenda.project.withdrawals import relearn
from corrigenda.project.workspace import Workspace


def switch(ws: Workspace, name: str, *, by: str, dry_run: bool) -> ReaderChange:
    """If the teaching fails part-way, the reader has changed, and `refresh` finishes the job."""
    with ws.lock:
        if ws.overrides_reader:
            raise ProjectError("This project was opened with another reader; open it without one.")
        edit_config(read_typed(ws.folder / CONFIG), reader=name)  # Refuses a name that is unfit.
        # The present reader is not opened, since it may be one that is no longer installed.
        engine = replace(ws.engine, config=ws.config.overridden(name, None))
        if number := ws.store.workflows.last_number():
            effect = reader_change(ws.store, ws.ledger.workflow(number), engine.reader)
        else:
            message = f"The reader will be {engine.reader.name}. Nothing has been reviewed yet."
            effect = ReaderChange(before="", after=engine.reader.name, message=message)
        if dry_run:
            return effect
        ws.configure(reader=name)
        if not number:
            return effect
        ws.workflow(by, announce=False)
        return effect.model_copy(update={"retested": relearn(ws, by=by)})
