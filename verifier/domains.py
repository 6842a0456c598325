"""μ̂ for DGI: shipped for eight legal domains, or built from a user's own correct pairs.

`python -m corrigenda.verifier.domains` rebuilds the shipped ones from their model-written pairs.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file

from corrigenda.core.errors import CorrigendaError
from corrigenda.core.typed import read_typed
from corrigenda.verifier import cert
from corrigenda.verifier.calibration import DATA
from corrigenda.verifier.embedding import Vectors
from corrigenda.verifier.hub import shipped_arrays
from corrigenda.verifier.runtime import once

FEWEST = 20
Pairs = Sequence[tuple[str, str]]


class Domain(NamedTuple):
    name: str
    direction: Vectors
    """μ̂."""
    centre: Vectors
    """The mean of its questions, by which a new question finds its domain."""
    floor: float
    """The DGI that nine in ten of its own pairs exceed, each left out of μ̂ in turn; at least 0."""


@once
def shipped() -> dict[str, Domain]:
    arrays = shipped_arrays(DATA / "domains.safetensors")
    return {
        name: Domain(name, arrays[name][0], arrays[name][1], float(arrays[f"{name}.floor"][0]))
        for name in sorted(arrays)
        if "." not in name
    }


def nearest(question: Vectors) -> Domain:
    return max(shipped().values(), key=lambda domain: float(domain.centre @ question))


def load(domain: str | Path) -> Domain:
    """A shipped domain by name, or one built from a file of pairs."""
    if (name := "-".join(str(domain).casefold().split())) in shipped():
        return shipped()[name]
    if not Path(domain).is_file():
        raise CorrigendaError(
            f"{domain} is neither a file of pairs nor one of the domains: {', '.join(shipped())}."
        )
    return build(Path(domain).stem, read_pairs(Path(domain)))


def build(name: str, pairs: Pairs) -> Domain:
    questions, responses = (cert.encode(texts) for texts in zip(*pairs, strict=True))
    centre = questions.mean(axis=0)
    own = [
        cert.dgi(*pair, cert.mean_direction(np.delete(questions, i, 0), np.delete(responses, i, 0)))
        for i, pair in enumerate(zip(questions, responses, strict=True))
    ]
    direction, floor = cert.mean_direction(questions, responses), max(0, np.quantile(own, 0.1))
    return Domain(name, direction, centre / np.linalg.norm(centre), float(floor))


def read_pairs(path: Path) -> Pairs:
    """JSON Lines of {"question": ..., "response": ...}, each response known to be correct."""
    pairs = []
    for number, line in enumerate(read_typed(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            entry = {key.strip().casefold(): text for key, text in json.loads(line).items()}
            question, response = entry["question"].strip(), entry["response"].strip()
        except (ValueError, KeyError, AttributeError):
            question = response = ""
        if not question or not response or question == response:
            raise CorrigendaError(
                f'{path}, line {number}: write {{"question": "...", "response": "..."}}, '
                "with two different texts."
            )
        pairs.append((question, response))
    if len(pairs) < FEWEST:
        raise CorrigendaError(f"{path} has {len(pairs)} pairs, and DGI needs at least {FEWEST}.")
    return pairs


def shipped_pairs() -> dict[str, Pairs]:
    return {path.stem: read_pairs(path) for path in sorted(Path(str(DATA)).glob("pairs/*.jsonl"))}


if __name__ == "__main__":
    built = [build(name, pairs) for name, pairs in shipped_pairs().items()]
    arrays = {domain.name: np.stack([domain.direction, domain.centre]) for domain in built}
    arrays |= {f"{domain.name}.floor": np.array([domain.floor]) for domain in built}
    save_file(arrays, str(DATA / "domains.safetensors"), metadata={"encoder": cert.MODEL})
