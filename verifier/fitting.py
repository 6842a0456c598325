"""Fitting the gate's thresholds to answers that are known to be right."""

import logging
import tomllib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from corrigenda.core.answers import LABELS
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrigendaError
from corrigenda.core.passages import quote_at
from corrigenda.core.question import Question
from corrigenda.verifier.calibration import DATA, PUBLISHED, Calibration, name_of
from corrigenda.verifier.detectors import Detectors
from corrigenda.verifier.gate import Claim
from corrigenda.verifier.support import STAND_IN, SupportModel

log = logging.getLogger("corrigenda")
Labelled = tuple[Contract, Sequence[Claim]]

FEWEST = 20
CONTRAST = 0.8
# The share of right answers that may fall on the wrong side of each line.
FLAGGED_BY_SGI, FLAGGED_BY_SUPPORT, FLAGGED_AS_OVERLOOKED = 0.04, 0.12, 0.04
FAILED_BY_SGI = 0.015


def fit(
    support_model: str | SupportModel, right: Iterable[Labelled], *, name: str, source: str
) -> Calibration:
    """Thresholds that flag a set share of these right answers."""
    model = name_of(support_model)
    own = not isinstance(support_model, str)
    lines = Calibration(
        name=name,
        source=source,
        support_model=model,
        # The stand-in needs no torch, and importing that takes longer than a review.
        backend="onnx" if own or model == STAND_IN else "sentence-transformers",
        contrast=CONTRAST,
    )
    detectors = Detectors(support_model, lines.backend)
    sgi, support, swapped, silent = [], [], [], []
    for contract, claims in right:
        for found in detectors.measure(contract, claims):
            if found.sgi is not None and found.support is not None and found.opposite is not None:
                sgi.append(found.sgi)
                support.append(lines.net_support(found.support, found.opposite))
                swapped.append(lines.net_support(found.opposite, found.support))
            elif found.support is not None:
                silent.append(found.support)
    if len(sgi) < FEWEST:
        raise CorrigendaError(
            f"Calibrating needs at least {FEWEST} yes or no answers with quotes, and there are "
            f"{len(sgi)} in {source}. Approve more answers, or name a labelled data set."
        )
    fitted = {
        "sgi": _quantile(sgi, FLAGGED_BY_SGI),
        "sgi_floor": _quantile(sgi, FAILED_BY_SGI),
        "support": _quantile(support, FLAGGED_BY_SUPPORT),
        "support_floor": _quantile(support, FLAGGED_BY_SUPPORT),
        "overlooked": max(0.5, _quantile(silent or [0.5], 1 - FLAGGED_AS_OVERLOOKED)),
    }
    if np.greater(support, swapped).mean() < 0.6:
        log.warning("%s cannot tell yes from no here, so it keeps its usual threshold.", model)
        usual = ("support", "support_floor", "contrast", "overlooked")
        fitted |= {field: getattr(PUBLISHED, field) for field in usual}
    return lines.model_copy(update=fitted)


def self_calibrate(support_model: str | SupportModel) -> Calibration:
    log.info("Calibrating the gate for %s. This happens once.", name_of(support_model))
    source = "the bundled clauses (model-labelled)"
    return fit(support_model, bundled(), name="self-calibrated", source=source)


def bundled() -> Iterator[Labelled]:
    """Each bundled clause as a contract of its own, with the right answer to its question."""
    for entry in tomllib.loads((DATA / "clauses.toml").read_text("utf-8"))["question"]:
        statement, opposite = entry["statement"], entry["opposite"]
        question = Question(number=1, id="q", title="q", statement=statement, opposite=opposite)
        for answer, key in zip(LABELS, ("yes", "no", "silent"), strict=True):
            for clause in entry[key]:
                contract = Contract(text=clause)
                quote = quote_at(contract, 0, len(clause))
                yield contract, [Claim(question, answer, (quote,), 1.0, closest=quote)]


def _quantile(values: Sequence[float], share: float) -> float:
    return float(f"{np.quantile(values, share):.4g}")
