"""Workflows in words: what one does, and how two differ."""

from corrigenda.core.base import Record
from corrigenda.core.question import NO_INFLUENCE, Playbook, Question
from corrigenda.workflows.lessons import Lessons
from corrigenda.workflows.workflow import Workflow


class Difference(Record):
    question: int | None = None
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()


def describe_new(before: Lessons, after: Lessons) -> tuple[str, ...]:
    known = {lesson.key for lesson in before}
    return tuple(lesson.describe() for lesson in after if lesson.key not in known)


def differences(before: Workflow, after: Workflow) -> list[Difference]:
    found = [
        Difference(removed=(f"{part}: {old}",), added=(f"{part}: {new}",))
        for part in ("reader", "gate")
        if (old := getattr(before, part)) != (new := getattr(after, part))
    ]
    questions = {q.id: q for workflow in (before, after) for q in workflow.playbook.questions}
    for id, question in questions.items():
        was, now = _wording(before, id), _wording(after, id)
        old_lessons, new_lessons = before.learned(id), after.learned(id)
        removed = (*(x for x in was if x not in now), *describe_new(new_lessons, old_lessons))
        added = (*(x for x in now if x not in was), *describe_new(old_lessons, new_lessons))
        if removed or added:
            found.append(Difference(question=question.number, removed=removed, added=added))
    return found


def _wording(workflow: Workflow, id: str) -> list[str]:
    questions = [question for question in workflow.playbook.questions if question.id == id]
    fields = (question.model_dump(exclude_defaults=True) for question in questions)
    return [f"{name}: {value}" for each in fields for name, value in each.items()]


def playbook_edits(before: Playbook, after: Playbook) -> tuple[str, ...]:
    """A sentence for each thing that was edited."""
    old, new = ({q.id: q for q in playbook.questions} for playbook in (before, after))
    edits = [f"Renamed the playbook “{after.name}”."] * (before.name != after.name)
    edits += [f"Removed {_named(q)}: “{q.statement}”" for q in old.values() if q.id not in new]
    renumbered = []
    for question in new.values():
        if not (was := old.get(question.id)):
            edits.append(f"Added {_named(question)}: “{question.statement}”")
            continue
        edits += [f"In {_named(question)}, {edit}" for edit in _edits(was, question)]
        if was.number != question.number:
            renumbered.append(f"{was.number} is now {question.number} ({question.title})")
    return (*edits, *[f"Renumbered: {', '.join(renumbered)}."] * bool(renumbered))


def question_edits(before: Question, after: Question) -> tuple[str, ...]:
    """A sentence for each thing that was edited, but for the number."""
    return tuple(edit[0].upper() + edit[1:] for edit in _edits(before, after))


def rewording(before: Question, after: Question) -> tuple[str, ...]:
    """The edits that could change a question's meaning."""
    unedited = after.model_copy(update={name: getattr(before, name) for name in NO_INFLUENCE})
    return question_edits(before, unedited)


def _edits(before: Question, after: Question) -> list[str]:
    was, now = _fields(before), _fields(after)
    return [f"the {x} changed from {was[x]} to {now[x]}." for x in now if was[x] != now[x]]


def _named(question: Question) -> str:
    return f"question {question.number} ({question.title})"


def _fields(question: Question) -> dict[str, str]:
    apart = {"number", "accept", "prefer", "yes", "no", "not_mentioned"}
    fields = question.model_dump(exclude=apart)
    fields |= {
        "meaning of “yes”": question.yes,
        "meaning of “no”": question.no,
        "meaning of “not mentioned”": question.not_mentioned,
        "accepted answers": question.accepts,
    }
    texts = {name: "; ".join(v) if isinstance(v, tuple) else str(v) for name, v in fields.items()}
    return {name: f"“{text}”" if text else "nothing" for name, text in texts.items()}
