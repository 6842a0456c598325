"""A project's settings, kept in corrigenda.toml. Keys are never among them."""

import os
import tempfile
from pathlib import Path
from typing import Any, Self

import tomlkit
from pydantic import ConfigDict, Field, JsonValue, ValidationError, field_validator

from corrigenda.core.base import Record
from corrigenda.core.errors import ProjectError
from corrigenda.core.rule import Texts
from corrigenda.core.typed import explain, parse_toml, read_typed
from corrigenda.project.accounts.provider import Provider
from corrigenda.readers.openai.settings import LLMSettings
from corrigenda.readers.registry import is_import, reader_class

CONFIG, PLAYBOOK, DATABASE = "corrigenda.toml", "playbook.toml", "corrigenda.db"
LOCK = ".corrigenda.lock"
TEMPLATE = """\
# "local" needs no key. "openai" sends contracts to OPENAI_BASE_URL; see the [openai] table.
# `corrigenda reader` lists those installed, and changes this with all that follows from it.
reader = "local"

# Who "we" is in a question. `review --we-are NAME` sets it for one contract.
# we_are = ["Harbour Foods Ltd"]

# "shipped" (NDAs and commercial contracts), "none", or a file from `corrigenda train`.
weights = "shipped"

# "default", "published", or a file from `corrigenda calibrate`, relative to this folder.
calibration = "default"

# Whether each contract's own file is kept, which real pages and a redline need.
keep_originals = true

# Whether an agent's corrections take effect without a person confirming them.
agents_may_confirm = false
"""


class Config(Record):
    model_config = ConfigDict(frozen=True, extra="forbid")

    reader: str = "local"
    """A name from the registry."""
    weights: str = "shipped"
    support_model: str | None = None
    """Pinned at the first review, so that a later download cannot silently change statuses."""
    calibration: str = "default"
    agents_may_confirm: bool = False
    keep_originals: bool = True
    we_are: Texts = ()
    """The names under which the firm, or its client, signs."""
    openai: LLMSettings = LLMSettings()
    readers: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    """The settings of other packages' readers, by name."""
    oidc: Provider | None = None

    @field_validator("reader")
    @classmethod
    def _names_no_code(cls, name: str) -> str:
        if is_import(name):
            raise ValueError("must be an installed reader's name, as a config never imports code")
        return name

    def reader_settings(self) -> dict[str, Any]:
        return self._tables().get(self.reader, {})

    def overridden(self, reader: str | None, model: str | None) -> Self:
        """As a command line or a caller overrides it. Their `reader` may be `module:name`."""
        config = self.model_copy(update={"reader": reader or self.reader})
        if not model:
            return config
        if not reader_class(config.reader).takes_model:
            raise ProjectError(
                f"The {config.reader} reader takes no model. Name one only for the openai reader,"
                " or another that does."
            )
        tables = config._tables() | {config.reader: {**config.reader_settings(), "model": model}}
        openai = LLMSettings(**tables.pop("openai"))
        return config.model_copy(update={"openai": openai, "readers": tables})

    def for_workers(self) -> Self:
        """A worker must send contracts where this project would, not to its own default."""
        given = self.openai.base_url or os.environ.get("OPENAI_BASE_URL")
        openai = self.openai.model_copy(update={"base_url": given and self.openai.endpoint()})
        return self.model_copy(update={"openai": openai})

    def _tables(self) -> dict[str, dict[str, Any]]:
        return {**self.readers, "openai": self.openai.model_dump()}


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
        config = Config.model_validate(document.unwrap())
    except ValidationError as error:
        raise ProjectError(f"Invalid setting: {explain(error)}.") from error
    if "reader" in settings:
        reader_class(config.reader)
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
