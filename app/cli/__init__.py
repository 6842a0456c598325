"""The `corrigenda` command. Each module of this package registers its commands on import."""

import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from corrigenda.cli.base import app, close_projects
from corrigenda.cli.output import escape_unprintable, show_notices, warn
from corrigenda.core.errors import CorrigendaError

INTERRUPTED = 130
FIRST = ("setup", "review", "redline", "files", "correct", "withdraw", "history")
"""The order of `--help`; the other modules follow."""


def load_commands() -> typer.Typer:
    others = {module.name for module in pkgutil.iter_modules(__path__)} - {"display"}
    for name in (*FIRST, *sorted(others)):
        import_module(f"{__name__}.{name}")
    return app


def main(argv: Sequence[str] | None = None) -> None:
    escape_unprintable()
    show_notices()
    try:
        load_commands()(args=argv, prog_name="corrigenda")
    except SystemExit as stopped:
        if stopped.code == INTERRUPTED:
            # Python would wait at exit for threads that may be minutes into a model call.
            close_projects()
            sys.stdout.flush()
            os._exit(INTERRUPTED)
        raise
    except CorrigendaError as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except BrokenPipeError:
        # The reader went away, as `head` does; stop Python from failing again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        warn(f"Error: {error.filename or 'The system'}: {error.strerror or error}.")
        sys.exit(1)
    finally:
        close_projects()
