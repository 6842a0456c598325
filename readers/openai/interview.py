"""Putting questions to a model about one contract, until each has been read against all of it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import TypeAdapter

from corrigenda.core.base import digest
from corrigenda.core.cache import Cache
from corrigenda.core.contract import Contract
from corrigenda.core.errors import ModelError
from corrigenda.core.parties import our_side
from corrigenda.core.spans import Span
from corrigenda.readers.openai.chat import Chat
from corrigenda.readers.openai.failures import (
    BadReplyError,
    CutOffError,
    MuddledError,
    PromptTooLongError,
)
from corrigenda.readers.openai.parts import most_tokens, parts
from corrigenda.readers.openai.prompts import render
from corrigenda.readers.openai.reply import Answers, Reading, answers_schema
from corrigenda.readers.openai.value_forms import how_to_give
from corrigenda.workflows.lessons import Guidance, Step, of_kind
from corrigenda.workflows.reader import Task

QUESTION_TOKENS = 8000
"""The context kept for questions is fixed, so that a contract's parts are the same in each call."""
SMALLEST_PART = 2000
READINGS = TypeAdapter(list[Reading])


class Interview:
    """A call that fails is made smaller or repeated, boundedly. One that succeeds is cached."""

    def __init__(self, chat: Chat, cache: Cache, model: str, contract: Contract) -> None:
        self._chat, self._cache, self._model, self._contract = chat, cache, model, contract
        self._system = render("system")
        settings = chat.settings
        room = settings.context_tokens - settings.output_cap - most_tokens(self._system)
        self._question_room = min(QUESTION_TOKENS, room // 2)
        self._text_room = max(200, room - self._question_room)
        self._whole = (0, len(contract.text))

    def ask(self, tasks: Sequence[Task]) -> dict[int, list[Reading]]:
        """By question number: a reading of each part of the contract."""
        return self._cover(parts(self._contract.text, self._whole, self._text_room), tasks)

    def _cover(self, spans: Sequence[Span], tasks: Sequence[Task]) -> dict[int, list[Reading]]:
        readings: dict[int, list[Reading]] = {task.question.number: [] for task in tasks}
        for span in spans:
            known = {t.question.number: self._recall(span, t) for t in tasks}
            for batch in self._batches([t for t in tasks if not known[t.question.number]]):
                known |= self._read(span, batch)
            for number, found in known.items():
                readings[number] += found
        return readings

    def _batches(self, tasks: Sequence[Task]) -> Iterator[list[Task]]:
        batch: list[Task] = []
        room = self._question_room
        for task in tasks:
            size = most_tokens(self._question(task))
            if batch and size > room:
                yield batch
                batch, room = [], self._question_room
            batch.append(task)
            room -= size
        if batch:
            yield batch

    def _read(self, span: Span, tasks: list[Task]) -> dict[int, list[Reading]]:
        readings: dict[int, list[Reading]] = {}
        failures = 0
        while tasks:
            try:
                found = self._call(span, tasks)
            except PromptTooLongError as error:
                found = self._shrink(span, tasks, error)
            except BadReplyError as error:
                # A model that does not sample would muddle the same prompt for ever.
                stuck = isinstance(error, MuddledError) and failures > 0
                if (stuck or isinstance(error, CutOffError)) and len(tasks) > 1:
                    return readings | self._halve(span, tasks)
                if (failures := failures + 1) > self._chat.settings.retries:
                    raise
                continue
            for task in tasks:
                if number_found := found.get(task.question.number):
                    key = self._key(span, task)
                    self._cache.put(self._contract.id, key, READINGS.dump_json(number_found))
            readings |= found
            tasks = [task for task in tasks if task.question.number not in found]
        return readings

    def _call(self, span: Span, tasks: Sequence[Task]) -> dict[int, list[Reading]]:
        """The questions that were answered exactly once: at least one, or else an error."""
        contract, settings = self._contract, self._chat.settings
        text = contract.text[slice(*span)]
        numbers = [task.question.number for task in tasks]
        reply = self._chat.json(
            self._chat.messages(
                self._system,
                render("contract", id=contract.id, text=text, partial=span != self._whole),
                "".join(map(self._question, tasks)),
            ),
            Answers,
            schema=answers_schema(
                numbers,
                settings.max_quote_chars,
                values=any(t.question.value_kind != "yes_no" for t in tasks),
            ),
            retries=0,
        )
        counts = Counter(reading.question for reading in reply.answers)
        once = [r for r in reply.answers if r.question in numbers and counts[r.question] == 1]
        if not once:
            fault = "gave several answers to" if counts[numbers[0]] else "left out"
            raise MuddledError(
                f"{settings.model} {fault} question {numbers[0]}; try again, or use another model."
            )
        return {reading.question: [reading] for reading in once}

    def _halve(self, span: Span, tasks: list[Task]) -> dict[int, list[Reading]]:
        middle = len(tasks) // 2
        return self._read(span, tasks[:middle]) | self._read(span, tasks[middle:])

    def _shrink(self, span: Span, tasks: list[Task], error: ModelError) -> dict[int, list[Reading]]:
        """The server's context is smaller than configured: cut the text or the questions."""
        text = self._contract.text[slice(*span)]
        hint = "set context_tokens under [openai] to the server's context size"
        if len(tasks) > 1 and len(text) < max(
            SMALLEST_PART, sum(len(self._question(t)) for t in tasks)
        ):
            return self._halve(span, tasks)
        if len(text) < SMALLEST_PART:
            raise ModelError(f"{error}", hint=f"{hint}, or raise that size.")
        if span[0] == 0:
            logging.getLogger("corrigenda").warning(f"{error}. Reading in parts; {hint}.")
        return self._cover(parts(self._contract.text, span, most_tokens(text) * 2 // 3), tasks)

    def _recall(self, span: Span, task: Task) -> list[Reading]:
        saved = self._cache.get(self._contract.id, self._key(span, task))
        return READINGS.validate_json(saved) if saved else []

    def _key(self, span: Span, task: Task) -> str:
        """By question and not by call, so that a retest reuses the review's first reading."""
        return "llm:" + digest(self._model, span, self._question(task), task.run, task.retry)

    def _question(self, task: Task) -> str:
        """Precedents are applied in code, so no client's words travel with another's contract."""
        rules = [lesson.words for lesson in of_kind(task.lessons, Guidance)]
        if task.previous and not task.step:
            # The steps have run by now, and a second try at the quotes must not undo them.
            rules += [lesson.describe() for lesson in of_kind(task.lessons, Step)]
        ours = our_side(self._contract) if task.question.takes_sides else ()
        return render(
            "question", task=task, rules=rules, ours=ours, form=how_to_give(task.question)
        )
