"""The closed set of things that a correction can add to a question. All are data, never code."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from corrigenda.core.answers import Label
from corrigenda.core.base import Record, digest


class BaseLesson(Record):
    cases: tuple[int, ...] = ()
    """Every case that it was made from. Withdrawing one of them withdraws the lesson."""
    contracts: tuple[str, ...] = ()
    """Every other contract that it was fitted on, so that `forget` finds it."""
    overrules: tuple[tuple[Label, Label], ...] = ()
    """Where a second opinion was wrong on its cases: what that said, and what the lawyer said."""

    @cached_property
    def key(self) -> str:
        return digest(self)


class Guidance(BaseLesson):
    """A rule in words, for readers that can read one."""

    kind: Literal["guidance"] = "guidance"
    words: str

    def describe(self) -> str:
        return f"Follow this guidance: {self.words}"


class Precedent(BaseLesson):
    """The narrowest change: wherever nearly this passage stands, give this answer."""

    kind: Literal["precedent"] = "precedent"
    passage: str
    answer: Label

    def describe(self) -> str:
        return f'Answer "{self.answer}" where a contract says nearly this: “{self.passage}”'


class Cue(BaseLesson):
    """Words to look for when finding evidence."""

    kind: Literal["cue"] = "cue"
    words: str

    def describe(self) -> str:
        return f"When finding evidence, also look for: {self.words}"


class Refit(BaseLesson):
    """A local model fitted to the question's cases."""

    kind: Literal["refit"] = "refit"
    model: dict[str, JsonValue]
    summary: str = ""
    """What changed most, in a lawyer's words."""

    def describe(self) -> str:
        count = len(self.cases)
        basis = f"Weigh passages as in your {count} confirmed answer{'s' * (count != 1)}."
        return f"{basis} {self.summary}".strip()


class Step(BaseLesson):
    """A node added to the graph: before answering `when`, look for something that says `then`."""

    kind: Literal["step"] = "step"
    when: Label
    look_for: str
    then: Label
    model: dict[str, JsonValue] = Field(default_factory=dict)
    """What a local reader needs to recognise it."""

    def describe(self) -> str:
        return (
            f'Before answering "{self.when}", look for {self.look_for}; '
            f'if it is there, answer "{self.then}".'
        )


Lesson = Annotated[Guidance | Precedent | Cue | Refit | Step, Field(discriminator="kind")]
Lessons = tuple[Lesson, ...]
