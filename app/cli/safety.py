"""Keeping a project safe: `backup`, `restore` and `doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from corrigenda.cli.base import AsJson, ProjectDir, app, open_project, project_folder
from corrigenda.cli.output import count, emit, say


@app.command(rich_help_panel="Keep safe")
def backup(
    out: Annotated[Path, typer.Argument(help="The zip file to make.")],
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Write the whole project to one file. It holds the contracts, unencrypted."""
    open_project(project).backup(out)
    emit({"backup": str(out)}) if as_json else say(f"Backed up to {out}.")


@app.command(rich_help_panel="Keep safe")
def restore(
    backup: Annotated[Path, typer.Argument(help="A file from `corrigenda backup`.")],
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="A folder with no project in it.")
    ] = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Unpack a backup as a new project. Nothing is ever overwritten."""
    from corrigenda.project.accounts.roles import seated
    from corrigenda.project.accounts.seats import background
    from corrigenda.project.api import Project

    with Project.restore(backup, folder or project_folder(project)) as restored:
        # It is done by now, whether or not she has an account in it.
        counting = seated(restored, background)
        contracts, cases = len(counting.grid()), len(counting.cases())
    if as_json:
        emit({"project": str(restored.folder), "contracts": contracts, "cases": cases})
    else:
        say(f"{restored.folder} has {count(contracts, 'contract')} and {count(cases, 'case')}.")


@app.command(rich_help_panel="Keep safe")
def doctor(project: ProjectDir = None, as_json: AsJson = False) -> None:
    """Check the database, every saved quote, and the models. Exits 1 on any fault."""
    from corrigenda.cli.display import show_tests

    checks = open_project(project).doctor()
    if as_json:
        for check in checks:
            emit(check)
    else:
        show_tests(checks)
    raise typer.Exit(int(not all(check.passed for check in checks)))
