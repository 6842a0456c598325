"""One HTTP exchange with a Chat Completions server, and its failures in a user's words."""

import os
import re
from typing import Any

import openai
from pydantic import BaseModel, Field, ValidationError

from corrigenda.core.answers import Usage
from corrigenda.core.errors import ModelError
from corrigenda.readers.openai.failures import BadReplyError, PromptTooLongError
from corrigenda.readers.openai.parts import most_tokens
from corrigenda.readers.openai.settings import HOSTED, LLMSettings

TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum model length|prompt is too long")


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

    def cost(self, request: dict[str, Any]) -> Usage:
        """Counts that the server leaves out are estimated, so that a token cap still holds."""
        tokens = self.usage or Tokens()
        reply = self.choices[0].message.content or ""
        return Usage(
            calls=1,
            input_tokens=tokens.prompt_tokens or most_tokens(str(request["messages"])),
            cached_tokens=(tokens.prompt_tokens_details or Details()).cached_tokens or 0,
            output_tokens=tokens.completion_tokens or most_tokens(reply),
        )


class Endpoint:
    def __init__(self, settings: LLMSettings) -> None:
        self._settings = settings
        self._url = settings.endpoint()
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not self._key and self._url == HOSTED:
            raise ModelError(
                "The openai reader needs a key: set OPENAI_API_KEY, or set OPENAI_BASE_URL to "
                "a server of your own, or use --reader local."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("OPENAI_API_KEY holds characters that no key has; copy it again.")
        self._client = openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            timeout=settings.timeout,
            max_retries=settings.retries,
            # A redirect would send the contract to a host that the user did not configure.
            http_client=openai.DefaultHttpx2Client(follow_redirects=False),
        )

    def post(self, request: dict[str, Any]) -> Completion:
        """The SDK itself retries timeouts, lost connections, rate limits and server errors."""
        try:
            body = self._client.chat.completions.with_raw_response.create(**request).text
        except openai.OpenAIError as error:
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

    def _explain(self, error: openai.OpenAIError) -> ModelError:
        url, settings = self._url, self._settings
        if isinstance(error, openai.APITimeoutError):
            return ModelError(
                f"{url} timed out after {settings.timeout:g} s; "
                "try again, or raise timeout under [openai] in the config."
            )
        if not isinstance(error, openai.APIStatusError):
            return ModelError(f"{url} could not be reached; check the address and the server.")
        status = error.status_code
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = self.excerpt(str(body or "no reason given"))
        if status == 413 or (status != 429 and TOO_LONG.search(str(error.body).lower())):
            return PromptTooLongError(f"{url} found the prompt too long ({said})")
        if status in (401, 403):
            cause, advice = "refused the key", "check OPENAI_API_KEY"
        elif status == 404:
            cause, advice = f"has no model {settings.model}", "check --model and the address"
        elif status == 429:
            cause, advice = "is over its rate limit or quota", "wait, or check the account"
        elif status < 400:
            cause, advice = "redirects elsewhere", "set the final address as OPENAI_BASE_URL"
        elif status < 500:
            cause, advice = "rejected the request", "check [openai] in the config"
        else:
            cause, advice = "failed", "try again later"
        return ModelError(f"{url} {cause} (HTTP {status}: {said}); {advice}.")
