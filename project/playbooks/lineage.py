"""Which questions of an incoming playbook are ones that the project has asked.

All that is confirmed or learned hangs on a question's id. So a question that is known must get its
id back, and a stranger must not inherit one, as when two firms both call a question "Q1".
"""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, utils

from corrigenda.core.question import NUMBERED, Playbook, Question, new_id
from corrigenda.core.values import kind

letters = lru_cache(4096)(kind.letters)
"""Every new question is held against every known one."""
AKIN = 75
"""How alike, of 100, the titles or the statements must be for an id to count as kept on purpose."""


def with_lineage(
    incoming: Playbook, unnamed: Collection[str], present: Playbook, earlier: Sequence[Question]
) -> Playbook:
    """`incoming` under the ids that it takes here. `earlier` ends with what was last asked."""
    known = [*present.questions, *reversed(earlier)]
    used = {question.id.casefold() for question in known}

    def named(new: Question, old: Question) -> bool:
        return new.id not in unnamed and new.id.casefold() == old.id.casefold()

    def free(new: Question) -> bool:
        """An id that is new to the project says that the question is too."""
        return new.id in unnamed or new.id.casefold() in used or bool(NUMBERED.fullmatch(new.id))

    tests: tuple[Callable[[Question, Question], bool], ...] = (
        lambda new, old: named(new, old) and _same(new.statement, old.statement),
        lambda new, old: free(new) and _same(new.statement, old.statement, new.title, old.title),
        lambda new, old: free(new) and _same(new.statement, old.statement),
        lambda new, old: named(new, old) and _akin(new, old),
        lambda new, old: free(new) and _same(new.title, old.title) and old in present.questions,
    )
    found: dict[str, Question] = {}
    claimed: set[str] = set()
    for test in tests:
        for new in (each for each in incoming.questions if each.id not in found):
            if old := next((q for q in known if q.id not in claimed and test(new, q)), None):
                found[new.id] = _as_it_was(new, old)
                claimed.add(old.id)

    strangers = [each for each in incoming.questions if each.id not in found]
    taken = used | {new.id.casefold() for new in strangers if not free(new)}
    for new in strangers:
        found[new.id] = new.model_copy(update={"id": new_id(new.title, taken)} if free(new) else {})
        taken.add(found[new.id].id.casefold())
    return Playbook(name=incoming.name, questions=tuple(found[q.id] for q in incoming.questions))


def _same(*pairs: str) -> bool:
    return all(letters(a) == letters(b) for a, b in zip(pairs[::2], pairs[1::2], strict=True))


def _akin(new: Question, old: Question) -> bool:
    pairs = (new.title, old.title), (new.statement, old.statement)
    titles, statements = (fuzz.token_sort_ratio(*p, processor=utils.default_process) for p in pairs)
    return max(titles, statements) >= AKIN


def _as_it_was(new: Question, old: Question) -> Question:
    """A spreadsheet trims spaces and has one way to put a rule, and neither is an edit."""
    kept = {name: was for name, was in old if _spaced(was) == _spaced(getattr(new, name))}
    if new.rule == old.rule:
        kept |= {"accept": old.accept, "prefer": old.prefer}
    return new.model_copy(update=kept | {"id": old.id})


def _spaced(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_spaced, value))
    return unicodedata.normalize("NFC", value).split() if isinstance(value, str) else value
