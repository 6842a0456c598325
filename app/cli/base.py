"""The Typer app, and the options that commands share. Commands import heavy modules late."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corrigenda.project.authors import running

if TYPE_CHECKING:
    from corrigenda.project.api import Project

app = typer.Typer(
    name="corrigenda",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="markdown",
    # A traceback's local variables would print contracts and keys.
    pretty_exceptions_enable=False,
)
eval_app = typer.Typer(no_args_is_help=True, help="Measure accuracy and trajectories.")
app.add_typer(eval_app, name="eval", rich_help_panel="Measure")


ProjectDir = Annotated[
    Path | None,
    typer.Option(
        "--project",
        metavar="DIR",
        help="The project's folder. Default: CORRIGENDA_PROJECT, else the current folder.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]


def _known_reader(name: str | None) -> str | None:
    if name is not None:
        from corrigenda.readers.registry import installed, is_import

        if not is_import(name) and name not in installed():
            raise typer.BadParameter(f"{name} is not one of {', '.join(installed())}.")
    return name


_acting: dict[str, str | None] = {}


def _note_by(name: str | None) -> str | None:
    """With accounts, all that the command reads and does is held to her role."""
    _acting["by"] = name
    return name


def reader_option(help: str) -> Any:
    return typer.Option(metavar="local|openai|NAME|MODULE:CLASS", help=help, callback=_known_reader)


Reader = Annotated[str | None, reader_option("Override the project's reader.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="The reader's model.")]
By = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Who is acting. Default: CORRIGENDA_USER, else your login.",
        callback=_note_by,
    ),
]
File = Annotated[str, typer.Argument(metavar="FILE", help="A contract's file, name or id.")]

_leading: dict[str, Path | None] = {}


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"corrigenda {version('corrigenda')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    project: ProjectDir = None,
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Review contracts against a playbook, with every quote checked and every correction tested.

    A research tool, not legal advice. Start with `corrigenda review nda.pdf`.
    """
    _leading["project"] = project
    _acting.clear()
    running(f"corrigenda {context.invoked_subcommand}")


def project_folder(option: Path | None) -> Path:
    """`--project` counts before the command's name as well as after it."""
    return option or _leading.get("project") or Path(os.environ.get("CORRIGENDA_PROJECT") or ".")


def open_project(
    option: Path | None,
    reader: str | None = None,
    model: str | None = None,
    *,
    create: bool = False,
) -> "Project":
    from corrigenda.project.api import Project

    folder = project_folder(option)
    if create:
        Project.init(folder, exist_ok=True).close()
    project = Project(folder, reader=reader, model=model)
    _open.append(project)
    by = _acting.get("by")
    return project.acting_as(by) if by and project.has_accounts() else project


_open: list["Project"] = []


def close_projects() -> None:
    """Closing folds the journal into the database, so that the folder is safe to copy."""
    while _open:
        _open.pop().close()
