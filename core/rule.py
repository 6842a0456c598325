"""What a firm accepts as the answer to one question."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, model_validator

from corrigenda.core.answers import KindName, Label, Position, Value
from corrigenda.core.base import Record
from corrigenda.core.typed import parse_label
from corrigenda.core.values import KINDS
from corrigenda.core.values.bounds import Bound, Test, meets


def _as_text(given: Any) -> Any:
    """TOML gives numbers, dates and tables of its own."""
    if isinstance(given, dict):
        return f"{given.get('currency', '')} {given.get('amount', '')}".strip()
    return given if given is None or isinstance(given, list | tuple) else str(given)


def as_texts(given: Any) -> tuple[Any, ...]:
    return tuple(map(_as_text, given if isinstance(given, list | tuple) else [given]))


Limit = Annotated[str | None, BeforeValidator(_as_text)]
Texts = Annotated[tuple[str, ...], BeforeValidator(as_texts)]


class Rule(Record):
    """Values stand as the lawyer typed them. Every condition that is given must hold."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    at_most: Limit = None
    at_least: Limit = None
    one_of: Texts = ()
    none_of: Texts = ()
    silent: bool = False
    """Whether "not mentioned" is accepted too."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.at_most or self.at_least or self.one_of or self.none_of or self.silent):
            raise ValueError("give at_most, at_least, one_of, none_of or silent")
        return self

    @classmethod
    def of_answers(cls, accepted: tuple[str, ...]) -> Self:
        spoken = tuple(each for each in accepted if _label(each) != "not mentioned")
        return cls(one_of=spoken, silent=len(spoken) < len(accepted))

    def bounds(self, kind: KindName) -> list[Bound]:
        """Raises ValueError where a condition makes no sense for this kind."""
        limits: dict[Test, str | None] = {"at_least": self.at_least, "at_most": self.at_most}
        lists: dict[Test, tuple[str, ...]] = {"one_of": self.one_of, "none_of": self.none_of}
        given = {test: (limit,) for test, limit in limits.items() if limit}
        if given and (kind == "yes_no" or not KINDS[kind].ordered):
            raise ValueError("a limit needs a kind of date, duration, money or number")
        parse = parse_label if kind == "yes_no" else KINDS[kind].parse
        # For a value, "yes" accepts whatever is stated.
        lists = {t: v for t, v in lists.items() if kind == "yes_no" or not self._takes_any(v, kind)}
        return [Bound(test, [*map(parse, said)]) for test, said in (given | lists).items() if said]

    def position(self, kind: KindName, answer: Label | None, value: Value | None) -> Position:
        if answer is None or (answer == "yes" and value is None and kind != "yes_no"):
            return "unknown"
        if answer == "not mentioned":
            named = self.one_of and any(_label(each) == answer for each in self.one_of)
            return "accepted" if self.silent or named else "departs"
        if not (self.at_most or self.at_least or self.one_of or self.none_of):
            return "departs"
        if kind == "yes_no":
            met = {meets("choice", answer, bound) for bound in self.bounds(kind)}
        else:
            met = {None if value is None else meets(kind, value, b) for b in self.bounds(kind)}
        return "departs" if False in met else "unknown" if None in met else "accepted"

    def describe(self, kind: KindName) -> str:
        """What is accepted, such as "at most 3 years, or not mentioned"."""
        if kind == "yes_no":
            said = [
                f"{'anything but ' * (test == 'none_of')}{' or '.join(map(str, labels))}"
                for test, labels in self.bounds(kind)
            ]
        else:
            said = [bound.describe(kind) for bound in self.bounds(kind)]
        spoken = " and ".join(said) or "any value" * bool(self.one_of)
        return ", or ".join(filter(None, [spoken, "not mentioned" * self.silent]))

    def _takes_any(self, said: tuple[str, ...], kind: KindName) -> bool:
        return kind != "choice" and said == self.one_of and any(_label(x) == "yes" for x in said)


def _label(words: str) -> Label | None:
    try:
        return parse_label(words)
    except ValueError:
        return None
