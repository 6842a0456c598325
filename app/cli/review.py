"""`review` and `refresh`."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corrigenda.cli.base import AsJson, By, Model, ProjectDir, Reader, app, open_project
from corrigenda.cli.output import count, emit, say, track, warn

if TYPE_CHECKING:
    from corrigenda.core.answers import Failure, Review
    from corrigenda.project.api import Project


@app.command(rich_help_panel="Review")
def review(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    revises: Annotated[
        str | None,
        typer.Option(metavar="OLD", help="The earlier draft: show what changed."),
    ] = None,
    we_are: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help='Which party "we" is in these contracts. Repeatable.'),
    ] = None,
    queue: Annotated[
        str | None, typer.Option(metavar="URL", help="Send the work to workers, via PostgreSQL.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="The most to spend reading one file.")
    ] = 300,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Answer the playbook on contracts, check every quote, gate the answers and save them.

    Makes a default project if there is none. Example: `corrigenda review ndas/ --json`
    """
    from corrigenda.cli.display import NOTICE
    from corrigenda.project.folders import find_files

    if revises and (len(paths) > 1 or queue):
        raise typer.BadParameter("--revises takes one redraft, and no queue.")
    opened = open_project(project, reader, model, create=True)
    if revises:
        if we_are:
            opened.set_side(paths[0], we_are)
        _revise(opened, paths[0], revises, as_json)
        return
    files = find_files(paths)
    with closing(opened.review_many(files, timeout=timeout, queue=queue, we_are=we_are)) as results:
        failed = print_reviews(opened, track(results, len(files), "Reviewing"), as_json)
    if not as_json and failed < len(files):
        say(NOTICE, "dim")
    raise typer.Exit(int(bool(failed)))


def print_reviews(
    project: "Project", results: Iterable["Review | Failure"], as_json: bool, *, whole: bool = True
) -> int:
    """Print each result as it comes, or only its moves. Returns how many failed."""
    from corrigenda.cli.display import show_moves, show_review
    from corrigenda.core.answers import Failure

    failed, playbook = 0, project.playbook
    for result in results:
        if as_json:
            emit(result)
        if isinstance(result, Failure):
            failed += 1
            warn(f"Error: {result.error}")
        elif not as_json and whole:
            show_review(result, playbook, project.contract(result.contract))
        elif not as_json:
            show_moves("Moved:", result.moves)
    return failed


def _revise(project: "Project", new: Path, old: str, as_json: bool) -> None:
    from corrigenda.cli.display import show_confirmation, show_moves, show_review

    revision = project.revise(new, revises=old)
    if as_json:
        fields = revision.model_dump(mode="json")
        emit({**fields.pop("review"), **fields})
        return
    show_review(revision.review, project.playbook, project.contract(revision.review.contract))
    say(f"{count(len(revision.changed), 'answer')} changed from {old}.", "bold")
    show_moves("Changed:", revision.changed)
    if revision.points:
        say("Our points:", "bold")
    for point in revision.points:
        say(f"{point.question}. {point.title}: {point.fate}", indent=2)
        if point.now:
            say(f"Now: “{point.now}”", "dim", indent=4)
    say(f"{count(len(revision.text_changes), 'other change')} in the text.", "bold")
    for change in revision.text_changes:
        where = f"clause {change.clause}: " * bool(change.clause)
        for sign, words, style in (("-", change.before, "red"), ("+", change.after, "green")):
            if words:
                say(f"{sign} {where}{words}", style, indent=2)
    if revision.offers:
        say("These confirmations quote words that the redraft keeps:", "bold")
        for offer in revision.offers:
            show_confirmation(offer)
        say(f"Carry them over: corrigenda approve {new} --from {old}")


@app.command(rich_help_panel="Review")
def refresh(
    by: By = None,
    reader: Reader = None,
    model: Model = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Rerun the changed questions of outdated reviews, and list the answers that move."""
    opened = open_project(project, reader, model)
    for retested in opened.relearn(by=by) if opened.may("teacher") else ():
        warn(f"Retested case {retested.confirmation.case}: {retested.outcome.replace('_', ' ')}.")
    ids = opened.outdated()
    results = track(opened.review_many(ids), len(ids), "Refreshing")
    failed = print_reviews(opened, results, as_json, whole=False)
    if not as_json:
        say(f"Refreshed {count(len(ids) - failed, 'review')}.")
    raise typer.Exit(int(bool(failed)))
