"""Weighs a search into each passage's log-odds of being the evidence for yes, and for no.

The weights in `scales.json` are shared by all questions. They were fitted on questions and labels
that the judge was not trained on, which is what makes its confidence mean something there.
"""

import json
import math
from functools import cache

import numpy as np

from corrigenda.readers.local.judge.model import HOME
from corrigenda.readers.local.judge.search import Search
from corrigenda.verifier.ranking.lexicon import Array

FILE = HOME / "scales.json"


def weigh(search: Search) -> Array:
    """Passages by (yes, no)."""
    nothing = np.zeros((len(search.found.odds), 2))
    return sum((scales()[name] * value for name, value in signals(search).items()), nothing)


def signals(search: Search) -> dict[str, Array]:
    """Each is by passage and by (yes, no), or can be spread over those."""
    count, leans = len(search.found.odds), search.judgements.leans
    again = [search.rows[at] for at in search.looked_again]
    first = leans[search.looked_again]

    def on(rows: list[int], values: Array | float) -> Array:
        spread = np.zeros((count, 2))
        spread[rows] = values
        return spread

    judged = on(search.rows, 1.0)
    learned, likeness = (each[:, None] for each in search.found)
    named = {
        "judged": judged,
        "judged, no": judged * [0, 1],
        "lean": on(search.rows, leans),
        "lean, if any": on(search.rows, np.logaddexp(0, leans)),
        "lean the other way": on(search.rows, np.logaddexp(0, leans[:, ::-1])),
        "finder": judged * learned,
        "finder's best": judged * learned.max(),
        "likeness": judged * likeness,
        "unjudged": 1 - judged,
        "unjudged, finder": (1 - judged) * search.found.odds[:, None],
        "length of contract": np.full((count, 2), math.log(max(count, 20) / 60)),
    }
    if not search.in_nda:
        # The finder learned most of what it knows from NDAs.
        for name in ("judged", "finder", "finder's best", "likeness"):
            named[f"{name}, in no NDA"] = named[name]
    # What the lawyer wrote counts by how far it differs from the statement's own reading.
    if opposite := search.notes.get("opposite"):
        named["opposite"] = on(again, opposite.leans[:, ::-1] - first)
    for side, name in enumerate(("yes", "no")):
        if note := search.notes.get(name):
            met = np.logaddexp(0, note.affirmed)[:, None] - math.log(2)
            named[f"{name} note"] = on(again, met * np.eye(2)[side])
    if note := search.notes.get("not_mentioned"):
        named["not_mentioned note"] = on(again, np.logaddexp(0, note.affirmed)[:, None])
    return named


@cache
def scales() -> dict[str, float]:
    return dict(json.loads(FILE.read_bytes()))
