"""Commands that need no project and no model: `text` and `verify`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corrigenda.cli.base import AsJson, File, ProjectDir, app, open_project, project_folder
from corrigenda.cli.output import emit, say, warn

if TYPE_CHECKING:
    from corrigenda.core.contract import Contract
    from corrigenda.verifier.quotes import QuoteMatch


def _read(file: str, project: Path | None) -> "Contract":
    """A project's stored text comes first, because its offsets refer to that."""
    from corrigenda.core.documents import read_contract

    in_project = (project_folder(project) / "corrigenda.toml").is_file()
    contract = open_project(project).read(file) if in_project else read_contract(file)
    for warning in contract.warnings:
        warn(f"Warning: {file}: {warning}")
    return contract


@app.command(rich_help_panel="Review")
def text(file: File, project: ProjectDir = None, as_json: AsJson = False) -> None:
    """Print the extracted text that every offset refers to, in UTF-8 with nothing added."""
    contract = _read(file, project)
    if as_json:
        fields = contract.model_dump(mode="json", include={"text", "pages", "ocr", "warnings"})
        emit({"file": file, "contract": contract.id, **fields})
    else:
        sys.stdout.buffer.write(contract.text.encode())
        sys.stdout.buffer.flush()


@app.command(rich_help_panel="Review")
def verify(
    file: File,
    quote: Annotated[list[str] | None, typer.Option(help="A quote; may be repeated.")] = None,
    quotes: Annotated[
        Path | None, typer.Option(metavar="F", help='JSON Lines of {"quote": ...}; - for stdin.')
    ] = None,
    project: ProjectDir = None,
    as_json: AsJson = False,
) -> None:
    """Check quotes against a contract. Exits 1 if any is not found.

    Example: `corrigenda verify nda.pdf --quote "shall not disclose"`
    """
    from corrigenda.core.typed import storable
    from corrigenda.verifier.quotes import QuoteMatch, index_of

    if quote is None and quotes is None:
        raise typer.BadParameter("give --quote or --quotes.")
    wanted = [*(quote or ()), *(_listed(quotes) if quotes else ())]
    contract, missed = _read(file, project), False
    for entry in wanted:
        if isinstance(entry, str):
            match = index_of(contract).find(storable(entry))
        else:
            match = QuoteMatch(found=False, reason=str(entry))
        missed |= not match.found
        if as_json:
            emit(match)
        else:
            _show(match, contract)
    raise typer.Exit(int(missed))


def _listed(path: Path) -> list[str | ValueError]:
    """A line that cannot be read keeps its place, so that results stay in input order."""
    from corrigenda.core.errors import CorrigendaError
    from corrigenda.core.typed import decode_typed, read_typed

    content = decode_typed(sys.stdin.buffer.read()) if str(path) == "-" else read_typed(path)
    entries: list[str | ValueError] = []
    for number, line in enumerate(content.split("\n"), 1):
        if line.strip():
            try:
                quote = json.loads(line.lstrip("\ufeff"), strict=False)["quote"]
            except (ValueError, LookupError, TypeError, RecursionError):
                quote = None
            problem = ValueError(f'Line {number} of {path} is not of the form {{"quote": "..."}}.')
            entries.append(quote if isinstance(quote, str) else problem)
    if not entries:
        raise CorrigendaError(f"{path} holds no quotes.")
    return entries


def _show(match: "QuoteMatch", contract: "Contract") -> None:
    if not match.found:
        say(f"NOT FOUND. {match.reason}", "red")
        if match.nearest:
            say(f"Nearest passage: “{match.nearest}”", indent=2)
        return
    places = [
        f"{start}-{end}" + (f" (p. {contract.page_at(start)})" if contract.pages else "")
        for start, end in match.occurrences
    ]
    say(f"Found at {' and '.join(places)}: “{match.text}”", "green")
    for warning in match.warnings:
        say(f"Warning: {warning}", "yellow", indent=2)
