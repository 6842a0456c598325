"""The template environment. Everything is escaped, and a missing variable is an error."""

from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from corrigenda.core.answers import LABELS, percent
from corrigenda.core.values import KINDS
from corrigenda.export import words
from corrigenda.web.word_marks import marked

OUTCOMES = {
    "adopted": "Change adopted",
    "not_needed": "No change needed",
    "conflict": "Conflicts with an earlier answer",
    "no_fix": "No change passed the tests",
    "rejected": "Could not be read",
    "recorded": "Recorded for the agent that answered",
    "pending": "Waits for a person",
}


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("corrigenda.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "LABELS": LABELS,
        "MEANINGS": words.MEANINGS,
        "NOTICE": words.NOTICE,
        "OUTCOMES": OUTCOMES,
        "STATUSES": words.STATUSES,
        "VERDICTS": words.VERDICTS,
        "KINDS": KINDS,
        "marked": marked,
    }
    environment.filters |= {
        "answer": words.answer_words,
        "counted": words.count,
        "day": day,
        "folder": words.folder_name,
        "moment": lambda at: f"{day(at)}, {datetime.fromisoformat(at):%H:%M} UTC",
        "percent": percent,
        "place": words.place,
        "said": lambda given: words.answer_words(given.answer, given.kind, given.value),
        "short": words.short_name,
    }
    return environment


def day(at: str) -> str:
    moment = datetime.fromisoformat(at)
    return f"{moment.day} {moment:%b %Y}"
