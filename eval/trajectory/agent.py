"""The seam between the eval and whatever it measures."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue

from corrigenda.core.answers import Label
from corrigenda.core.base import Record
from corrigenda.core.cases import Correction
from corrigenda.core.contract import Contract


class Response(Record):
    """One answer, as the lawyer receives it."""

    question: int
    answer: Label | None
    """None if the agent's own checks blocked it. A question with no response has failed."""
    quotes: tuple[str, ...] = ()
    needs_review: bool = False
    refused: tuple[str, ...] = ()
    """Quotes that the agent tried and then withheld; "" for a yes or no that came with none."""
    value: JsonValue = None


class Feedback(Record):
    """What the lawyer says after a teaching contract. The fields hold no more than `message`."""

    message: str
    corrections: tuple[Correction, ...] = ()
    approved: tuple[int, ...] = ()
    """The questions that she confirms were answered rightly."""


class Agent(Protocol):
    """One chat. It is made as `Agent(memory, playbook)`, and only the folder `memory` outlives it.

    A `close` method, if there is one, is called at the end. The class attributes `name` and `model`
    are for the report. With a `model` it gets the noise rerun, unless `samples` is False. Tokens
    count toward the report and the cap if it calls `corrigenda.core.meter.record_usage`.
    """

    def answer(self, contract: Contract) -> Iterable[Response]: ...

    def learn(self, contract: Contract, feedback: Feedback) -> Mapping[int, str] | None:
        """May say, by question, what became of each correction."""


@dataclass(frozen=True)
class Arm:
    name: str
    about: str
    start: Callable[[Path], Agent]
    model: str | None = None
    samples: bool = False
    """Whether it can answer differently when nothing has changed."""
    extracts: bool = False
    """Whether it can only copy passages, so that it invents no quote by construction."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """All else that decides its answers. A run resumes only while these stay the same."""
    warnings: tuple[str, ...] = ()
