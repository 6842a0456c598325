"""From a reader's name to its class.

Another package adds one with an entry point:

    [project.entry-points."corrigenda.readers"]
    mine = "my_package:MyReader"
"""

import sys
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from corrigenda.core.errors import CorrigendaError, ProjectError
from corrigenda.method.base_reader import BaseReader, PlainReader, ReaderSetup, declared
from corrigenda.workflows.reader import Reader

GROUP = "corrigenda.readers"
BUILT_IN = {
    "local": "corrigenda.readers.local:LocalReader",
    "openai": "corrigenda.readers.openai:OpenAIReader",
}


def installed() -> dict[str, str]:
    """Each reader's name, and where its class is. No package can take a built-in name."""
    others = {point.name: point.value for point in entry_points(group=GROUP)}
    return BUILT_IN | {name: others[name] for name in sorted(others.keys() - BUILT_IN.keys())}


def is_import(name: str) -> bool:
    """Whether it is `module:name`. A config may come from anyone, so it may not hold one."""
    return ":" in name


def reader_class(name: str) -> type[BaseReader]:
    """The class that says what this reader is like. Nothing is made."""
    found = _load(name)
    return found if isinstance(found, type) and issubclass(found, BaseReader) else PlainReader


def open_reader(name: str, setup: ReaderSetup) -> BaseReader:
    found, kind = _load(name), reader_class(name)
    try:
        if kind is not PlainReader:
            return kind.open(setup)
        own = found() if callable(found) else found
    except CorrigendaError:
        raise
    except Exception as error:  # Another package's fault gets one line, like our own.
        raise ProjectError(f"The reader {name} could not be opened: {error!r}.") from error
    if not isinstance(own, Reader):
        raise ProjectError(f"{name} is not a reader: it needs a `name` and a `read` method.")
    return declared(own)


def _load(name: str) -> object:
    place = name if is_import(name) else BUILT_IN.get(name) or installed().get(name)
    if place is None:
        raise ProjectError(
            f'No reader called "{name}" is installed; there are {", ".join(installed())}.'
        )
    if is_import(name) and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # Last, so that no file here stands in for a library.
    try:
        return EntryPoint(name, place, GROUP).load()
    except Exception as error:
        raise ProjectError(f"The reader {name} could not be loaded: {error!r}.") from error
