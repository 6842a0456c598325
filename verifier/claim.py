"""What the gate is asked to rule on."""

from dataclasses import dataclass

from corrigenda.core.answers import Label, Quote
from corrigenda.core.question import Question


@dataclass(frozen=True)
class Claim:
    """An answer whose quotes have been found in the contract."""

    question: Question
    answer: Label
    quotes: tuple[Quote, ...]
    confidence: float
    closest: Quote | None = None
    """For "not mentioned": the passage that came nearest. If None, the gate looks for it."""
    doubts: tuple[str, ...] = ()
    precedent: bool = False
    """Whether a lawyer's precedent gave it, which the detectors may flag but not overrule."""
