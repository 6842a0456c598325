"""The questions that a review answers."""

import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Container, Iterable
from typing import Annotated, Any, Literal, Self, cast

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from corrigenda.core.answers import KindName, Label, Position, Value
from corrigenda.core.base import Record, digest, hashed_fields
from corrigenda.core.errors import PlaybookError
from corrigenda.core.rule import Rule, Texts, as_texts
from corrigenda.core.typed import explain, parse_label
from corrigenda.core.values import KINDS
from corrigenda.core.values.asking import suggested_kind
from corrigenda.core.values.kind import letters
from corrigenda.core.values.threshold import Threshold, find_threshold

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Preference = Annotated[Label | None, BeforeValidator(lambda v: parse_label(str(v)) if v else None)]
_folded = BeforeValidator(lambda words: re.sub(r"[\s/-]+", "_", str(words).strip().casefold()))
NO_INFLUENCE = ("number", "prefer", "accept", "severity", "replacement", "comment", "fallbacks")
"""The fields that can be edited without outdating an answer."""
NUMBERED = re.compile(r"(?:q|question)?[\s.#]*(\d{1,9})", re.I)
"""A question's number, as people write it."""
NO_QUESTIONS = (
    "The playbook has no questions yet. Add one, import your own, or start from a shipped playbook."
)
_WE = re.compile(
    r"\b(?:[Ww]e|us|[Oo]urs?|ourselves)\b|^(?:They|Their|The (?:other side|counterparty))\b"
)


class Question(Record):
    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True
    )
    HASHED = frozenset(
        {"number", "id", "title", "statement", "opposite", "yes", "no", "not_mentioned", "prefer"}
    )

    number: int = Field(ge=1)
    id: Words
    """What is learned stays with the id, through renumbering and rewording."""
    title: Words
    statement: Words
    """The claim that "yes" affirms, or the question that a value answers."""
    opposite: str = ""
    """The claim that "no" affirms."""
    yes: str = ""
    no: str = ""
    not_mentioned: str = ""
    prefer: Preference = None
    """Short for an `accept` of this one answer."""
    kind: Annotated[KindName, _folded] = "yes_no"
    choices: Texts = ()
    accept: Rule | tuple[str, ...] | None = None
    """What the firm accepts. It gives an answer its position, and never influences one."""
    severity: Annotated[Literal["negotiate", "escalate"], _folded] = "negotiate"
    replacement: str = Field(default="", alias="wording")
    """What a redline puts in place of a departure. A playbook calls it `wording`."""
    comment: str = ""
    """For the other side."""
    fallbacks: Texts = ()
    """Internal, until one is chosen."""

    @field_validator("accept", mode="before")
    @classmethod
    def _table_or_answers(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given if isinstance(given, Rule | None) else as_texts(given) or None
        try:
            return Rule.model_validate(
                {"_".join(re.split(r"[ -]", k)): v for k, v in given.items()}
            )
        except ValidationError as error:
            raise ValueError(explain(error)) from error

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.kind == "choice") != bool(self.choices) or len(self.choices) == 1:
            raise ValueError('the kind "choice" goes with two or more choices')
        if self.accept and self.prefer:
            raise ValueError("give what it accepts or what it prefers, not both")
        try:
            for bound in self.rule.bounds(self.kind) if self.rule else ():
                for value in bound.values if self.choices else ():
                    self.parse(value)
        except ValueError as error:
            raise ValueError(f"in what it accepts, {error}") from error
        return self

    @property
    def rule(self) -> Rule | None:
        accepted = self.accept or (self.prefer and (self.prefer,))
        return Rule.of_answers(accepted) if isinstance(accepted, tuple) else accepted

    @property
    def accepts(self) -> str:
        """The rule in words, if there is one."""
        return self.rule.describe(self.kind) if self.rule else ""

    @property
    def threshold(self) -> Threshold | None:
        """Set where code decides the yes or no, from a value that the reader finds."""
        return find_threshold(self.statement) if self.kind == "yes_no" else None

    @property
    def value_kind(self) -> KindName:
        """The kind of value that a reader looks for, to state or to have compared."""
        return self.threshold.kind if self.threshold else self.kind

    @property
    def lacks_kind(self) -> KindName | None:
        """The kind that it seems to need, if it is an open question with none."""
        return suggested_kind(self.statement) if self.kind == "yes_no" else None

    @property
    def takes_sides(self) -> bool:
        """Whether the answer depends on which party we are."""
        return bool(_WE.search(self.statement))

    def parse(self, given: JsonValue | Value) -> Value:
        """A value as a person or a model wrote it, in its stored form. Raises ValueError."""
        if self.kind != "choice":
            return KINDS[self.value_kind].parse(cast(JsonValue, given))
        for choice in self.choices:
            if letters(choice) == letters(str(given)):
                return choice
        raise ValueError(f'"{given}" is not one of the choices: {", ".join(self.choices)}')

    def position(self, answer: Label | None, value: Value | None) -> Position | None:
        return self.rule.position(self.kind, answer, value) if self.rule else None

    @property
    def wording(self) -> str:
        """A hash of all that can influence an answer."""
        return digest({k: v for k, v in hashed_fields(self).items() if k not in NO_INFLUENCE})


