"""`eval trajectory` and `eval fetch`."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from corrigenda.cli.base import AsJson, ProjectDir, eval_app, project_folder, reader_option
from corrigenda.cli.output import emit, out, plain, say
from corrigenda.cli.train import stage_bar
from corrigenda.core.errors import CorrigendaError

if TYPE_CHECKING:
    from corrigenda.eval.intervals import Estimate
    from corrigenda.eval.trajectory.results import Row

ARMS = ("method", "untested", "agents-md", "codex", "codex-method", "prior")


class FeedbackMode(StrEnum):
    one = "one"
    all = "all"


@eval_app.command()
def trajectory(
    teach: Annotated[
        Path, typer.Option(metavar="FILE", help="To teach on: ContractNLI's JSON, or its zip.")
    ],
    probe: Annotated[Path, typer.Option(metavar="FILE", help="To probe on, in the same format.")],
    folder: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="For the report. A run here is resumed.")
    ] = Path("trajectory"),
    arms: Annotated[
        str, typer.Option(metavar="A,B", help=f"From {', '.join(ARMS)}, or FILE.py:CLASS.")
    ] = "method,untested,prior",
    feedback: Annotated[
        FeedbackMode, typer.Option(help="Correct one error, or all and approve the rest.")
    ] = FeedbackMode.one,
    seed: Annotated[int, typer.Option(help="Picks the contracts, and the errors to correct.")] = 0,
    teach_count: Annotated[
        int | None, typer.Option(min=1, help="Teaching contracts. Default: 16.")
    ] = None,
    probe_count: Annotated[int, typer.Option(min=1, help="Unseen contracts in a probe.")] = 24,
    checkpoints: Annotated[
        str | None,
        typer.Option(metavar="0,8,16", help="When to probe. Default: first, halfway and last."),
    ] = None,
    repeats: Annotated[
        int, typer.Option(min=1, help="Runs, each on other teaching contracts.")
    ] = 1,
    noise: Annotated[
        bool, typer.Option(help="Have arms that sample answer the last probe twice.")
    ] = True,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, help="Start no chat once the run has used so many.")
    ] = None,
    reader: Annotated[str, reader_option("The reader of method and untested.")] = "local",
    trained: Annotated[
        bool, typer.Option("--trained/--untrained", help="Start from the shipped NDA weights.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="For every arm that calls a language model.")
    ] = None,
    reasoning_effort: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="For the same arms, such as low.")
    ] = None,
    codex: Annotated[str, typer.Option(metavar="PATH", help="The Codex CLI.")] = "codex",
    teach_split: Annotated[str, typer.Option(help="Which part of a zip to teach on.")] = "train",
    probe_split: Annotated[str, typer.Option(help="Which part of a zip to probe on.")] = "dev",
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Correct agents again and again, and count what each invents and breaks on unseen contracts.

    A project, if there is one, lends its model settings and support model. It is not changed.

    Example: `corrigenda eval trajectory --teach train.json --probe dev.json --out run`
    """
    names, points = _arms(arms), _checkpoints(checkpoints, teach_count)

    from corrigenda.eval.trajectory.measure import measure_trajectories
    from corrigenda.eval.trajectory.settings import Settings
    from corrigenda.project.config import CONFIG, Config, read_config

    home = project_folder(project)
    config = read_config(home) if project or (home / CONFIG).exists() else Config()
    chosen = {"model": model, "reasoning_effort": reasoning_effort}
    settings = Settings(
        teach=teach,
        probe=probe,
        teach_split=teach_split,
        probe_split=probe_split,
        teach_count=teach_count or 16,
        probe_count=probe_count,
        checkpoints=points,
        arms=names,
        feedback=feedback.value,
        seed=seed,
        repeats=repeats,
        noise=noise,
        reader=reader,
        trained=trained,
        support_model=config.support_model,
        openai=config.openai.model_copy(update={k: v for k, v in chosen.items() if v}),
        readers=config.readers,
        codex=codex,
        max_tokens=max_tokens,
    )
    with stage_bar() as bar:
        result = measure_trajectories(
            settings,
            folder,
            lambda doing, done, total: bar.update(
                bar.task_ids[0], description=doing, completed=done, total=total
            ),
        )
    if as_json:
        for row in result.rows:
            emit(row)
    elif result.rows:
        _show(result.rows)
        say(f"Report: {folder / 'report.html'}")
    if result.stopped:
        raise CorrigendaError(result.stopped)


