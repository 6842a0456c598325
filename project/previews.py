"""Previewing a correction, and adopting it only if it still does what the preview showed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from corrigenda.core.base import Record, digest
from corrigenda.core.contract import Contract
from corrigenda.project.results import Confirmation, CorrectionResult
from corrigenda.project.workspace import Workspace


class Tested(Record):
    """What a correction did, or would do."""

    saved: bool
    results: tuple[CorrectionResult, ...]
    replaces: tuple[Confirmation, ...] = ()
    """Confirmed answers on this contract that the correction would take the place of."""
    preview: str | None = None
    """Send this back with the correction, to adopt it only if the result is still this one."""
    edited: bool = False
    """Whether it came back unsaved because it is not the correction that was previewed."""
    waits: bool = False
    """Whether it is a reviewer's, which changes nothing until a teacher accepts it."""

    @property
    def readable(self) -> bool:
        return all(result.outcome != "rejected" for result in self.results)


@dataclass(frozen=True)
class Proposed:
    """A person's correction, or a pending one."""

    _ws: Workspace
    contract: Contract
    identity: object
    run: Callable[[bool], Sequence[CorrectionResult]]
    """Takes `dry_run`."""
    stale: Callable[[], bool] = bool
    """Whether it must be previewed before it is adopted."""
    waits: bool = False

    def preview(self) -> Tested:
        with self._ws.lock:
            results = tuple(self.run(True))
            replaces = tuple(case for result in results for case in result.replaces)
            effect = digest(list(map(_effect, results)), [case.case for case in replaces])
            stamp = f"{self._state()}.{digest(self.identity)}.{effect}"
        return Tested(
            saved=False, results=results, replaces=replaces, preview=stamp, waits=self.waits
        )

    def adopt(self, seen: str | None) -> Tested:
        """If the correction or its result is not the one seen, this returns a new preview."""
        with self._ws.lock:
            state, _, shown = (seen or "").partition(".")
            if self.stale() if seen is None else state != self._state():
                fresh = self.preview()
                if not (fresh.preview or "").endswith(f".{shown}"):
                    edited = seen is not None and not shown.startswith(digest(self.identity))
                    return fresh.model_copy(update={"edited": edited})
            results = tuple(self.run(False))
        saved = any(result.outcome != "rejected" for result in results)
        return Tested(saved=saved, results=results, waits=self.waits)

    def _state(self) -> str:
        """All that the tests depend on. While it holds, a second preview would be wasted."""
        store = self._ws.store
        cases = [(c.id, c.wordings) for c in (*store.cases.in_force(), *store.cases.seconding())]
        workflow = self._ws.current().fingerprint
        return digest(self.identity, workflow, cases, list(store.contracts.names()))


def _effect(result: CorrectionResult) -> object:
    """What a lawyer agrees to. Counts and confidences may drift without troubling her."""
    moves = sorted((move.contract, move.was, move.now) for move in result.moves)
    against = [case.case for case in result.conflict.earlier] if result.conflict else []
    drops = sorted((drop.contract, drop.after) for drop in result.drops)
    # The words name the question, whose number may have become another's.
    return result.understood, result.said, result.outcome, result.learned, moves, drops, against
