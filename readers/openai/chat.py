"""One validated call to a model, with bounded retries and a running account of its cost."""

import re
import threading
import time
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from corrigenda.core.answers import Usage
from corrigenda.core.meter import record_usage
from corrigenda.readers.openai.dialect import Dialect, Messages, Prompt, text_of
from corrigenda.readers.openai.failures import (
    BadReplyError,
    CutOffError,
    PromptTooLongError,
    TokenCapError,
)
from corrigenda.readers.openai.schemas import strict
from corrigenda.readers.openai.settings import LLMSettings

if TYPE_CHECKING:
    from corrigenda.readers.openai.endpoint import Endpoint

Shape = TypeVar("Shape", bound=BaseModel)
THOUGHTS = re.compile(r"\A\s*<(think|thinking|thought)>.*?</\1>", re.DOTALL)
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
        self._server: tuple[Endpoint, Dialect] | None = None

    def text(self, prompt: str | Messages) -> str:
        """The model's reply to a prompt, or to a list of Chat Completions messages."""
        request = Prompt(_as_messages(prompt))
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
        wanted = strict(schema or shape.model_json_schema())
        request = Prompt(_as_messages(prompt), wanted, shape.__name__.lower())
        for _ in range(self.settings.retries if retries is None else retries):
            try:
                return self._parse(self._call(request), shape)
            except BadReplyError:
                continue
        return self._parse(self._call(request), shape)

    def messages(self, system: str, stable: str, tail: str) -> Messages:
        """Messages that servers can cache up to the end of `stable`."""
        blocks = [{"type": "text", "text": text} for text in (stable, tail)]
        return [{"role": "system", "content": system}, {"role": "user", "content": blocks}]

    def _call(self, request: Prompt) -> str:
        endpoint, dialect = self._connect()
        text = "\n".join(map(text_of, request.messages))
        cost = Usage(calls=1)
        with self._slots:
            self._check_cap()
            began = time.monotonic()
            try:
                completion = dialect.send(request, endpoint.post)
                cost = completion.cost(text)
            except BadReplyError as error:
                raise BadReplyError(
                    f"{self.settings.model} {error}", hint="check OPENAI_BASE_URL."
                ) from None
            finally:
                cost += Usage(seconds=time.monotonic() - began)
                record_usage(cost)
                with self._lock:
                    self.usage += cost
        # Ollama cuts a long prompt without a word. No tokenizer has fewer tokens than words.
        if SMALLEST_CONTEXT <= cost.input_tokens < len(text.split()):
            raise PromptTooLongError(f"The server read only {cost.input_tokens} tokens of a prompt")
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise CutOffError(
                f"The reply of {self.settings.model} was cut off at {self.settings.output_cap}"
                " tokens",
                hint="raise max_output_tokens under [openai] in the config.",
            )
        if choice.message.refusal or choice.finish_reason == "content_filter":
            why = endpoint.excerpt(choice.message.refusal or "content filter")
            raise self._bad(f"refused to answer ({why})")
        if not (reply := choice.message.content or "").strip():
            raise self._bad("sent an empty reply")
        return endpoint.without_key(reply)

    def _parse(self, reply: str, shape: type[Shape]) -> Shape:
        """A model left to itself may wrap its object in thoughts, prose or a code fence.

        All from the first brace to the last must be that object, so none is picked from several.
        """
        reply = THOUGHTS.sub("", reply)
        try:
            return shape.model_validate_json(reply[max(reply.find("{"), 0) : reply.rfind("}") + 1])
        except ValidationError as error:
            self._connect()[1].enforces_schemas = False
            broken = error.errors()[0]["type"] == "json_invalid"
            problem = "sent invalid JSON" if broken else "sent JSON that does not fit the schema"
            raise self._bad(problem, "use a server that enforces JSON schemas") from None

    def _bad(self, problem: str, advice: str = "try again, or use another model") -> BadReplyError:
        return BadReplyError(f"{self.settings.model} {problem}; {advice}.")

    def _check_cap(self) -> None:
        spent = self.usage.input_tokens + self.usage.output_tokens
        if self._token_cap is not None and spent >= self._token_cap:
            raise TokenCapError(f"The cap of {self._token_cap:,} tokens is spent; raise it.")

    def _connect(self) -> "tuple[Endpoint, Dialect]":
        from corrigenda.readers.openai.endpoint import Endpoint

        with self._lock:
            self._server = self._server or (Endpoint(self.settings), Dialect(self.settings))
            return self._server


def _as_messages(prompt: str | Messages) -> Messages:
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
