"""How weights recognise the questions and contracts they were trained on, without the words."""

from functools import cache

from corrigenda.core.base import digest
from corrigenda.core.contract import Contract
from corrigenda.core.playbook import load_playbook
from corrigenda.core.question import Question

# The keys of ContractNLI's 17 statements, which the built-in playbook asks in its own words.
_RESTATED = {
    "nda-1": 0xC716BC520E730A02,
    "nda-2": 0x436A1B06B5CC6B9D,
    "nda-3": 0x95B3421F2EEB68F5,
    "nda-4": 0x5BF565EA62D44709,
    "nda-5": 0x424F22D46E883C4F,
    "nda-7": 0x5E75EBBE431423F3,
    "nda-8": 0x6DF1819623B389C6,
    "nda-10": 0x4C78886634CFC55C,
    "nda-11": 0x321B302152B11867,
    "nda-12": 0x3A6835DB60F4B061,
    "nda-13": 0xD82B4486C4CB8FF0,
    "nda-15": 0x14F2BEAA890B1635,
    "nda-16": 0xAD847B367FA38150,
    "nda-17": 0xD792FC50BA6466CC,
    "nda-18": 0xB5E9043CB108714B,
    "nda-19": 0x1CEA4270586C299A,
    "nda-20": 0xAD34B80E7BB6658A,
}


def question_key(question: Question) -> int:
    return int(digest(question.id, _letters(question.statement)), 16)


def question_keys(question: Question) -> list[int]:
    """The keys of every wording of this question, its own first."""
    key = question_key(question)
    restates = question.id in _RESTATED and key == question_key(built_in()[question.id])
    return [key, _RESTATED[question.id]] if restates else [key]


def is_standard(question: Question) -> bool:
    """Whether it is one of ContractNLI's questions, in either wording."""
    return _RESTATED.get(question.id) in question_keys(question)


def as_built_in(question: Question) -> Question:
    """One of ContractNLI's questions as the built-in playbook asks it; any other as it is."""
    if _RESTATED.get(question.id) != question_key(question):
        return question
    return built_in()[question.id].model_copy(update={"number": question.number})


def text_key(contract: Contract) -> int:
    return int(digest(_letters(contract.text)), 16)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


@cache
def built_in() -> dict[str, Question]:
    return {question.id: question for question in load_playbook().questions}