class Playbook(Record):
    model_config = ConfigDict(frozen=True, extra="forbid")
    HASHED = frozenset({"name", "questions"})

    name: str = "playbook"
    questions: tuple[Question, ...]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for field in ("number", "id"):
            for value, count in Counter(getattr(q, field) for q in self.questions).most_common(1):
                if count > 1:
                    raise ValueError(f"{count} questions have the {field} {value}")
        return self

    def asking(self, questions: Iterable[Question]) -> Self:
        """This playbook with those questions, each numbered by its place among them."""
        numbered = (q.model_copy(update={"number": n}) for n, q in enumerate(questions, 1))
        return type(self)(name=self.name, questions=tuple(numbered))

    def require_questions(self) -> None:
        if not self.questions:
            raise PlaybookError(NO_QUESTIONS)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"Question {q.number} ({q.title}) asks for a value, but will be answered yes or no."
            f' Give it kind = "{q.lacks_kind}".'
            for q in self.questions
            if q.lacks_kind
        )

    @property
    def numbering(self) -> str:
        """A hash of which question has which number."""
        return digest([(question.number, question.id) for question in self.questions])

    @property
    def asks_values(self) -> bool:
        return any(question.kind != "yes_no" for question in self.questions)

    @property
    def takes_sides(self) -> bool:
        return any(question.takes_sides for question in self.questions)

    def question(self, which: int | str) -> Question:
        """The question with this id or number; "Q6" and "question 6" are understood."""
        self.require_questions()
        words = str(which).strip().casefold()
        number = NUMBERED.fullmatch(words)
        by_id = [q for q in self.questions if isinstance(which, str) and q.id.casefold() == words]
        by_number = [q for q in self.questions if number and q.number == int(number[1])]
        if found := by_id or by_number:
            return found[0]
        numbers = [q.number for q in self.questions]
        raise PlaybookError(
            f"The playbook has no question {which}; "
            f"its questions run from {min(numbers)} to {max(numbers)}."
        )


def slug(words: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in words.casefold()).split())


def new_id(words: str, taken: Container[str]) -> str:
    """An id made from a title. `taken` holds, in lower case, those that it must not be."""
    stem = slug(words)[:60].strip("-") or "question"
    # An id that reads as a number would be mistaken for the question with that number.
    stem = f"question-{stem}" if NUMBERED.fullmatch(stem) else stem
    ids = (f"{stem}-{n}" if n > 1 else stem for n in itertools.count(1))
    return next(id for id in ids if id not in taken)


def title_for(statement: str) -> str:
    """For a question that was given none."""
    return textwrap.shorten(statement, 60, placeholder="…").lstrip("…") or statement[:60]
