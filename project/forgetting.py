"""Forgetting a contract: which versions go, erasing them, and saying what is left."""

from collections.abc import Sequence

from corrigenda.core.errors import ProjectError, StoreError
from corrigenda.method import forgetting
from corrigenda.project.backups import remove_leftovers
from corrigenda.project.queue_notes import left_in_queues
from corrigenda.project.results import Withdrawal
from corrigenda.project.sources import Source, name_of
from corrigenda.project.versions import Version, Versions, find_versions
from corrigenda.project.withdrawals import retested
from corrigenda.project.workspace import Workspace

READERS_SECONDS = 10.0
"""How long other programs have to finish reading, before the rewrite is left for later."""


class Forgotten(Withdrawal):
    """What `forget` erased, and what it did not."""

    erased: tuple[Version, ...] = ()
    kept: tuple[Version, ...] = ()
    """Contracts of the same file name that are still in the project."""
    warnings: tuple[str, ...] = ()
    """Where erased words may remain on the disk, and until when."""


def forget(ws: Workspace, source: Source, chosen: Sequence[str] | None, *, by: str) -> Forgotten:
    """Once the erasure is saved nothing is an error, for an error would say that it was not."""
    found = find_versions(ws, source)  # Reading a scan is slow, so it is done outside the lock.
    known = {each.contract: each for each in (*found.own, *found.namesakes)}
    ids = [each.contract for each in found.own] if chosen is None else list(dict.fromkeys(chosen))
    if strange := [id for id in ids if id not in known]:
        raise ProjectError(
            f"{strange[0]} is no stored version of {name_of(source)}, so nothing was erased."
        )
    if found.own and not ids:
        raise ProjectError(f"No version of {name_of(source)} was chosen, so nothing was erased.")
    with ws.lock:
        if not ids:
            raise _nothing_stored(ws, name_of(source), found, by)
        plan = ws.plan(by)
        # The text that the file has now gets a tombstone too, in case a batch is about to store it.
        forgetting.forget(plan, [*ids, *filter(None, [found.unstored])])
        plan.commit()
        warnings = _clear_up(ws)
        result = Forgotten(
            workflow=plan.workflow.number,
            retested=retested(ws, plan),
            erased=tuple(known.pop(id) for id in ids),
            kept=tuple(known.values()),
            warnings=warnings,
        )
    del plan  # It holds the old lessons, and the bench's readings.
    ws.drop_forgotten()
    return result


def _nothing_stored(ws: Workspace, name: str, found: Versions, by: str) -> ProjectError:
    """A review that was interrupted, or is still running, may have left words all the same."""
    with ws.store.db.transaction():
        if found.unstored and ws.store.contracts.get(found.unstored) is None:
            ws.store.contracts.erase(found.unstored, by=by)
        ws.store.cache.purge()
    warnings = _clear_up(ws)
    ws.drop_forgotten()
    advice = "If it was reviewed under another name and has changed since, give that name."
    if alike := "; ".join(map(str, found.namesakes)):
        advice = f"These have the same file name; forget any by its id: {alike}."
    said = f"{name} is not in this project, by its path or by its text, so no contract was erased."
    return ProjectError(" ".join((said, advice, *warnings)))


def _clear_up(ws: Workspace) -> tuple[str, ...]:
    warnings = left_in_queues(ws.folder)
    try:
        remove_leftovers(ws.folder)
    except OSError as error:
        warnings.append(
            f"{error.filename} is left from a backup or restore and could not be removed:"
            f" {error.strerror}. Delete it, for it may hold erased words."
        )
    try:
        ws.store.db.scrub(READERS_SECONDS)
    except StoreError as error:
        warnings.append(
            "Erased words may remain in the database's files until those are rewritten, which is"
            f" tried again whenever the project is opened. {error}"
        )
    return tuple(warnings)
