"""Playbooks as TOML files that a lawyer can edit."""

import zipfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from corrigenda.core.dataset import load_dataset
from corrigenda.core.errors import PlaybookError
from corrigenda.core.playbook_sheets.cells import MAX_BYTES
from corrigenda.core.playbook_sheets.sheets import read_sheets
from corrigenda.core.question import Playbook, Question, slug
from corrigenda.core.typed import explain, parse_toml, read_typed, storable

__all__ = [
    "Playbook",
    "Question",
    "dump_playbook",
    "edit_playbook",
    "load_playbook",
    "parse_playbook",
]

SHIPPED = ("nda", "nda-negotiation", "commercial", "empty")
SPREADSHEETS = (".xlsx", ".xlsm", ".csv", ".tsv", ".xls", ".ods", ".numbers")
"""The last three cannot be read, but deserve better than an error about TOML."""
HEADER = """\
# Each question is a statement that a contract affirms (yes), denies (no) or leaves open.
# Only `statement` is required. Keep an `id` when you reword a question: corrections stay with it.
# To ask for a value, add `kind`: date, duration, money, number, place, text, list or choice.
# To mark departures, add `accept = ["no", "not mentioned"]` or `accept = { at_most = "3 years" }`.
"""


def load_playbook(source: str | Path = "nda") -> Playbook:
    """A shipped playbook by its name, a TOML file, a spreadsheet, or a data set's questions.

    Whatever was not understood in a spreadsheet is logged as a warning.
    """
    if source in SHIPPED:
        return parse_playbook(shipped_text(str(source)))
    if Path(source).suffix.casefold() in SPREADSHEETS:
        return read_sheets(read_bytes(Path(source)), str(source)).warned()
    if zipfile.is_zipfile(source) or (text := read_typed(Path(source))).lstrip().startswith("{"):
        return load_dataset(source).playbook
    return parse_playbook(text, origin=str(source))


def read_bytes(path: Path) -> bytes:
    """No more than it takes to tell that the file is too large for a playbook."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PlaybookError(f"{path} cannot be read: {error.strerror}.") from error


def shipped_text(name: str) -> str:
    return (files("corrigenda.core") / f"playbooks/{name}.toml").read_text("utf-8")


def parse_playbook(text: str, *, origin: str = "The playbook") -> Playbook:
    try:
        data = _fold_keys(parse_toml(text))
    except ValueError as error:
        raise PlaybookError(f"{origin} is not valid TOML: {error}.") from error
    entries = data.pop("question", None) or data.pop("questions", [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise PlaybookError(f"{origin}: start each question with a line that reads [[question]].")
    # A file that has lost its contents must not pass for a playbook that was left empty.
    if not (entries or data):
        raise PlaybookError(f"{origin} is blank. Give it a name, or at least one question.")
    try:
        questions = [_complete(_fold_keys(entry), n) for n, entry in enumerate(entries, 1)]
        return Playbook.model_validate({**data, "questions": questions})
    except ValidationError as error:
        raise PlaybookError(f"{origin}: {explain(error)}.") from error


def require_storable(playbook: Playbook) -> None:
    if (text := dump_playbook(playbook)) != storable(text):
        raise PlaybookError("The playbook holds characters that are not valid Unicode.")


def dump_playbook(playbook: Playbook) -> str:
    questions = [_entry(question) for question in playbook.questions]
    # After `question = []`, TOML would allow no [[question]] to be added by hand.
    listed = {"question": questions} if questions else {}
    return HEADER + tomlkit.dumps({"name": playbook.name, **listed})


def edit_playbook(text: str, playbook: Playbook) -> str:
    """`playbook` as TOML, keeping the comments that `text` has on it and on questions that stay."""
    try:
        document = tomlkit.parse(text)
        ids = (question.id for question in parse_playbook(text).questions)
        tables = dict(zip(ids, document.pop("question"), strict=True))
    except (PlaybookError, ValueError, KeyError):
        return dump_playbook(playbook)
    if tables.keys().isdisjoint(question.id for question in playbook.questions):
        return dump_playbook(playbook)
    edited = tomlkit.aot()
    for question in playbook.questions:
        table, values = (
            tables.get(question.id, tomlkit.table()),
            _entry(question),
        )
        for key in table.keys() - values.keys():
            del table[key]
        table.update({key: value for key, value in values.items() if table.get(key) != value})
        edited.append(table)
    document.update({"name": playbook.name, "question": edited})
    return tomlkit.dumps(document)


def _entry(question: Question) -> dict[str, Any]:
    entry = question.model_dump(mode="json", exclude_defaults=True)
    if isinstance(rule := entry.get("accept"), dict):
        entry["accept"] = tomlkit.inline_table()
        entry["accept"].update(rule)
    return entry


def _fold_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {"_".join(key.casefold().replace("-", " ").split()): v for key, v in table.items()}


def _complete(entry: dict[str, Any], position: int) -> dict[str, Any]:
    number = entry.get("number", position)
    # An id made from the words, unlike one made from the position, survives an inserted question.
    words = str(entry.get("title") or entry.get("statement") or number)
    return {"number": number, "title": words, **entry, "id": str(entry.get("id", slug(words)))}
