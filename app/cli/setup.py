"""Making a project, and choosing its reader and support detector."""

from pathlib import Path
from typing import Annotated

import typer

from corrigenda.cli.base import (
    AsJson,
    By,
    Model,
    ProjectDir,
    Reader,
    app,
    open_project,
    project_folder,
)
from corrigenda.cli.output import count, emit, say, warn


@app.command(rich_help_panel="Set up")
def init(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="Where to make it.")] = None,
    playbook: Annotated[
        str | None,
        typer.Option(
            metavar="nda|nda-negotiation|commercial|empty|FILE",
            help="A shipped playbook, an .xlsx, .csv or .toml file, or a data set's questions.",
        ),
    ] = None,
    untrained: Annotated[
        bool, typer.Option("--untrained", help="Leave out the shipped weights.")
    ] = False,
    codex: Annotated[
        bool, typer.Option("--codex", help="Also set the folder up for Codex, over MCP.")
    ] = False,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Make a project: a folder with a config, a playbook and a database.

    Example: `corrigenda init leases --playbook leases.toml`
    """
    from corrigenda.project.api import Project

    folder = folder or project_folder(project)
    settings: dict[str, object] = {"reader": reader} if reader else {}
    if model:
        settings["openai"] = {"model": model}
    # `--codex` alone may be added to a project that exists.
    exist_ok = codex and not (playbook or untrained or settings)
    with Project.init(
        folder, playbook=playbook, untrained=untrained, exist_ok=exist_ok, **settings
    ) as made:
        questions = len(made.playbook.questions)
        for warning in made.playbook.warnings:
            warn(f"Warning: {warning}")
    if codex:
        from corrigenda.mcp_server.codex import set_up_codex

        set_up_codex(made.folder)
    if as_json:
        emit({"project": str(made.folder), "questions": questions})
    else:
        say(f"{made.folder} is a project with {count(questions, 'question')}.")
        step = "review CONTRACT" if questions else "serve"
        say(f"Next: corrigenda {step} --project {folder}{'' if questions else ', and add one'}")


@app.command(rich_help_panel="Set up")
def reader(
    name: Annotated[str | None, typer.Argument(help="The reader to change to.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what the change would affect.")
    ] = False,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """List the installed readers, or change the project's and teach it every confirmed answer.

    Example: `corrigenda reader openai --dry-run`
    """
    from corrigenda.readers.registry import installed

    opened = open_project(project)
    if name is None:
        for each, place in installed().items():
            in_use = each == opened.config.reader
            if as_json:
                emit({"reader": each, "class": place, "in_use": in_use})
            else:
                say(f"{each} ({place}){', in use' * in_use}")
        return
    if not as_json:
        say(opened.change_reader(name, dry_run=True).message)
    change = opened.change_reader(name, by=by, dry_run=dry_run)
    if as_json:
        emit(change)
    elif not dry_run:
        failed = [each for each in change.retested if each.outcome in ("conflict", "no_fix")]
        say(f"Changed. Taught again: {len(change.retested)}; not learned: {len(failed)}.")
        say("Next: corrigenda refresh")


@app.command(rich_help_panel="Set up")
def detector(
    retry: Annotated[bool, typer.Option("--retry", help="Try again to get HHEM.")] = False,
    use: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Pin this hub model or local folder.")
    ] = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the support model pinned in the project. A change outdates saved reviews."""
    from corrigenda.verifier.support import choose_support_model, load_support_model, retry_hhem

    opened = open_project(project)
    if use:
        use = str(Path(use).absolute()) if Path(use).is_dir() else use
        load_support_model(use)
    elif retry:
        use = retry_hhem(opened.config.support_model)
    if use or opened.config.support_model is None:
        opened.configure(support_model=use or choose_support_model())
    if as_json:
        emit({"support_model": opened.config.support_model})
    else:
        say(f"The support model is {opened.config.support_model}.")
