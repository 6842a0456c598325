"""A whole run: draw the contracts, hold the chats, score them, and write the report."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from corrigenda.core.dataset import load_dataset
from corrigenda.eval.trajectory.agent import Arm
from corrigenda.eval.trajectory.arms import make_arms
from corrigenda.eval.trajectory.journal import Journal
from corrigenda.eval.trajectory.protocol import Progress, Run, StoppedError
from corrigenda.eval.trajectory.report import write_report
from corrigenda.eval.trajectory.results import Results, Row
from corrigenda.eval.trajectory.sample import draw
from corrigenda.eval.trajectory.settings import Settings

log = logging.getLogger("corrigenda")


@dataclass(frozen=True)
class Trajectories:
    rows: list[Row]
    stopped: str | None
    """Why the run ended early, if it did."""


def measure_trajectories(
    settings: Settings, out: Path, progress: Progress = lambda doing, done, total: None
) -> Trajectories:
    """Run, or resume what was begun in `out`."""
    teach = load_dataset(settings.teach, split=settings.teach_split)
    sample = draw(teach, load_dataset(settings.probe, split=settings.probe_split), settings)
    journal = Journal(out)
    with journal.held():
        if settings.support_model is None:
            # A run keeps its detector, even if a better one can be downloaded by now.
            pinned = [
                arm.get("support_model") for arm in journal.recorded().get("arms", {}).values()
            ]
            settings = settings.model_copy(
                update={"support_model": next(filter(None, pinned), None)}
            )
        arms = make_arms(settings, sample, journal.scratch)
        record = journal.begin(settings, sample, arms)
        warnings = [*sample.warnings, *_unfairness(arms)]
        for warning in warnings:
            log.warning("%s", warning)

        run, stopped = Run(settings, sample, arms, journal), None
        try:
            run.finish(progress)
        except StoppedError as error:
            stopped = str(error)
        for warning in _losses(run):
            log.warning("%s", warning)
            warnings.append(warning)
        results = Results(run)
        unfinished = [f"This run is unfinished. {stopped}"] if stopped else []
        write_report(out, results, record, [*unfinished, *warnings])
    return Trajectories(results.rows, stopped)


def _unfairness(arms: Sequence[Arm]) -> Iterator[str]:
    models = {arm.name: arm.model for arm in arms if arm.model}
    if len(set(models.values())) > 1:
        uses = ", ".join(f"{name} uses {model}" for name, model in models.items())
        yield f"The arms' models differ ({uses}), so a gap may be the model's and not the method's."
    yield from dict.fromkeys(warning for arm in arms for warning in arm.warnings)


def _losses(run: Run) -> Iterator[str]:
    for arm in run.arms:
        for teaching, what in ((True, "teaching"), (False, "probe")):
            chats = [
                c for p, c in run.chats.items() if (p.arm, p.kind == "teach") == (arm, teaching)
            ]
            if errors := [chat.error for chat in chats if chat.error]:
                yield f"{arm}: {len(errors)} of {len(chats)} {what} chats failed: {errors[0]}"
