"""`train`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress

from corrigenda.cli.base import AsJson, ProjectDir, app
from corrigenda.cli.output import count, emit, err, say, warn
from corrigenda.core.errors import CorrigendaError

DatasetPath = Annotated[
    Path, typer.Argument(metavar="DATASET", help="JSON in ContractNLI's format, or its zip.")
]


def stage_bar() -> Progress:
    """A progress bar for work that reports through a callback. It has one task."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=err, transient=True, disable=not err.is_terminal)
    bar.add_task("Starting", total=None)
    return bar


@app.command(rich_help_panel="Set up")
def train(
    dataset: DatasetPath,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")],
    split: Annotated[str, typer.Option(help="Which part of a zip to train on.")] = "train",
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Train weights for the local reader on labelled contracts. No project is changed.

    Example: `corrigenda train leases.json --out leases.safetensors`
    """
    from corrigenda.core.dataset import load_dataset
    from corrigenda.project.config import CONFIG, write_private
    from corrigenda.readers.local import trained

    labelled = load_dataset(dataset, split=split)
    # Training takes minutes, so find out first whether its result can be kept.
    if out.is_dir() or not out.parent.is_dir() or (out.exists() and out.samefile(dataset)):
        raise CorrigendaError(f"{out} cannot take the weights; name a new file in a folder.")
    with stage_bar() as bar:
        weights = trained.train(
            labelled,
            progress=lambda stage, done, total: bar.update(
                bar.task_ids[0], description=stage, completed=done, total=total
            ),
        )
    write_private(out, weights.data)
    left_out = [q.id for q in labelled.playbook.questions if not weights.covers(q)]
    if left_out:
        warn(f"No contract is labelled for {', '.join(left_out)}, so the weights leave that out.")
    questions = len(labelled.playbook.questions) - len(left_out)
    contracts = sum(weights.has_seen(example.contract) for example in labelled.examples)
    if as_json:
        emit(
            {
                "file": str(out),
                "weights": weights.name,
                "questions": questions,
                "contracts": contracts,
            }
        )
    else:
        say(f"Trained {count(questions, 'question')} on {count(contracts, 'contract')}: {out}")
        say(f"To use them, set weights = '{out.absolute()}' in a project's {CONFIG}.")
