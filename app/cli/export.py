"""`export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corrigenda.cli.base import AsJson, ProjectDir, app, open_project
from corrigenda.cli.output import count, emit, say, warn
from corrigenda.core.errors import ProjectError

if TYPE_CHECKING:
    from corrigenda.core.contract import Contract
    from corrigenda.project.api import Project


@app.command(rich_help_panel="Review")
def export(
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .xlsx, .csv, .json, .docx or .zip file.")
    ],
    contract: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Only this contract: its file, name or id. Repeatable."),
    ] = None,
    dataset: Annotated[
        bool,
        typer.Option(
            "--dataset",
            help="Write the confirmed answers as a data set, for train, calibrate and eval.",
        ),
    ] = False,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Write the saved reviews as a workbook, a table, JSON, or Word memos.

    A .docx holds every memo; a .zip, one for each contract. Example: `corrigenda export all.xlsx`
    """
    from corrigenda import export as exports
    from corrigenda.export.files import replacing

    format = out.suffix.lower().removeprefix(".")
    if dataset and format != "json":
        raise typer.BadParameter(f"{out.name} must end in .json for a data set.", param_hint="OUT")
    if format not in exports.FORMATS:
        endings = ", ".join(f".{name}" for name in exports.FORMATS)
        raise typer.BadParameter(f"{out.name} must end in one of {endings}.", param_hint="OUT")
    opened = open_project(project)
    if opened.stored(out):
        raise ProjectError(f"{out} is one of this project's contracts. Export under another name.")
    chosen = {c.id: c for c in map(opened.read, contract or ())}
    if dataset:
        _write_dataset(opened, list(chosen.values()), out, as_json)
        return
    with replacing(out) as file:
        made = exports.write_export(opened, format, file, list(chosen.values()) or None)
    if as_json:
        counts = {"reviews": made.reviews, "outdated": made.outdated}
        emit({"file": str(out), **counts, "unreviewed": len(made.unreviewed)})
    else:
        say(f"Wrote {count(made.reviews, 'review')} to {out}.")
    if made.outdated:
        warn(
            f"Outdated, and marked so: {count(made.outdated, 'review')}. Run `corrigenda refresh`."
        )
    if made.unreviewed:
        missing = count(len(made.unreviewed), "contract")
        warn(f"Not reviewed yet: {missing}, marked so in the file. Run `corrigenda refresh`.")


def _write_dataset(opened: "Project", chosen: "list[Contract]", out: Path, as_json: bool) -> None:
    from corrigenda.export.dataset import export_dataset
    from corrigenda.export.files import replacing

    made = export_dataset(opened, chosen)
    with replacing(out) as file:
        file.write(made.data)
    if as_json:
        emit({"file": str(out), "contracts": made.contracts, "answers": made.answers})
    else:
        answers = count(made.answers, "confirmed answer")
        say(f"Wrote {answers} to {out}, with the text of {count(made.contracts, 'contract')}.")
    if made.sided:
        warn(f"The format cannot say which party we are, and {made.sided} of them depend on it.")
