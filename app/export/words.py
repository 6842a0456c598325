"""How answers are worded for lawyers, alike in every export and on the desk."""

from corrigenda.core.answers import KindName, Label, Quote, Review, Value
from corrigenda.core.names import folder_name as folder_name
from corrigenda.core.names import short_name as short_name
from corrigenda.core.values import in_words
from corrigenda.export.reading import ShownQuote

NOTICE = (
    "“Passed” means that the automatic checks passed. It is not a lawyer’s approval, and nothing"
    " here is legal advice."
)
NOT_REVIEWED = "Not reviewed yet."
STATUSES = {
    "passed": "Passed",
    "needs_review": "Needs review",
    "blocked": "Blocked",
    "confirmed": "Confirmed",
}
MEANINGS = {
    "Passed": "The automatic checks passed. No lawyer has approved it.",
    "Needs review": "The checks disagree or the reader is unsure. A lawyer should look.",
    "Blocked": "The reader’s answer failed the checks, so it is withheld.",
    "Confirmed": "A lawyer corrected or approved it.",
    "Outdated": "The workflow has changed since this was answered. Refresh to answer it again.",
    "Departs": "The playbook does not accept this answer.",
}
VERDICTS = {
    "escalate": "It departs from the playbook on a point that must be escalated.",
    "negotiate": "It departs from the playbook on a point to negotiate.",
    "check": "No departure was found, but an answer under a rule needs a lawyer’s look.",
    "fits": "Every answer under a rule is accepted. That is no advice to sign.",
}


def answer_words(
    answer: Label | None, kind: KindName = "yes_no", value: Value | None = None
) -> str:
    words = in_words(answer, kind, value)
    return words.capitalize() if value is None else words


def place(quote: Quote) -> str:
    last = quote.last_page if isinstance(quote, ShownQuote) else None
    page = f"pages {quote.page}–{last}" if last and last != quote.page else f"page {quote.page}"
    return ", ".join([f"clause {quote.section}"] * bool(quote.section) + [page] * bool(quote.page))


def support_models(review: Review) -> str:
    """The support models that really scored a review."""
    names = (answer.scores.support_model for answer in review.answers)
    return ", ".join(dict.fromkeys(filter(None, names)))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
