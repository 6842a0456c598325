"""Importing, exporting, reordering and trying out the playbook."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from corrigenda.cli.base import AsJson, By, ProjectDir, app, open_project
from corrigenda.cli.output import count, emit, say, warn

if TYPE_CHECKING:
    from corrigenda.core.playbook_sheets.reading import Reading
    from corrigenda.project.playbooks.replacement import Replacement, Start

playbook_app = typer.Typer(no_args_is_help=True, help="Import, export, reorder or try questions.")
app.add_typer(playbook_app, name="playbook", rich_help_panel="Set up")


@playbook_app.command("import")
def import_(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE|NAME|NUMBER",
            help="An .xlsx, .csv or .toml file; nda, nda-negotiation, commercial or empty;"
            " or a number from `playbook earlier`.",
        ),
    ],
    sheet: Annotated[list[str] | None, typer.Option(help="Read only these sheets.")] = None,
    heading_row: Annotated[int | None, typer.Option(min=0, help="0 if it has no headings.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="LETTER=MEANING", help="Say what a column is.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what it would do.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Replace the playbook, after showing what was understood and what would change.

    Example: `corrigenda playbook import ours.xlsx --column D=wording`
    """
    from corrigenda.core.playbook import SPREADSHEETS

    opened, reading = open_project(project), None
    if Path(source).suffix.casefold() in SPREADSHEETS:
        reading = _read(Path(source), sheet or [], heading_row, column or [])
    elif sheet or column or heading_row is not None:
        raise typer.BadParameter("--sheet, --heading-row and --column are for spreadsheets.")
    start: Start = reading or (int(source) if source.isdecimal() else source)
    result = opened.replace_playbook(start, by=by, dry_run=True)
    if not as_json:
        _show(result, reading)
    if reading:
        reading.require_questions()
    if not dry_run:
        if not (yes or sys.stdin.isatty()):
            raise typer.BadParameter("nothing was saved; add --yes to go ahead.")
        if not yes:
            typer.confirm("Replace the playbook?", abort=True, err=True)
        result = opened.replace_playbook(start, by=by, preview=result.preview)
    if as_json:
        understood = reading and reading.model_dump(mode="json", exclude={"playbook"})
        emit(result.model_dump(mode="json") | {"reading": understood})
    elif result.saved:
        say("Saved. `corrigenda playbook earlier` has the way back. Next: corrigenda refresh")
    if not (dry_run or result.saved):
        warn("Error: The playbook was changed meanwhile, so nothing was saved. Run this again.")
        raise typer.Exit(1)


def _read(path: Path, sheets: list[str], heading_row: int | None, columns: list[str]) -> "Reading":
    from corrigenda.core.playbook import read_bytes
    from corrigenda.core.playbook_files import read_playbook
    from corrigenda.core.playbook_sheets.headings import HEADINGS, Meaning
    from corrigenda.core.playbook_sheets.sheets import Layout

    meanings: dict[str, Meaning] = {}
    for each in columns:
        letter, _, meaning = each.partition("=")
        if not letter.isalpha() or meaning not in HEADINGS:
            raise typer.BadParameter(f"give a letter, =, and one of {', '.join(HEADINGS)}.")
        meanings[letter.upper()] = meaning
    chosen = Layout(read=True if sheets else None, heading_row=heading_row, columns=meanings)
    layouts = {"": Layout(read=False) if sheets else chosen} | dict.fromkeys(sheets, chosen)
    return read_playbook(read_bytes(path), str(path), layouts)


def _show(replacement: "Replacement", reading: "Reading | None") -> None:
    guesses: dict[int | None, list[str]] = {}
    for sheet in (each for each in (reading.sheets if reading else ()) if each.read):
        say(f"Columns of {sheet.name or 'the file'}, under row {sheet.heading_row}:", "bold")
        for column in (each for each in sheet.columns if each.sample):
            say(f"{column.letter} “{column.heading}”: {column.meaning}", indent=2)
        for row in sheet.rows:
            guesses[row.question] = [remark.words for remark in row.remarks if not remark.lost]
    say(replacement.summary, "bold")
    for place, change in enumerate(replacement.changes, 1):
        question = change.question
        if change.fate != "kept":
            say(f"{change.fate.capitalize()}: {question.number}. {question.title}", indent=2)
        if change.fate not in ("kept", "removed"):
            asked = f"{question.statement} Accepts: {question.accepts or 'no rule'}."
            for line in (asked, *change.edits, *guesses.get(place, ())):
                say(line, indent=4)
    for line in replacement.consequences:
        say(line)
    for line in (*(reading.warnings if reading else ()), *replacement.lost):
        warn(f"Warning: {line}")


