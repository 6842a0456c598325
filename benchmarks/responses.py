"""How often `score` calls a faithful response grounded, and a false one.

    python -m benchmarks.responses

The pairs are model-written, on invented sources. Those kept aside were never tuned on.

One model wrote both the pairs and the rules, and the sources are a few sentences long.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from corrigenda.verifier.score import score
from corrigenda.verifier.support import choose_support_model

DATA = Path(__file__).parent / "data"
PARTS = ("tuning", "aside")


def measure(part: str, model: str, *, errors: bool) -> str:
    lines = (DATA / f"responses-{part}.jsonl").read_text("utf-8").splitlines()
    grounded: Counter[str] = Counter()
    for pair in map(json.loads, lines):
        for kind in ("faithful", "false"):
            result = score(pair["question"], pair[kind], pair["source"], support_model=model)
            passed = result.verdict == "grounded"
            grounded[kind] += passed
            if errors and passed != (kind == "faithful"):
                print(f"{kind}: {pair[kind]} ({result.explanation})")
    rates = (f"{n} of {len(lines)} ({n / len(lines):.1%})" for n in grounded.values())
    return f"| {part} | {' | '.join(rates)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--support-model", help="default: HHEM, or failing that its stand-in")
    parser.add_argument("--errors", action="store_true", help="list each wrong verdict")
    options = parser.parse_args()
    model = options.support_model or choose_support_model()
    parts = [options.only] if options.only else PARTS
    rows = [measure(part, model, errors=options.errors) for part in parts]
    print(f"Support model: {model}\n")
    print("| Pairs | Faithful grounded | False grounded |", "|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
