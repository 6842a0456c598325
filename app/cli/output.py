"""Printing. Results go to standard output; progress, notices and errors to standard error."""

import io
import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from pydantic import BaseModel
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

T = TypeVar("T")
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def escape_unprintable() -> None:
    """What a narrow encoding lacks is shown as `\\u2612`, since "?" would make ☒ and ☐ alike."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def plain(words: object, style: str = "", *, limit: int | None = None) -> Text:
    """One line that no contract can turn into markup or terminal commands."""
    line = CONTROLS.sub("\ufffd", " ".join(str(words).split()))
    return Text(line if limit is None or len(line) <= limit else f"{line[:limit]}…", style=style)


def say(words: object, style: str = "", *, indent: int = 0) -> None:
    out.print(Text(" " * indent) + plain(words, style), soft_wrap=True)


def warn(words: object) -> None:
    err.print(plain(words), soft_wrap=True)


def emit(value: BaseModel | dict[str, object]) -> None:
    """One line of JSON, in ASCII so that every encoding and line splitter agrees on it."""
    data = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    sys.stdout.write(json.dumps(data) + "\n")
    sys.stdout.flush()


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def track(items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """A progress bar with the time remaining, which steps aside while each item is printed."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(
        *columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal
    )
    task = progress.add_task(doing, total=total)
    if progress.disable:
        yield from items
        return
    with progress:
        for item in items:
            progress.advance(task)
            progress.stop()
            yield item
            progress.start()


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def show_notices() -> None:
    logger = logging.getLogger("corrigenda")
    logger.setLevel(logging.INFO)
    logger.handlers, logger.propagate = [Notices()], False
