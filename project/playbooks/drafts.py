"""A question that is not in the playbook yet, made from its fields."""

from collections.abc import Iterable, Mapping

from pydantic import ValidationError

from corrigenda.core.errors import PlaybookError
from corrigenda.core.question import Playbook, Question, new_id, title_for
from corrigenda.core.typed import explain


def draft_question(
    playbook: Playbook, fields: Mapping[str, object], edits: int | str | None, used: Iterable[str]
) -> Question:
    """A new one takes none of the `used` ids, or it would inherit that question's confirmations."""
    given = {**(dict(playbook.question(edits)) if edits else {}), **fields}
    if not (statement := str(given.get("statement", "")).strip()):
        raise PlaybookError("Type the question, or the statement that “yes” affirms.")
    title = given["title"] = str(given.get("title", "")).strip() or title_for(statement)
    if not edits:
        given["number"] = max((question.number for question in playbook.questions), default=0) + 1
        given["id"] = new_id(title, {id.casefold() for id in used})
    try:
        return Question.model_validate(given)
    except ValidationError as error:
        problem = explain(error)
        raise PlaybookError(f"{problem[0].upper()}{problem[1:]}.") from error
