"""`search` and `rename`."""

from typing import Annotated

import typer

from corrigenda.cli.base import AsJson, By, File, ProjectDir, app, open_project
from corrigenda.cli.output import count, emit, say

AT_ONCE = 200


@app.command(rich_help_panel="Review")
def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="Words, or a phrase.")],
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """List the stored contracts whose text has all the words, newest first.

    A word finds those that start with it. Example: `corrigenda search indemn "gross negligence"`
    """
    from pydantic import ValidationError

    from corrigenda.project.grid.filters import Filters

    # The shell has taken the quotation marks off a phrase.
    text = " ".join(f'"{each}"' if " " in each and '"' not in each else each for each in words)
    try:
        filters = Filters(text=text)
    except ValidationError as error:
        raise typer.BadParameter("give plain text, of 200 characters at most.") from error
    opened = open_project(project)
    ids = opened.find(filters)
    for some in (ids[start : start + AT_ONCE] for start in range(0, len(ids), AT_ONCE)):
        excerpts = opened.excerpts(text, some)
        for row in opened.grid(some):
            excerpt = "".join(excerpts.get(row.contract, ()))
            if as_json:
                emit({"file": row.file, "contract": row.contract, "excerpt": excerpt})
            else:
                say(f"{row.file} ({row.contract})", "bold")
                say(excerpt, indent=2)
    if not as_json:
        say(f"Found {count(len(ids), 'contract')}.")


@app.command(rich_help_panel="Review")
def rename(
    file: File,
    name: Annotated[str, typer.Argument(help="Its new name.")],
    folder: Annotated[str | None, typer.Option(help="The folder to show it in.")] = None,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Call a stored contract something else. No file on the disk is touched."""
    contract = open_project(project).rename(file, name, folder=folder, by=by)
    if as_json:
        emit({"file": contract.name, "contract": contract.id})
    else:
        say(f"Contract {contract.id} is now {contract.name}.")
