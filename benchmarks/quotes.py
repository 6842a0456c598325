"""The quote check beside its peers, and how its cost grows with a contract's length.

    pip install --target /tmp/peers gtrex langextract
    PYTHONPATH=/tmp/peers python -m benchmarks.quotes

Times are CPU time, indexing included. Checkers take turns on each contract.

The cases were made by program from ContractNLI's development evidence, and were also used in
development. A genuine quote differs from its contract only in form, and any other in its words.
"""

import argparse
import json
import os
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from rapidfuzz import fuzz

from corrigenda.verifier.quotes import QuoteIndex, check_quote

Checker = Callable[[str, list[str]], list[bool]]


def corrigenda(text: str, quotes: list[str]) -> list[bool]:
    index = QuoteIndex(text)
    return [index.find(quote).found for quote in quotes]


def gtrex(text: str, quotes: list[str]) -> list[bool]:
    from gtrex import Policy, Verifier

    verifier = Verifier(text, Policy())
    return [verifier.verify(quote).grounded for quote in quotes]


def langextract(text: str, quotes: list[str]) -> list[bool]:
    from langextract.data import Extraction
    from langextract.resolver import WordAligner

    extractions = [Extraction("quote", quote) for quote in quotes]
    for extraction in extractions:
        WordAligner().align_extractions([[extraction]], text)
    return [extraction.char_interval is not None for extraction in extractions]


def rapidfuzz(text: str, quotes: list[str]) -> list[bool]:
    return [fuzz.partial_ratio_alignment(q, text, score_cutoff=90) is not None for q in quotes]


def installed() -> dict[str, Checker]:
    checkers: dict[str, Checker] = {}
    for checker in (corrigenda, gtrex, langextract, rapidfuzz):
        try:
            checkers[f"{checker.__name__} {version(checker.__name__)}"] = checker
        except PackageNotFoundError:
            print(f"{checker.__name__} is left out; see --help to install it.", file=sys.stderr)
        else:
            checker("Imports are not timed.", ["not timed", "Imports were not timed"])
    return checkers


def compare(contracts: list[dict], slow_every: int) -> None:
    checkers = installed()
    seconds: Counter[str] = Counter()
    tried: Counter[tuple[str, bool]] = Counter()
    accepted: Counter[tuple[str, bool]] = Counter()
    for number, contract in enumerate(contracts):
        quotes = [case["quote"] for case in contract["cases"]]
        for name, checker in checkers.items():
            if checker is langextract and number % slow_every:
                continue
            began = time.process_time()
            verdicts = checker(contract["text"], quotes)
            seconds[name] += time.process_time() - began
            for case, verdict in zip(contract["cases"], verdicts, strict=True):
                tried[name, case["genuine"]] += 1
                accepted[name, case["genuine"]] += verdict
    each = {name: seconds[name] / (tried[name, True] + tried[name, False]) for name in checkers}
    ours = next(iter(each.values()))
    print("| Checker | Genuine found | Altered accepted | ms per quote | Times ours |")
    print("|---|---|---|---|---|")
    for name in checkers:
        rates = [
            f"{accepted[key]} of {tried[key]} ({accepted[key] / tried[key]:.1%})"
            for key in ((name, True), (name, False))
        ]
        print(
            f"| {name} | {' | '.join(rates)} | {1000 * each[name]:.2f} | {each[name] / ours:.1f} |"
        )


def cost(text: str, quote: str) -> tuple[float, int]:
    """The least CPU time of three checks, each with a new index, and one check's peak memory."""
    times = []
    for _ in range(3):
        began = time.process_time()
        check_quote(text, quote)
        times.append(time.process_time() - began)
    tracemalloc.start()
    check_quote(text, quote)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def growth(longest: str) -> None:
    clause = "The Recipient shall not disclose the Information to any third party. "
    clauses = clause * (len(longest) // len(clause))
    page = f"{clause}and\n\nAcme NDA\n7\n\f"
    passage = " ".join(longest.split()[2000:2040])
    cases = {
        "Longest NDA, genuine quote": (longest, passage.upper()),
        "Longest NDA, altered quote": (longest, passage.replace(" ", " never ", 1)),
        "One clause repeated, absent quote": (clauses, clause * 3 + "The Discloser may."),
        "One clause repeated, hidden negation": (clauses, "The Recipient shall ... disclose"),
        "Page furniture repeated, absent quote": (page * (len(longest) // len(page)), "may copy"),
        "One word repeated, absent quote": ("a " * (len(longest) // 2), "a " * 200 + "b"),
        "One letter repeated, absent quote": ("a" * len(longest), "a" * 200),
    }
    print(f"\n| Case, {len(longest):,} characters | ms | MB | Time at 10× | Memory at 10× |")
    print("|---|---|---|---|---|")
    for name, (text, quote) in cases.items():
        (seconds, peak), (more_seconds, more_peak) = cost(text, quote), cost(text * 10, quote)
        ratios = f"{more_seconds / seconds:.1f}× | {more_peak / peak:.1f}×"
        print(f"| {name} | {1000 * seconds:.1f} | {peak / 1e6:.2f} | {ratios} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    default = Path(os.environ.get("CORRIGENDA_DATA", "data")) / "quotes/dev.jsonl"
    parser.add_argument("cases", nargs="?", type=Path, default=default)
    parser.add_argument(
        "--slow-every", type=int, default=1, help="give langextract 1 contract in N"
    )
    parser.add_argument("--only", choices=["peers", "growth"])
    options = parser.parse_args()
    if not options.cases.is_file():
        parser.error(f"{options.cases} is missing; name the file, or set CORRIGENDA_DATA")
    with options.cases.open(encoding="utf-8") as lines:
        contracts = [json.loads(line) for line in lines]
    if options.only != "growth":
        compare(contracts, max(1, options.slow_every))
    if options.only != "peers":
        growth(max((contract["text"] for contract in contracts), key=len))


if __name__ == "__main__":
    main()
