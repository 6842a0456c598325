"""A question as the fields of a form, and back."""

from typing import ClassVar, Self

from pydantic import BaseModel, Field

from corrigenda.core.answers import LABELS
from corrigenda.core.question import Question
from corrigenda.core.typed import lines_of
from corrigenda.web.pages.visit import Typed

_CONDITIONS = {"at_most", "at_least", "one_of", "none_of", "accepted"}


class QuestionForm(BaseModel):
    """Lists are typed one item a line."""

    BESIDES: ClassVar[frozenset[str]] = frozenset({"id", "version", "warned", "start"})
    """The fields that are no part of the question."""

    id: str = ""
    version: str = ""
    warned: str = ""
    """The wording of which she has been told that it gives up trained weights."""
    start: int = 0
    """How many contracts it has been tried on."""
    title: Typed = ""
    statement: Typed = ""
    opposite: Typed = ""
    yes: Typed = ""
    no: Typed = ""
    not_mentioned: Typed = ""
    prefer: str = ""
    kind: str = ""
    """Empty from a form that was released before values, which then changes none of the rest."""
    choices: Typed = ""
    accepted: list[str] = Field(default_factory=list)
    at_most: Typed = ""
    at_least: Typed = ""
    one_of: Typed = ""
    none_of: Typed = ""
    severity: str = "negotiate"
    wording: Typed = ""
    comment: Typed = ""
    fallbacks: Typed = ""

    @classmethod
    def of(cls, question: Question) -> Self:
        fields = question.model_dump(exclude={"accept", "prefer", "number"})
        rule = question.rule
        if rule and question.kind == "yes_no":
            fields["accepted"] = [x for x in LABELS if question.position(x, None) == "accepted"]
        elif rule:
            fields |= rule.model_dump(exclude_none=True) | {
                "accepted": ["not mentioned"] * rule.silent
            }
        return cls(**{k: _as_lines(v) if isinstance(v, tuple) else v for k, v in fields.items()})

    def fields(self) -> dict[str, object]:
        fields = self.model_dump(exclude={*self.BESIDES, *_CONDITIONS})
        if not self.kind:
            kept = {
                name: fields[name]
                for name in (
                    "title",
                    "statement",
                    "opposite",
                    "yes",
                    "no",
                    "not_mentioned",
                    "prefer",
                )
            }
            return kept | ({"accept": None} if self.prefer else {})
        fields["replacement"] = fields.pop("wording").strip()
        fields |= {"fallbacks": lines_of(self.fallbacks), "accept": self._accept() or None}
        if self.kind == "yes_no" and (self.prefer or len(self.accepted) == 1):
            fields |= {"prefer": self.prefer or self.accepted[0], "accept": None}
        return fields | {"choices": lines_of(self.choices) if self.kind == "choice" else []}

    def _accept(self) -> object:
        if self.kind == "yes_no":
            return self.accepted
        ordered = self.kind in ("date", "duration", "money", "number")
        rule = {
            "at_most": ordered and self.at_most.strip(),
            "at_least": ordered and self.at_least.strip(),
            "one_of": lines_of(self.one_of),
            "none_of": lines_of(self.none_of),
            "silent": "not mentioned" in self.accepted,
        }
        return {name: condition for name, condition in rule.items() if condition}


def _as_lines(items: tuple[str, ...]) -> str:
    """A fallback of two paragraphs must not come back as two fallbacks."""
    return "\n".join(item.replace("\n", " ") for item in items)
