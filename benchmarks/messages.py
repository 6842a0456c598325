"""How many of a lawyer's messages are understood with no language model, and how many misread.

    python -m benchmarks.messages

The messages and what they mean are model-written, on invented contracts. A third, drawn at random,
was set aside before the parser was written. The harder ones were written to find its faults, and
were tuned on. The fresh ones were written after its last change.

A message is misread if any question, answer, value or clause is taken from it that it does not
mean. Of the harder ones, 24 were misread until the parser was changed for them.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from corrigenda.core.cases import Correction
from corrigenda.core.clauses import clause_span
from corrigenda.core.contract import Contract
from corrigenda.core.errors import CorrectionError, PlaybookError
from corrigenda.core.playbook import SHIPPED, Playbook, Question, load_playbook
from corrigenda.core.spans import overlaps
from corrigenda.core.values import KINDS
from corrigenda.method.evidence import Evidence, her_evidence
from corrigenda.method.message import read_message

DATA = Path(__file__).parent / "data" / "messages"
PARTS = ("tuning", "harder", "aside", "fresh")
CONTRACTS = {"commercial": "supply.txt", "lease": "lease.txt"}


@cache
def setting(name: str) -> tuple[Playbook, Contract]:
    file = CONTRACTS.get(name, "nda.txt")
    playbook = load_playbook(name if name in SHIPPED else DATA / f"{name}.toml")
    return playbook, Contract(name=file, text=(DATA / file).read_text("utf-8"))


def mark(case: dict[str, Any]) -> str:
    """A message is misread if anything is taken from it that it does not mean."""
    playbook, contract = setting(case["playbook"])
    meant = {each["question"]: each for each in case["means"]}
    taken = list(_taken(playbook, contract, case["message"]))
    if not all(q.number in meant and _is(meant[q.number], contract, q, *r) for q, *r in taken):
        return "misread"
    if not meant:
        return "rightly refused"
    return "understood" if len(taken) == len(meant) else "refused"


def _taken(
    playbook: Playbook, contract: Contract, message: str
) -> Iterator[tuple[Question, Correction, Evidence]]:
    for entry in read_message(playbook, contract, message):
        if isinstance(entry, Correction):
            try:
                question = playbook.question(entry.question)
                yield question, entry, her_evidence(contract, question, entry)
            except (PlaybookError, CorrectionError):
                continue


def _is(
    meant: dict[str, Any], contract: Contract, question: Question, said: Correction, shown: Evidence
) -> bool:
    if shown.value is None or meant["answer"] == "not mentioned":
        right = said.answer == meant["answer"]
    else:
        right = KINDS[question.kind].same(shown.value, question.parse(meant["answer"]))
    cited = [clause_span(contract, number) or (0, 0) for number in meant.get("clauses", ())]
    quoted = [quote.span for quote in shown.quotes]
    return (
        right
        and all(overlaps([clause], quoted) for clause in cited)
        and all(overlaps([quote], cited) for quote in quoted if cited)
    )


def load(part: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (DATA / f"{part}.jsonl").read_text("utf-8").splitlines()))


def measure(part: str, *, errors: bool) -> str:
    cases = load(part)
    marks = list(map(mark, cases))
    for case, each in zip(cases, marks, strict=True):
        if errors and each in ("misread", "refused"):
            print(f"{each}: {case['message']!r}")
    count, clear = Counter(marks), sum(bool(case["means"]) for case in cases)
    return (
        f"| {part} | {count['understood']} of {clear} ({count['understood'] / clear:.0%})"
        f" | {count['rightly refused']} of {len(cases) - clear}"
        f" | {count['misread']} of {len(cases)} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--errors", action="store_true", help="list each failure")
    options = parser.parse_args()
    rows = [measure(p, errors=options.errors) for p in ([options.only] if options.only else PARTS)]
    print("| Messages | Clear, and understood | Unclear, and refused | Misread |")
    print("|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
