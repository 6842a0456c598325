"""One validated call to a model, with bounded retries and a running account of its cost."""

import re
import threading
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from corrigenda.core.answers import Usage
from corrigenda.core.base import digest
from corrigenda.core.meter import record_usage
from corrigenda.readers.openai.failures import (
    BadReplyError,
    CutOffError,
    PromptTooLongError,
    TokenCapError,
)
from corrigenda.readers.openai.settings import HOSTED, LLMSettings

if TYPE_CHECKING:
    from corrigenda.readers.openai.endpoint import Endpoint

Shape = TypeVar("Shape", bound=BaseModel)
Messages = Sequence[Mapping[str, Any]]
FENCE = re.compile(r"\A\s*```(?:json)?(.*)```\s*\Z", re.DOTALL)
SMALLEST_CONTEXT = 2000
"""No server cuts a prompt to less, so a lower count in its reply is no sign of a cut."""


class Chat:
    """Safe to share between threads. Nothing is imported, read or sent before the first call.

    `token_cap` bounds input plus output tokens: once they are spent, calls raise `TokenCapError`.
    """

    def __init__(self, settings: LLMSettings, *, token_cap: int | None = None) -> None:
        self.settings = settings
        self.usage = Usage()
        self._token_cap = token_cap
        self._lock = threading.Lock()
        self._slots = threading.Semaphore(settings.concurrency)
        self._endpoint: Endpoint | None = None

    def text(self, prompt: str | Messages) -> str:
        """The model's reply to a prompt, or to a list of Chat Completions messages."""
        request = self._request(prompt)
        for _ in range(self.settings.retries):
            try:
                return self._call(request)
            except BadReplyError:
                continue
        return self._call(request)

    def json(
        self,
        prompt: str | Messages,
        shape: type[Shape],
        *,
        schema: dict[str, Any] | None = None,
        retries: int | None = None,
    ) -> Shape:
        """A reply that fits `shape`. The strict schema sent is `shape`'s own, or else `schema`."""
        request = self._request(prompt)
        request["response_format"] = {
            "type": "json_schema",
            "json_schema": {
                "name": shape.__name__.lower(),
                "strict": True,
                "schema": _strict(schema or shape.model_json_schema()),
            },
        }
        for _ in range(self.settings.retries if retries is None else retries):
            try:
                return self._parse(self._call(request), shape)
            except BadReplyError:
                continue
        return self._parse(self._call(request), shape)

    def messages(self, system: str, stable: str, tail: str) -> Messages:
        """Messages that servers can cache up to the end of `stable`."""
        content: object = stable + tail
        if self.settings.endpoint() == HOSTED:
            content = [
                {"type": "text", "text": stable, "prompt_cache_breakpoint": {"mode": "explicit"}},
                {"type": "text", "text": tail},
            ]
        return [{"role": "system", "content": system}, {"role": "user", "content": content}]

    def _request(self, prompt: str | Messages) -> dict[str, Any]:
        settings = self.settings
        messages: Messages = (
            [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        )
        request = {"model": settings.model, "messages": messages, "store": False}
        if isinstance(blocks := messages[-1]["content"], list):
            request["prompt_cache_key"] = digest(blocks[0])
        return {**request, settings.output_cap_name: settings.output_cap, **settings.sampling}

    def _call(self, request: dict[str, Any]) -> str:
        endpoint = self._connect()
        words = sum(len(str(message["content"]).split()) for message in request["messages"])
        cost = Usage(calls=1)
        with self._slots:
            self._check_cap()
            began = time.monotonic()
            try:
                completion = endpoint.post(request)
                cost = completion.cost(request)
            except BadReplyError as error:
                raise self._bad(str(error), "check OPENAI_BASE_URL") from None
            finally:
                cost += Usage(seconds=time.monotonic() - began)
                record_usage(cost)
                with self._lock:
                    self.usage += cost
        # Ollama cuts a long prompt without a word. No tokenizer has fewer tokens than words.
        if SMALLEST_CONTEXT <= cost.input_tokens < words:
            raise PromptTooLongError(f"The server read only {cost.input_tokens} tokens of a prompt")
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise CutOffError(
                f"The reply of {self.settings.model} was cut off at {self.settings.output_cap} "
                "tokens; raise max_output_tokens under [openai] in the config."
            )
        if choice.message.refusal or choice.finish_reason == "content_filter":
            why = endpoint.excerpt(choice.message.refusal or "content filter")
            raise self._bad(f"refused to answer ({why})")
        if not (reply := choice.message.content or "").strip():
            raise self._bad("sent an empty reply")
        return endpoint.without_key(reply)

    def _parse(self, reply: str, shape: type[Shape]) -> Shape:
        try:
            return shape.model_validate_json(FENCE.sub(r"\1", reply))
        except ValidationError as error:
            broken = error.errors()[0]["type"] == "json_invalid"
            problem = "sent invalid JSON" if broken else "sent JSON that does not fit the schema"
            raise self._bad(problem, "use a server that enforces JSON schemas") from None

    def _bad(self, problem: str, advice: str = "try again, or use another model") -> BadReplyError:
        return BadReplyError(f"{self.settings.model} {problem}; {advice}.")

    def _check_cap(self) -> None:
        spent = self.usage.input_tokens + self.usage.output_tokens
        if self._token_cap is not None and spent >= self._token_cap:
            raise TokenCapError(f"The cap of {self._token_cap:,} tokens is spent; raise it.")

    def _connect(self) -> "Endpoint":
        from corrigenda.readers.openai.endpoint import Endpoint

        with self._lock:
            self._endpoint = self._endpoint or Endpoint(self.settings)
            return self._endpoint


def _strict(schema: Any) -> Any:
    """Strict mode wants every field required, no others allowed, and no defaults."""
    if isinstance(schema, list):
        return [_strict(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if fields := schema.get("properties"):
        fields = {name: _strict(field) for name, field in fields.items()}
        schema = {key: _strict(value) for key, value in schema.items() if key != "properties"}
        return {
            **schema,
            "properties": fields,
            "required": [*fields],
            "additionalProperties": False,
        }
    return {key: _strict(value) for key, value in schema.items() if key != "default"}