@eval_app.command()
def fetch(
    target: Annotated[
        Path, typer.Option("--out", metavar="FILE", help="Where to save it; a folder will do.")
    ] = Path("contract-nli.zip"),
    url: Annotated[str | None, typer.Option(help="A mirror of the archive.")] = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Download ContractNLI's official zip, which `eval` and `train` read as it is."""
    from corrigenda.eval import fetch as source

    if target.is_dir() or not (target.suffix or target.exists()):
        target /= "contract-nli.zip"
    counts = source.fetch(target, url or source.CONTRACT_NLI)
    if as_json:
        emit({"file": str(target), **counts})
    else:
        say(f"{target} holds {counts['train']} training and {counts['dev']} development NDAs.")
        say(source.CREDIT)


def _arms(words: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(filter(None, map(str.strip, words.split(",")))))
    unknown = [name for name in names if name not in ARMS and ":" not in name]
    if unknown or not names:
        raise typer.BadParameter(
            f"There is no arm “{''.join(unknown[:1])}”. Use {', '.join(ARMS)}, or FILE.py:CLASS.",
            param_hint="--arms",
        )
    return names


def _checkpoints(words: str | None, teach_count: int | None) -> tuple[int, ...]:
    if words is None:
        return ()
    parts = words.replace(",", " ").split()
    if not parts or not all(part.isdecimal() for part in parts):
        raise typer.BadParameter("Give whole numbers, such as 0,8,16.", param_hint="--checkpoints")
    points = tuple(map(int, parts))
    if teach_count and max(points) > teach_count:
        raise typer.BadParameter("None can be past --teach-count.", param_hint="--checkpoints")
    return (*points, teach_count) if teach_count else points


def _show(rows: Sequence["Row"]) -> None:
    table = Table("Arm", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for title in ("Taught", "Right", "Fixed", "Broken", "Invented", "Flagged", "Blocked", "Failed"):
        table.add_column(title, justify="right", no_wrap=True)
    for row in rows:
        by_construction = row.invented_by_construction and not row.invented_attempted
        invented = "0*" if by_construction else f"{row.invented} ({row.invented_attempted})"
        cells = row.arm, row.checkpoint, f"{row.right}/{row.answers}", row.fixed, row.broken
        table.add_row(*map(plain, (*cells, invented, row.needs_review, row.blocked, row.failed)))
    out.print(table)
    if not all(row.invented_by_construction for row in rows):
        say("Invented citations are those delivered, and in brackets those attempted.")
    if any(row.invented_by_construction for row in rows):
        say("* By construction: the arm can only copy passages.")
    last = {row.arm: row for row in rows}.values()
    for ours, theirs in combinations(last, 2):
        if gap := ours.versus.get(theirs.arm):
            say(
                f"{ours.arm} less {theirs.arm} at {ours.checkpoint}, per 100: "
                f"right {_points(gap.accuracy)}, broken so far {_points(gap.broken_so_far)}"
            )
    for row in last:
        if row.noise:
            say(f"{row.arm}, noise on a rerun: {row.noise.fixed} fixed, {row.noise.broken} broken")


def _points(estimate: "Estimate") -> str:
    figures = (estimate.value, estimate.low, estimate.high)
    value, *ends = (f"{100 * figure:+.1f}" for figure in figures if figure is not None)
    return f"{value} [{', '.join(ends)}]" if ends else value
