"""The gate: gives each answer a status and reasons. It never changes an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from corrigenda.core.answers import Quote, Scores, Status, percent
from corrigenda.core.base import digest
from corrigenda.core.cache import Cache
from corrigenda.core.contract import Contract
from corrigenda.core.duties import neutral
from corrigenda.core.elsewhere import terms_elsewhere
from corrigenda.core.errors import ModelError
from corrigenda.core.values import KINDS
from corrigenda.core.values.asking import as_claim
from corrigenda.verifier.calibration import (
    METHOD,
    Calibration,
    centred,
    name_of,
    shipped_odds,
)
from corrigenda.verifier.chance import Signs, chance_of, chance_of_value, signs
from corrigenda.verifier.claim import Claim, Opinion
from corrigenda.verifier.claim_text import is_built_in
from corrigenda.verifier.default_calibration import default_calibration, default_identity
from corrigenda.verifier.support import SupportModel, fingerprint

if TYPE_CHECKING:
    from corrigenda.verifier.detectors import Detectors, Signals

RULES = 3
"""Counts changes to how scores and doubts become a status."""
NO_QUOTE = "No words from the contract were given for this answer."
OFF_SUBJECT = "The quoted words may be about something else."
UNSUPPORTED = "The quoted words are on the subject, but may not bear this answer out."
REVERSED = "The quoted words are on the subject, but may say the opposite."
BASELESS = "The quoted words neither address this question nor bear this answer out."
PRECEDENT = "It follows a lawyer's earlier correction, so it is flagged and not blocked."
OVERLOOKED = "The closest passage may answer this question after all."


@dataclass(frozen=True)
class Ruling:
    """The status that the gate gives a claim, and why."""

    status: Status
    reasons: tuple[str, ...]
    scores: Scores
    closest: Quote | None = None
    confidence: float = 0.0


class Gate:
    """Holds claims against the detectors, at the lines that a calibration draws."""

    def __init__(
        self,
        support_model: str | SupportModel,
        *,
        calibration: Calibration | None = None,
        cache: Cache | None = None,
    ) -> None:
        self._model, self._given, self.cache = support_model, calibration, cache
        self.support_model = name_of(support_model)
        if calibration and calibration.support_model not in (None, self.support_model):
            raise ModelError(
                f"The calibration is for {calibration.support_model}, not {self.support_model}.",
                hint="Run `corrigenda calibrate` again, or"
                " `corrigenda calibrate --preset default`.",
            )

    @cached_property
    def identity(self) -> str:
        """Changes whenever a status could. No model is loaded to tell."""
        lines = self._given or default_identity(self._model)
        basis = METHOD, RULES, fingerprint(self.support_model), lines, shipped_odds()
        return f"{self.support_model} {digest(*basis)}"

    @cached_property
    def calibration(self) -> Calibration:
        return self._given or default_calibration(self._model)

    @cached_property
    def detectors(self) -> "Detectors":
        from corrigenda.verifier.detectors import Detectors

        return Detectors(self._model, self.calibration.backend, self.cache)

    def judge(self, contract: Contract, claims: Sequence[Claim]) -> list[Ruling]:
        claims = [_as_statement(claim) for claim in claims]
        measured = self.detectors.measure(contract, claims)
        pairs = zip(claims, measured, strict=True)
        return [self.decide(_doubting_silence(contract, c), signals) for c, signals in pairs]

    def blocks(self, contract: Contract, claim: Claim) -> bool:
        """Whether `judge` would block this claim. The support model is seldom needed to tell."""
        if claim.answer == "not mentioned":
            return False
        if not claim.quotes:
            return True
        if claim.found_by_code:
            return False
        claim = _as_statement(claim)
        if (
            claim.precedent
            or self.detectors.sgi(contract, [claim])[0] >= self._lines(claim).sgi_floor
        ):
            return False
        return self.judge(contract, [claim])[0].status == "blocked"

    def decide(self, claim: Claim, signals: "Signals") -> Ruling:
        """The status that these signals earn, with the scores that decided it."""
        support = self._support(claim, signals)
        blocked, reasons = self._findings(claim, signals, support)
        confidence, needed = claim.confidence, self.calibration.confidence
        if opinion := claim.opinion:
            chance, needed = self._chance(claim, opinion, signals), self.calibration.passing
            confidence = min(confidence, chance)
            if chance < needed and not blocked:
                reasons.append(_too_little(chance, needed, opinion))
            elif opinion.same_words and not blocked:
                reasons = []  # The detectors are coarser than that reader, and have been counted.
        if claim.confidence < needed:
            sure = percent(claim.confidence)
            reasons.append(f"The reader is only {sure} sure, and passing needs {needed:.0%}.")
        reasons += claim.doubts
        scores = Scores(sgi=signals.sgi, support=support, support_model=self.support_model)
        status: Status = "blocked" if blocked else "needs_review" if reasons else "passed"
        return Ruling(status, tuple(reasons), scores, signals.closest, round(confidence, 4))

    def signs(self, claim: Claim, opinion: Opinion, signals: "Signals") -> Signs:
        lead = 0 if signals.sgi is None else signals.sgi - self._lines(claim).sgi
        return signs(opinion, claim.answer, self._support(claim, signals), lead)

    def _chance(self, claim: Claim, opinion: Opinion, signals: "Signals") -> float:
        odds = self.calibration.odds or shipped_odds()
        scales = odds.trained if opinion.trained else odds.judged
        weigh = chance_of if claim.question.value_kind == "yes_no" else chance_of_value
        return weigh(self.signs(claim, opinion, signals), scales)

    def _lines(self, claim: Claim) -> Calibration:
        own = self.calibration.own_questions
        return own if own and not is_built_in(claim.question) else self.calibration

    def _support(self, claim: Claim, signals: "Signals") -> float | None:
        lines = self._lines(claim)
        if signals.support is None or (
            claim.answer == "not mentioned" and claim.question.kind != "yes_no"
        ):
            return None
        threshold = lines.overlooked if claim.answer == "not mentioned" else lines.support
        return centred(lines.net_support(signals.support, signals.opposite), threshold)

    def _findings(
        self, claim: Claim, signals: "Signals", support: float | None
    ) -> tuple[bool, list[str]]:
        """Whether the detectors block the claim, and what they hold against it."""
        supported = support is not None and support >= 0.5
        if claim.answer == "not mentioned":
            return False, [OVERLOOKED] if supported else []
        if signals.sgi is None:
            return True, [NO_QUOTE]
        if claim.found_by_code:
            # The figure is there, so all that is left to doubt is whether it is the one asked for.
            astray = signals.sgi < self._lines(claim).sgi_floor and not supported
            return False, [OFF_SUBJECT] if astray else []
        if signals.sgi < self._lines(claim).sgi_floor and not supported:
            return (False, [BASELESS, PRECEDENT]) if claim.precedent else (True, [BASELESS])
        if signals.sgi < self._lines(claim).sgi:
            return False, [OFF_SUBJECT]
        if not supported:
            return False, [REVERSED if (signals.opposite or 0) > 0.5 else UNSUPPORTED]
        return False, []


def _too_little(chance: float, needed: float, opinion: Opinion) -> str:
    record = f" Lawyers corrected {opinion.corrected} of {opinion.confirmed} that they checked."
    return (
        f"There is too little evidence to pass this answer: its chance of being right is"
        f" {percent(chance)}, and passing needs {needed:.0%}.{record * bool(opinion.corrected)}"
    )


def _doubting_silence(contract: Contract, claim: Claim) -> Claim:
    """Silence proves nothing while some of the terms have not been read."""
    if claim.answer != "not mentioned":
        return claim
    return replace(claim, doubts=(*claim.doubts, *contract.unread, *terms_elsewhere(contract)))


def _as_statement(claim: Claim) -> Claim:
    """The detectors weigh statements, and know nothing of who we are."""
    question = claim.question
    statement = neutral(question.statement) if question.takes_sides else question.statement
    if claim.value is not None:
        statement = as_claim(statement, KINDS[question.kind].show(claim.value))
    if statement == question.statement:
        return claim
    return replace(claim, question=question.model_copy(update={"statement": statement}))
