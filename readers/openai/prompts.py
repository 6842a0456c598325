"""Prompts are the files in `templates/`. A missing variable is an error."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from corrigenda.core.base import digest
from corrigenda.core.typed import storable

if TYPE_CHECKING:
    from jinja2 import Template


def render(name: str, **variables: object) -> str:
    """Variables are inserted as text: template syntax in a contract is never run."""
    return storable(_template(name).render(variables))


def version(*names: str) -> str:
    return digest(*map(_source, names))


@cache
def _source(name: str) -> str:
    return (files("corrigenda.readers.openai") / f"templates/{name}.jinja").read_text("utf-8")


@cache
def _template(name: str) -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(_source(name))
