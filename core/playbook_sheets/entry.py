"""One row of a sheet as a question, with a remark on all that was guessed or not understood."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ValidationError

from corrigenda.core.answers import KindName
from corrigenda.core.playbook_sheets.headings import Meaning
from corrigenda.core.playbook_sheets.positions import Accept, kind_of_position, read_position
from corrigenda.core.playbook_sheets.reading import Remark
from corrigenda.core.question import Question, title_for
from corrigenda.core.rule import Rule
from corrigenda.core.typed import explain, lines_of
from corrigenda.core.values import KINDS
from corrigenda.core.values.asking import suggested_kind
from corrigenda.core.values.kind import letters

_KINDS: dict[str, KindName] = {
    **{kind: kind for kind in KINDS},
    **dict.fromkeys(("yesno", "yesorno", "yn", "boolean"), "yes_no"),
    **dict.fromkeys(("period", "term"), "duration"),
    **dict.fromkeys(("amount", "currency"), "money"),
    **dict.fromkeys(("percentage", "percent"), "number"),
    **dict.fromkeys(("jurisdiction", "country"), "place"),
}
_ESCALATE = re.compile(r"escalate|y(es)?|x|true|always|high|red|critical|dealbreaker|[✓✔☑]")
_NEGOTIATE = re.compile(r"negotiate|no?|false|never|low|medium|amber|green")
_NOTHING = re.compile(r"[-–—]+|n/?a|n\.a\.|none|tb[cd]|nil", re.I)
_ITEM = re.compile(r"^(?:(?:fallback |option )?\(?\d[.):]|[•*-]) +", re.I | re.M)
_AS_TYPED: tuple[Meaning, ...] = ("opposite", "yes", "no", "not_mentioned")
_CONDITIONS: tuple[Meaning, ...] = ("at_least", "at_most", "one_of", "none_of")
_EXAMPLES = {"yes_no": "yes, no or not mentioned", "place": "Delaware or New York"}


class Cell(NamedTuple):
    place: str
    text: str
    heading: str

    @property
    def quoted(self) -> str:
        return f"“{excerpt(self.text)}”"


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 80 else f"{line[:79]}…"


@dataclass
class Entry:
    """A question's cells, by their meaning. Only fallbacks have more than one."""

    cells: dict[Meaning, list[Cell]]
    remarks: list[Remark] = field(default_factory=list)

    def text(self, meaning: Meaning) -> str:
        return self.cells[meaning][0].text if meaning in self.cells else ""

    def question(self, number: int, id: str) -> Question | None:
        statement, kind, accept = self._asked()
        choices = lines_of(self.text("choices")) if kind == "choice" else []
        choices = re.split(r"\s*[;,/]\s*", choices[0]) if len(choices) == 1 else choices
        if "choices" in self.cells and kind != "choice":
            self._remark("choices", "was left out, since the answer is not a choice.")
        fields: dict[str, object] = {
            "number": number,
            "id": id,
            "title": self.text("title") or title_for(statement),
            "statement": statement,
            "kind": kind,
            "choices": choices,
            "severity": self._severity(),
            "wording": "".join(self._clauses("wording")),
            "comment": "".join(self._clauses("comment")),
            "fallbacks": self._clauses("fallback"),
            **{str(name): self.text(name) for name in _AS_TYPED},
        }
        try:
            question = Question.model_validate(fields)
        except ValidationError as error:
            self.remarks.append(Remark(place="", words=f"It was left out: {explain(error)}."))
            return None
        try:
            return Question.model_validate(fields | (accept or self._accepted(question)))
        except ValidationError as error:
            words = f"It has no rule, because {explain(error).removeprefix('accept: ')}."
            self.remarks.append(Remark(place="", words=words))
            return question

    def _remark(self, meaning: Meaning, words: str, *, lost: bool = True) -> None:
        cell = self.cells[meaning][0]
        self.remarks.append(Remark(place=cell.place, words=f"{cell.quoted} {words}", lost=lost))

    def _asked(self) -> tuple[str, KindName, dict[str, object]]:
        """The statement, its kind, and what is accepted if the statement itself settles that."""
        title, position = self.text("title"), self.text("preferred") or self.text("acceptable")
        statement = self.text("statement") or title * _is_sentence(title)
        kind = _KINDS.get(letters(self.text("kind")))
        if "kind" in self.cells and not kind:
            self._remark("kind", f"is no kind of answer. Use yes or no, {', '.join(KINDS)}.")
        kind = kind or ("choice" if "choices" in self.cells else None)
        if statement:
            return statement, kind or _kind_of(statement, position), {}
        if (kind := kind or kind_of_position(position) or "yes_no") != "yes_no":
            self._remark("title", "has no question, so its value is asked for.", lost=False)
            return title, kind, {}
        if _is_sentence(self.text("preferred")):
            self._remark("preferred", "is asked as a statement, and “yes” is accepted.", lost=False)
            if "acceptable" in self.cells:
                self._remark("acceptable", "was left out. Ask it as a question of its own.")
            return position, kind, {"prefer": "yes"}
        self._remark("title", "has no question, so this asks if a clause covers it.", lost=False)
        return f"The contract has a clause on: {title}.", kind, {}

    def _accepted(self, question: Question) -> dict[str, object]:
        """A question has one rule, so what is preferred counts only as one more thing accepted."""
        preferred, acceptable = (self._position(x, question) for x in ("preferred", "acceptable"))
        given = {name: self.text(name) for name in _CONDITIONS if name in self.cells}
        if given:
            if acceptable not in (None, ("not mentioned",)):
                self._remark("acceptable", "was left out, since other cells give the rule.")
            lists = {name: lines_of(text) for name, text in given.items() if name.endswith("_of")}
            silent = acceptable == ("not mentioned",)
            acceptable = Rule.model_validate({**given, **lists, "silent": silent})
        if isinstance(acceptable, Rule):
            if preferred:
                self._remark("preferred", "was left out: the rule is what is acceptable.")
            return {"accept": acceptable}
        if isinstance(preferred, Rule):
            if acceptable == ("not mentioned",):
                return {"accept": preferred.model_copy(update={"silent": True})}
            if acceptable:
                self._remark("acceptable", "was left out. Write it as a limit, with “at most”.")
            return {"accept": preferred}
        both = tuple(dict.fromkeys((*(preferred or ()), *(acceptable or ()))))
        exact = set(both) - {"yes", "not mentioned"}
        if exact and question.kind != "yes_no" and KINDS[question.kind].ordered:
            words = "is accepted only exactly. For a limit, write “at most” or “at least”."
            self._remark("acceptable" if acceptable else "preferred", words, lost=False)
        if len(both) == 1 and not acceptable and not (exact and question.kind != "yes_no"):
            return {"prefer": both[0]}
        return {"accept": both}

    def _position(self, meaning: Meaning, question: Question) -> Accept | None:
        text = self.text(meaning)
        found = read_position(text, question.kind, question.choices)
        if text and not found and not re.fullmatch(r"[-–—]+|n/?a", text, re.I):
            ordered = question.kind != "yes_no" and KINDS[question.kind].ordered
            example = f"at most {KINDS[question.kind].example}" if ordered else None
            example = example or " or ".join(question.choices) or _EXAMPLES.get(question.kind)
            advice = f"Write, for instance: {example}." if example else "Use a column “One of”."
            self._remark(meaning, f"was not understood as an answer to accept. {advice}")
        return found

    def _severity(self) -> str:
        text = self.text("severity")
        if not text or _NOTHING.fullmatch(text) or _NEGOTIATE.fullmatch(letters(text)):
            return "negotiate"
        if _ESCALATE.fullmatch(letters(text) or text[0]):
            return "escalate"
        # Under "Escalate to", a name or a condition says that someone wants to hear of it.
        wanted = re.search("escalat|approv", self.cells["severity"][0].heading, re.I)
        severity = "escalate" if wanted else "negotiate"
        self._remark("severity", f"was not understood, so every departure is one to {severity}.")
        return severity

    def _clauses(self, meaning: Meaning) -> list[str]:
        """Words for the other side, which "n/a" is not."""
        cells = [cell for cell in self.cells.get(meaning, ()) if not _NOTHING.fullmatch(cell.text)]
        if meaning == "fallback":
            cells = [cell._replace(text=text) for cell in cells for text in _listed(cell)]
        for cell in cells:
            if meaning != "comment" and len(cell.text.split()) < 5:
                words = f"{cell.quoted} is short for a clause. A redline would insert it as it is."
                self.remarks.append(Remark(place=cell.place, words=words, lost=False))
        return [cell.text for cell in cells]


def _kind_of(statement: str, position: str) -> KindName:
    """ "What is the cap?" may want money or months, and the position beside it tells which."""
    guess, fitting = suggested_kind(statement), kind_of_position(position)
    if not guess or not fitting or fitting == "yes_no" or read_position(position, guess):
        return guess or "yes_no"
    # Under "How long?", a bare 3 lacks its unit.
    return guess if fitting == "number" and guess != "text" else fitting


def _is_sentence(text: str) -> bool:
    words = len(text.split())
    has_verb = re.search(r"\b(?:is|are|must|shall|should|may|will|can|has|have|does|do)\b", text)
    return text.endswith("?") or (words > 2 and bool(has_verb)) or (words > 4 and text[-1] == ".")


def _listed(cell: Cell) -> list[str]:
    """Under "Fallbacks", one cell may number several. Under "Fallback 1", it is one clause."""
    lead, *items = _ITEM.split(cell.text)
    if lead or any(map(str.isdigit, cell.heading)):
        return [cell.text]
    return [item.strip() for item in items if item.strip()]
