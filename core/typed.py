"""Reading what people type: playbooks, configs, correction messages and lists of quotes."""

import codecs
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from corrigenda.core.answers import Label
from corrigenda.core.errors import CorrigendaError


def read_typed(path: Path) -> str:
    """A text file as any editor saves it, with `\\n` for line ends."""
    try:
        return decode_typed(path.read_bytes())
    except OSError as error:
        raise CorrigendaError(f"{path} cannot be read: {error.strerror}.") from error


def decode_typed(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif b"\0" in data[:2]:
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return re.sub(r"\r+\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a")


def parse_toml(text: str) -> dict[str, Any]:
    """TOML as pasted from a word processor. A ValueError gives the line's number."""
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1].strip() if at else ""
        hint = '; put values in straight quotation marks (")' if "“" in line else ""
        raise ValueError(f"{error}{hint}") from error


def parse_label(words: str) -> Label:
    """The answer that `words` spell, in any case, spacing or quotation marks."""
    match "".join(re.findall(r"[^\W_]+", words.casefold())):
        case "yes":
            return "yes"
        case "no":
            return "no"
        case "notmentioned":
            return "not mentioned"
    raise ValueError(f'"{words}" is not an answer; use "yes", "no" or "not mentioned"')


def explain(error: ValidationError) -> str:
    """A validation error on one line, counting entries from 1 as people do."""
    problems = []
    for problem in error.errors()[:3]:
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in problem["loc"])
        cause = {"missing": "is missing", "extra_forbidden": "is not a known setting"}.get(
            problem["type"], problem["msg"].removeprefix("Value error, ")
        )
        problems.append(f"{place}: {cause}" if place else cause)
    return "; ".join(problems)


def storable(text: str) -> str:
    """`text` without lone surrogates, which no database, tokenizer or request can hold.

    Damaged files, command lines and file names leave them. Two that make a pair are joined.
    """
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
