"""One HTTP exchange with a Chat Completions server, and its failures in a user's words."""

import re
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError
from socksio import SOCKSError

from corrigenda.core.answers import Usage
from corrigenda.core.errors import ModelError
from corrigenda.readers.openai.address import is_loopback
from corrigenda.readers.openai.connection import http_client, key_headers, read_key
from corrigenda.readers.openai.failures import BadReplyError, PromptTooLongError, RejectedError
from corrigenda.readers.openai.parts import most_tokens
from corrigenda.readers.openai.settings import LLMSettings

TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum model length|(prompt|input) is too long"
    r"|input token count.*exceeds|input tokens exceed|request too large",
    re.IGNORECASE,
)
OVER_ALLOWANCE = re.compile("request too large", re.IGNORECASE)
"""Said with a 429 when one request is more than a minute's allowance, so no wait would help."""
BAD_KEY = re.compile("API key not valid|valid API key|API key expired", re.IGNORECASE)
"""Gemini says so with a 400."""


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Details(BaseModel):
    cached_tokens: int | None = None


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: Details | None = None


class Completion(BaseModel):
    """The SDK does not validate replies, and compatible servers leave much out."""

    choices: list[Choice] = Field(min_length=1)
    usage: Tokens | None = None

    def cost(self, prompt: str) -> Usage:
        """Counts that the server leaves out are estimated, so that a token cap still holds."""
        tokens = self.usage or Tokens()
        reply = self.choices[0].message.content or ""
        return Usage(
            calls=1,
            input_tokens=tokens.prompt_tokens or most_tokens(prompt),
            cached_tokens=(tokens.prompt_tokens_details or Details()).cached_tokens or 0,
            output_tokens=tokens.completion_tokens or most_tokens(reply),
        )


class Endpoint:
    def __init__(self, settings: LLMSettings) -> None:
        self._settings, provider = settings, settings.served_by()
        self._url, _, query = settings.endpoint().partition("?")
        self._key_name, self._key = read_key(provider)
        self._headers = key_headers(provider, self._key)
        try:
            self._client = openai.OpenAI(
                base_url=self._url,
                default_query=dict(parse_qsl(query)),
                api_key=self._key or "none",
                timeout=settings.timeout,
                max_retries=settings.retries,
                http_client=http_client(self._url, _stop_hopeless_retries),
            )
        except httpx2.InvalidURL as error:
            raise ModelError(f"{self._url} is no usable address ({error}); check it.") from None

    def post(self, request: dict[str, Any]) -> Completion:
        """The SDK itself retries timeouts, lost connections, rate limits and server errors."""
        completions = self._client.chat.completions.with_raw_response
        try:
            body = completions.create(**request, extra_headers=self._headers).text
        except (openai.OpenAIError, SOCKSError) as error:
            # Not chained: a server may echo the key, and tracebacks end up in logs.
            raise self._explain(error) from None
        try:
            return Completion.model_validate_json(body)
        except ValidationError:
            problem = f"sent something that is not a chat completion ({self.excerpt(body)})"
            raise BadReplyError(problem) from None

    def without_key(self, words: str) -> str:
        # Local servers take a dummy key such as "none" or "ollama", which is also an ordinary word.
        secret = (len(self._key) > 5 and not self._key.isalpha()) or len(self._key) > 19
        return words.replace(self._key, "[key]") if secret else words

    def excerpt(self, words: str) -> str:
        """A server's words, made safe for a one-line message."""
        words = re.sub(r"\bsk-[\w*-]+", "[key]", self.without_key(words))
        return " ".join("".join(c if c.isprintable() else " " for c in words).split())[:200]

    def _explain(self, error: Exception) -> ModelError:
        url, settings = self._url, self._settings
        if isinstance(error, openai.APITimeoutError):
            return ModelError(
                f"{url} timed out after {settings.timeout:g} s",
                hint="try again, or raise timeout under [openai] in the config.",
                desk="Try again.",
            )
        if not isinstance(error, openai.APIStatusError):
            route = "" if is_loopback(url) else ", any proxy or certificate,"
            return ModelError(
                f"{url} could not be reached; check the address{route} and the server."
            )
        status, words = error.status_code, _complaint(error.body)
        said = self.excerpt(words or str(error.body or "no reason given"))
        too_long = OVER_ALLOWANCE if status == 429 else TOO_LONG
        if status == 413 or too_long.search(str(error.body)):
            return PromptTooLongError(f"{url} found the prompt too long ({said})")
        why = f"(HTTP {status}: {said})"
        if status in (401, 403) or BAD_KEY.search(words):
            return ModelError(f"{url} refused the key {why}", hint=f"check {self._key_name}.")
        if status == 404:
            missing = f"{url} has no model {settings.model} {why}"
            return ModelError(missing, hint="check --model and the address.")
        if status == 429:
            spent = f"{url} is over its rate limit or quota {why}"
            return ModelError(f"{spent}; wait, or check the account.")
        if status < 400:
            moved = f"{url} redirects elsewhere {why}"
            return ModelError(moved, hint="set the final address as OPENAI_BASE_URL.")
        if status >= 500:
            return ModelError(f"{url} failed {why}; try again later.")
        rejected = RejectedError(
            f"{url} rejected the request {why}", hint="check [openai] in the config."
        )
        rejected.words = self.without_key(words)
        return rejected


def _complaint(body: object) -> str:
    """What an error says and which field it names, less any echo of the request that it holds."""
    if isinstance(body, list):
        return " ".join(filter(None, map(_complaint, body)))
    if not isinstance(body, dict):
        return str(body or "")
    said = [body.get(key) for key in ("error", "detail", "message", "msg", "loc")]
    words, field = _complaint(said), str(body.get("param") or "")
    return words if field in words else f"{words} ({field})"


def _stop_hopeless_retries(response: httpx2.Response) -> None:
    if response.status_code == 429 and OVER_ALLOWANCE.search(response.read().decode("latin-1")):
        response.headers["x-should-retry"] = "false"
