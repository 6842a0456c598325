"""Fitting the gate's thresholds to answers that are known to be right."""

import logging
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from corrigenda.core.answers import LABELS
from corrigenda.core.contract import Contract
from corrigenda.core.dataset import Example
from corrigenda.core.errors import CorrigendaError
from corrigenda.core.passages import quote_at
from corrigenda.core.question import Question
from corrigenda.verifier.calibration import (
    DATA,
    PUBLISHED,
    Calibration,
    chance,
    log_odds,
    name_of,
    shipped_calibration,
)
from corrigenda.verifier.claim import Claim
from corrigenda.verifier.detectors import Detectors
from corrigenda.verifier.support import STAND_IN, SupportModel

log = logging.getLogger("corrigenda")
Labelled = tuple[Contract, Sequence[Claim]]

FEWEST = 20
CONTRAST = 0.5
# The most right answers that each line may hold, as a share.
FLAGGED_BY_SUPPORT, FLAGGED_BY_SGI, FAILED_BY_SGI, FLAGGED_AS_OVERLOOKED = 0.12, 0.06, 0.015, 0.04
SWAPS_CAUGHT = 0.8
PASSED_RIGHT = 0.96
_FEWEST_FOR_CONFIDENCE = 100
_STRICTEST_CONFIDENCE = 0.9
"""What a reader with no real confidence reports when nothing is against its answer."""


def fit(
    support_model: str | SupportModel, right: Iterable[Labelled], *, name: str, source: str
) -> Calibration:
    """Thresholds for the detectors. Only right answers are needed; swapping makes wrong ones."""
    model = name_of(support_model)
    torchless = model == STAND_IN or not isinstance(support_model, str)
    lines = Calibration(
        name=name,
        source=source,
        support_model=model,
        # Importing torch takes longer than a review, so SGI uses it only where it is loaded anyway.
        backend="onnx" if torchless else "sentence-transformers",
        contrast=CONTRAST,
    )
    detectors = Detectors(support_model, lines.backend)
    sgi: list[float] = []
    support: list[float] = []
    swaps: list[float] = []
    silent: list[float] = []
    for contract, claims in right:
        quoted = [claim for claim in claims if claim.answer != "not mentioned" and claim.quotes]
        sgi += detectors.sgi(contract, quoted)
        unanswered = [claim for claim in claims if claim.answer == "not mentioned"]
        for scores, some in ((support, quoted), (swaps, map(swap, quoted)), (silent, unanswered)):
            measured = detectors.measure(contract, list(some))
            scores += [
                lines.net_support(m.support, m.opposite) for m in measured if m.support is not None
            ]
    if len(sgi) < FEWEST:
        raise CorrigendaError(
            f"Calibrating needs at least {FEWEST} yes or no answers with quotes, and there are "
            f"{len(sgi)} in {source}. Approve more answers, or name a labelled data set."
        )
    most, enough = _quantile(support, FLAGGED_BY_SUPPORT), _quantile(swaps, SWAPS_CAUGHT)
    # Where there is room between the two, a line hard against either would not travel well.
    midway = chance((log_odds(most) + log_odds(enough)) / 2)
    fitted = {
        "sgi": _quantile(sgi, FLAGGED_BY_SGI),
        "sgi_floor": _quantile(sgi, FAILED_BY_SGI),
        "support": min(most, _round(midway)),
        "overlooked": max(0.5, _quantile(silent or [0.5], 1 - FLAGGED_AS_OVERLOOKED)),
    }
    if np.greater(support, swaps).mean() < 0.6:
        log.warning("%s cannot tell yes from no here, so it keeps its usual threshold.", model)
        usual = ("support", "contrast", "overlooked")
        fitted |= {field: getattr(PUBLISHED, field) for field in usual}
    return lines.model_copy(update=fitted)


def fit_confidence(outcomes: Sequence[tuple[float, bool]]) -> float | None:
    """The lowest confidence from which a reader is right often enough; None on too few answers."""
    if len(outcomes) < _FEWEST_FOR_CONFIDENCE:
        return None
    for level in range(50, round(_STRICTEST_CONFIDENCE * 100)):
        above = [right for confidence, right in outcomes if confidence >= level / 100]
        if above and sum(above) >= PASSED_RIGHT * len(above):
            return level / 100
    return _STRICTEST_CONFIDENCE


def swap(claim: Claim) -> Claim:
    return replace(claim, answer="no" if claim.answer == "yes" else "yes")


def labelled(example: Example, questions: Iterable[Question]) -> Labelled:
    """An example's labels as claims, each quoting up to three spans of its evidence."""
    claims = []
    for question in questions:
        if truth := example.truths.get(question.id):
            quotes = tuple(quote_at(example.contract, *span) for span in truth.evidence[:3])
            claims.append(Claim(question, truth.answer, quotes, confidence=1.0))
    return example.contract, claims


def self_calibrate(support_model: str | SupportModel) -> Calibration:
    """Fit the support model on the bundled clauses. SGI keeps its lines from real contracts."""
    log.info("Calibrating the gate for %s. This happens once.", name_of(support_model))
    source = "the bundled clauses (model-labelled)"
    fitted = fit(support_model, bundled(), name="self-calibrated", source=source)

    def with_sgi_of(real: Calibration) -> Calibration:
        own = real.own_questions and with_sgi_of(real.own_questions)
        lines = {"sgi": real.sgi, "sgi_floor": real.sgi_floor, "own_questions": own}
        return fitted.model_copy(update=lines)

    return with_sgi_of(shipped_calibration(STAND_IN) or PUBLISHED)


def bundled() -> Iterator[Labelled]:
    """Each question's clauses as one contract, with the right answer for each clause."""
    for entry in tomllib.loads((DATA / "clauses.toml").read_text("utf-8"))["question"]:
        statement, opposite = entry["statement"], entry["opposite"]
        question = Question(number=1, id="q", title="q", statement=statement, opposite=opposite)
        clauses = dict(zip(LABELS, (entry["yes"], entry["no"], entry["silent"]), strict=True))
        contract = Contract(
            text="\n\n".join(clause for some in clauses.values() for clause in some)
        )
        claims = []
        for answer, some in clauses.items():
            for clause in some:
                start = contract.text.index(clause)
                quote = quote_at(contract, start, start + len(clause))
                claims.append(Claim(question, answer, (quote,), 1.0, closest=quote))
        yield contract, claims


def _quantile(values: Sequence[float], share: float) -> float:
    return _round(float(np.quantile(values, share)))


def _round(value: float) -> float:
    return float(f"{value:.4g}")
