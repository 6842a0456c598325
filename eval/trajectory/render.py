"""Prompts and pages are the files in `templates/`. A missing variable is an error."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined, select_autoescape

from corrigenda.core.typed import storable


def render(name: str, **variables: object) -> str:
    """Values are escaped in HTML and SVG, and lone surrogates are replaced everywhere."""
    return storable(_environment().get_template(name).render(variables))


@cache
def _environment() -> Environment:
    folder = files("corrigenda.eval.trajectory") / "templates"
    return Environment(
        loader=FunctionLoader(lambda name: (folder / f"{name}.jinja").read_text("utf-8")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        autoescape=select_autoescape(("html", "svg")),
    )
