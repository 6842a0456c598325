"""Reading a correction that is not in the usual form."""

from corrigenda.core.base import Record
from corrigenda.core.cases import Correction
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrectionError
from corrigenda.core.question import Playbook
from corrigenda.readers.openai.chat import Chat
from corrigenda.readers.openai.prompts import render
from corrigenda.readers.openai.reply import LooseLabel
from corrigenda.verifier.quotes import index_of


class Entry(Record):
    question: int
    quotes: tuple[str, ...]
    because: str
    answer: LooseLabel
    value: str = ""


class Corrections(Record):
    corrections: tuple[Entry, ...]


def parse_free_form(chat: Chat, playbook: Playbook, message: str) -> list[Correction]:
    """The model picks the question and the answer. Quotes and reasons stay the lawyer's words."""
    numbers = [question.number for question in playbook.questions]
    schema = Corrections.model_json_schema()
    schema["$defs"]["Entry"]["properties"]["question"]["enum"] = numbers
    schema["properties"]["corrections"]["maxItems"] = len(numbers)
    prompt = render("parse", playbook=playbook, message=message)
    entries = list(dict.fromkeys(chat.json(prompt, Corrections, schema=schema).corrections))
    asked = [entry.question for entry in entries]
    if not entries or len(set(asked)) < len(asked) or not set(asked) <= set(numbers):
        raise CorrectionError(
            "The message does not make clear which answer to set. "
            'Write it as: Question 6 needs to be "no", because the contract says: "..."'
        )
    return [_in_her_words(entry, message) for entry in entries]


def _in_her_words(entry: Entry, message: str) -> Correction:
    written = index_of(Contract(text=message))
    quotes = [written.find(quote).text for quote in entry.quotes if quote.strip()]
    if not all(quotes):
        raise CorrectionError(
            f"The quote for question {entry.question} could not be read from the message; "
            "put it in quotation marks."
        )
    return Correction(
        question=entry.question,
        answer=entry.answer,
        value=entry.value if entry.value and entry.value in message else None,
        quotes=tuple(quote for quote in quotes if quote),
        because=entry.because if entry.because in message else message,
        words=message,
    )
