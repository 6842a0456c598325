"""Reading what people type: playbooks, configs, correction messages and lists of quotes."""

import logging
import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from corrigenda.core.answers import Label
from corrigenda.core.decoding import decode
from corrigenda.core.errors import CorrigendaError
from corrigenda.core.validation import cause_of


def read_typed(path: Path) -> str:
    """A text file as any editor saves it, with `\\n` for line ends."""
    try:
        return decode_typed(path.read_bytes(), name=str(path))
    except OSError as error:
        raise CorrigendaError(f"{path} cannot be read: {error.strerror}.") from error


def decode_typed(data: bytes, *, name: str = "The input") -> str:
    if (decoded := decode(data)) is None:
        raise CorrigendaError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    if decoded.warning:
        _warn_once(f"{name}: {decoded.warning}")
    return decoded.text


@cache
def _warn_once(warning: str) -> None:
    """One command may read a playbook several times."""
    logging.getLogger("corrigenda").warning("%s", warning)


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
        cause = cause_of(problem)
        problems.append(f"{place}: {cause}" if place else cause)
    return "; ".join(problems)


def storable(text: str) -> str:
    """`text` without lone surrogates, which no database, tokenizer or request can hold.

    Damaged files, command lines and file names leave them. Two that make a pair are joined.
    """
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(name: str) -> str:
    """File names may hold line ends, terminal escapes and bytes that are not UTF-8."""
    return "".join("\ufffd" if c < " " or "\x7f" <= c <= "\x9f" else c for c in storable(name))


def with_stop(sentence: str) -> str:
    """For one that ends in a person's own words, which may bring their own."""
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."


def lines_of(text: str) -> list[str]:
    """A list that was typed one item a line."""
    return [line.strip() for line in text.split("\n") if line.strip()]
