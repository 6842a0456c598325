"""The `[openai]` table of a project's config."""

import os
from typing import Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from corrigenda.core.base import Record
from corrigenda.core.errors import ModelError
from corrigenda.readers.openai.address import address_problem, base_address
from corrigenda.readers.openai.providers import AZURE, PROVIDERS, Provider, provider_at

HOSTED = "https://api.openai.com/v1"


class LLMSettings(Record):
    """How to call a model. The key is no setting: it is read from the environment alone."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    model: str = Field(default="gpt-6.1-sol", min_length=1)
    base_url: str | None = None
    """Else `OPENAI_BASE_URL`, else OpenAI's own API."""
    provider: str | None = None
    """Who is behind a gateway. By default it is told from the address."""
    context_tokens: int = Field(default=128_000, ge=1024)
    max_output_tokens: int | None = Field(default=None, ge=16)
    """Reasoning included. By default a quarter of the context, and at most 16,000."""
    output_cap_name: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    max_quote_chars: int | None = Field(default=None, ge=40)
    """Bounds the reply's strings in the schema, for small models that would otherwise loop."""
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    reasoning_effort: str | None = None
    timeout: float = Field(default=300, gt=0)
    """Seconds for each attempt."""
    retries: int = Field(default=2, ge=0, le=10)
    runs: int = Field(default=3, ge=1)
    """How many runs must agree before a correction's case counts as fixed."""
    votes: int = Field(default=1, ge=1, le=9)
    """How many times each question is read. Readings that differ flag the answer."""
    concurrency: int = Field(default=4, ge=1)
    correction_tokens: int = Field(default=60_000, ge=0)
    """No further paid change is tried if testing it could take a correction past this."""

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        if url and (problem := address_problem(url.strip())):
            raise ValueError(problem)
        return url

    @field_validator("provider")
    @classmethod
    def _known_provider(cls, name: str | None) -> str | None:
        if name is not None and name.strip().lower() not in PROVIDERS:
            raise ValueError(f"must be one of {', '.join(PROVIDERS)}")
        return name and name.strip().lower()

    @model_validator(mode="after")
    def _room_to_read(self) -> Self:
        if self.output_cap > self.context_tokens // 2:
            raise ValueError("max_output_tokens must be at most half of context_tokens")
        return self

    @property
    def output_cap(self) -> int:
        return self.max_output_tokens or min(16_000, self.context_tokens // 4)

    @property
    def sampling(self) -> dict[str, float | str]:
        """Only what was set: reasoning models reject a temperature, and others an effort."""
        return self.model_dump(
            include={"temperature", "top_p", "reasoning_effort"}, exclude_none=True
        )

    def endpoint(self) -> str:
        deployment = self.model if self.served_by() is AZURE else None
        return base_address(self._address(), deployment=deployment)

    def served_by(self) -> Provider:
        return PROVIDERS[self.provider] if self.provider else provider_at(self._address())

    def _address(self) -> str:
        url = (self.base_url or os.environ.get("OPENAI_BASE_URL") or HOSTED).strip()
        if problem := address_problem(url):
            raise ModelError(
                "The model's address cannot be used", hint=f"OPENAI_BASE_URL {problem}."
            )
        return url
