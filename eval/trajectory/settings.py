"""What a run measures."""

from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, JsonValue

from corrigenda.core.base import Record
from corrigenda.readers.openai import LLMSettings


class Settings(Record):
    model_config = ConfigDict(frozen=True, extra="forbid")

    teach: Path
    probe: Path
    teach_split: str = "train"
    probe_split: str = "dev"
    teach_count: int = Field(default=16, ge=1)
    probe_count: int = Field(default=24, ge=1)
    checkpoints: tuple[int, ...] = ()
    """After how many teaching contracts to probe. By default none, half and all."""
    arms: tuple[str, ...] = ("method", "untested", "prior")
    feedback: Literal["one", "all"] = "one"
    seed: int = 0
    repeats: int = Field(default=1, ge=1)
    noise: bool = True
    """Whether arms that sample answer the last probe twice."""
    reader: str = "local"
    trained: bool = False
    support_model: str | None = None
    openai: LLMSettings = LLMSettings()
    readers: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    """The settings of other packages' readers."""
    codex: str = "codex"
    max_tokens: int | None = Field(default=None, ge=1)