@playbook_app.command()
def export(
    out: Annotated[Path, typer.Argument(help="An .xlsx, .csv or .toml file to write.")],
    project: ProjectDir = None,
) -> None:
    """Write the playbook to a file that can be edited and imported again.

    Example: `corrigenda playbook export ours.xlsx`
    """
    from corrigenda.core.playbook_files import Format
    from corrigenda.project.config import CONFIG, PLAYBOOK, write_private

    opened = open_project(project)
    if out.resolve() in ((opened.folder / name).resolve() for name in (CONFIG, PLAYBOOK)):
        raise typer.BadParameter(f"{out} is one of the project's own files.")
    write_private(out, opened.export_playbook(cast(Format, out.suffix[1:].casefold())))
    say(f"Wrote {count(len(opened.playbook.questions), 'question')} to {out}.")


@playbook_app.command()
def earlier(project: ProjectDir = None, as_json: AsJson = False) -> None:
    """List the playbooks that `playbook import NUMBER` can go back to."""
    found = open_project(project).earlier_playbooks()
    for each in found:
        if as_json:
            emit(each)
        else:
            what = f"{each.playbook.name}, {count(len(each.playbook.questions), 'question')}"
            say(f"{each.workflow}: {what}, until {each.replaced_by} on {each.replaced_at[:10]}")
    if not (found or as_json):
        say("The project has had no other playbook.")


@playbook_app.command()
def move(
    question: Annotated[str, typer.Argument(help="Its number or id.")],
    to: Annotated[int, typer.Argument(help="Its new place.")],
    by: By = None,
    project: ProjectDir = None,
) -> None:
    """Put a question in another place, and number them all from 1. No answer is outdated.

    Example: `corrigenda playbook move 30 1`
    """
    moved = open_project(project).move_question(question, to, by=by)
    say(f"“{moved.title}” is now question {moved.number}.")


@playbook_app.command("try")
def try_(
    statement: Annotated[str, typer.Argument(help="The question, or what “yes” affirms.")],
    kind: Annotated[str | None, typer.Option(help="The kind of value that it asks for.")] = None,
    rewords: Annotated[
        str | None, typer.Option(metavar="QUESTION", help="Try it in place of this question.")
    ] = None,
    start: Annotated[int, typer.Option(min=0, help="How many contracts to skip.")] = 0,
    contracts: Annotated[int, typer.Option(help="How many to try it on.")] = 5,
    by: By = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question on some stored contracts, and store nothing.

    Example: `corrigenda playbook try "How long is the notice period?" --kind duration`
    """
    from corrigenda.cli.display import cite
    from corrigenda.core.values import in_words
    from corrigenda.project.playbooks.replacement import gives_up

    opened = open_project(project)
    fields = {"statement": statement} | ({"kind": kind} if kind else {})
    question = opened.draft_question(fields, rewords)
    tryout = opened.try_question(question, start=start, count=contracts, by=by)
    if as_json:
        emit(tryout)
        return
    for each in tryout.tried:
        answer = each.answer
        said = in_words(answer.answer, answer.kind, answer.value)
        marks = (answer.status.replace("_", " "), answer.position)
        say(f"{each.file}: {said} ({', '.join(filter(None, marks))})", "bold")
        confirmed = [f"A lawyer confirmed “{each.confirmed}”."] * bool(each.confirmed)
        for line in (*(cite(quote, 300) for quote in answer.quotes), *answer.reasons, *confirmed):
            say(line, indent=2)
    say(f"Tried on {len(tryout.tried)} of {count(tryout.contracts, 'contract')}; nothing is saved.")
    if tryout.untrained:
        warn(f"Warning: {gives_up(question)}")
