"""A project's settings, kept in corrigenda.toml. Keys are never among them."""

import os
import tempfile
from pathlib import Path
from typing import Literal

import tomlkit
from pydantic import ConfigDict, ValidationError

from corrigenda.core.base import Record
from corrigenda.core.errors import ProjectError
from corrigenda.core.typed import explain, parse_toml, read_typed
from corrigenda.workflows.llm import LLMSettings

CONFIG, PLAYBOOK, DATABASE = "corrigenda.toml", "playbook.toml", "corrigenda.db"
LOCK = ".corrigenda.lock"
TEMPLATE = """\
# "local" needs no key. "openai" sends contracts to OPENAI_BASE_URL; see the [openai] table.
reader = "local"

# "shipped" (NDAs), "none", or a file from `corrigenda train`, relative to this folder.
weights = "shipped"

# "default", "published", or a file from `corrigenda calibrate`, relative to this folder.
calibration = "default"

# Whether an agent's corrections take effect without a person confirming them.
agents_may_confirm = false
"""


class Config(Record):
    model_config = ConfigDict(frozen=True, extra="forbid")

    reader: Literal["local", "openai"] = "local"
    weights: str = "shipped"
    support_model: str | None = None
    """Pinned at the first review, so that a later download cannot silently change statuses."""
    calibration: str = "default"
    agents_may_confirm: bool = False
    openai: LLMSettings = LLMSettings()


def read_config(folder: Path) -> Config:
    path = folder / CONFIG
    try:
        return Config.model_validate(parse_toml(read_typed(path)))
    except ValidationError as error:
        raise ProjectError(f"{path}: {explain(error)}.") from error
    except ValueError as error:
        raise ProjectError(f"{path} is not valid TOML: {error}.") from error


def edit_config(text: str, **settings: object) -> str:
    """Set values, keeping the user's comments and layout."""
    try:
        document = tomlkit.parse(text.replace("\xa0", " "))
    except ValueError as error:
        raise ProjectError(f"{CONFIG} is not valid TOML: {error}.") from error
    for name, value in settings.items():
        if isinstance(value, dict) and name in document:
            document.setdefault(name, {}).update(value)
        else:
            document[name] = value
    try:
        Config.model_validate(document.unwrap())
    except ValidationError as error:
        raise ProjectError(f"Invalid setting: {explain(error)}.") from error
    return tomlkit.dumps(document)


def write_private(path: Path, content: str | bytes) -> None:
    """Replace a file whole or not at all, readable by its owner alone."""
    try:
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(handle)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise ProjectError(f"{path} cannot be written: {error.strerror}.") from error
