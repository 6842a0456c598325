"""The questions that a review answers."""

import re
from collections import Counter
from typing import Annotated, Self

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from corrigenda.core.answers import Label
from corrigenda.core.base import Record, digest, hashed_fields
from corrigenda.core.errors import PlaybookError
from corrigenda.core.typed import parse_label

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Preference = Annotated[Label | None, BeforeValidator(lambda v: parse_label(str(v)) if v else None)]
NO_INFLUENCE = ("number", "prefer")
"""The fields that can be edited without outdating an answer."""


class Question(Record):
    model_config = ConfigDict(frozen=True, extra="forbid")
    HASHED = frozenset(
        {"number", "id", "title", "statement", "opposite", "yes", "no", "not_mentioned", "prefer"}
    )

    number: int = Field(ge=1)
    id: Words
    """What is learned stays with the id, through renumbering and rewording."""
    title: Words
    statement: Words
    """The claim that "yes" affirms."""
    opposite: str = ""
    """The claim that "no" affirms."""
    yes: str = ""
    no: str = ""
    not_mentioned: str = ""
    prefer: Preference = None
    """The answer that the firm wants. It flags departures and never influences an answer."""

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
        if not self.questions:
            raise ValueError("a playbook needs at least one question")
        for field in ("number", "id"):
            value, count = Counter(getattr(q, field) for q in self.questions).most_common(1)[0]
            if count > 1:
                raise ValueError(f"{count} questions have the {field} {value}")
        return self

    def question(self, which: int | str) -> Question:
        """The question with this id or number; "Q6" and "question 6" are understood."""
        words = str(which).strip().casefold()
        number = re.fullmatch(r"(?:q|question)?[\s.#]*(\d{1,9})", words)
        by_id = [q for q in self.questions if isinstance(which, str) and q.id.casefold() == words]
        by_number = [q for q in self.questions if number and q.number == int(number[1])]
        if found := by_id or by_number:
            return found[0]
        numbers = [q.number for q in self.questions]
        raise PlaybookError(
            f"The playbook has no question {which}; "
            f"its questions run from {min(numbers)} to {max(numbers)}."
        )
