"""What the local reader fixes and breaks on unseen contracts as a lawyer corrects it.

    python -m benchmarks.learning [SETTING...] [--orders 5] [--playbook nda]

It reads the public data from $CORRIGENDA_DATA. Untrained settings use each data set's own bare
statements unless --playbook names another wording of the same questions.

The lawyer is code that quotes the longest labelled passage and gives no reason, so cues and steps
from reasons play no part. Each figure is a mean over teaching orders, and a flagged answer counts.
`own` teaches on 12 of its 36 NDAs and probes the rest through the gate. `shipped` teaches on 30
development NDAs and probes the other 31. CUAD has no label for a denial, so each "no" is wrong
there. In `time-N` the contracts are stored but not reviewed, so the first correction embeds them.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.learning.settings import (
    Course,
    Figures,
    clashing,
    every_error,
    one_each,
    own_questions,
    own_reading,
    some_wrong,
)
from benchmarks.learning.timing import timing
from corrigenda.core.dataset import load_dataset
from corrigenda.core.playbook import load_playbook

READINGS = {6: "yes", 2: "not mentioned", 17: "not mentioned"}
NEAR_COPY = "1100182_0001107049-00-000014_document_23.txt"
"""A training NDA that is nearly the same as one in dev."""


def settings(data: Path, options: argparse.Namespace) -> dict[str, Callable[[int], Figures]]:
    """Each takes the seed of a teaching order."""
    train, dev = (load_dataset(data / f"contractnli/{x}.json") for x in ("train", "dev"))
    teach, probe = (load_dataset(data / f"cuad/{x}.json") for x in ("teach", "probe"))
    playbook = load_playbook(options.playbook) if options.playbook else train.playbook
    course = partial(Course, detectors=options.detectors, all_quotes=options.all_quotes)
    pool = [each for each in train.examples if each.contract.name != NEAR_COPY]
    ndas = partial(course, playbook, pool, dev.examples)
    shipped = partial(course, load_playbook("nda"), pool, dev.examples)

    def split_dev(seed: int) -> Course:
        """The weights have seen train, so half of dev teaches and the other half is the probe."""
        mixed = random.Random(seed).sample(dev.examples, len(dev.examples))
        return replace(shipped(seed), teach=mixed[:30], probe=mixed[30:], unlabelled=pool)

    def firm(seed: int, taught_on: Callable[[int], Course], number: int) -> Figures:
        return own_reading(taught_on(seed), number, READINGS[number])

    return {
        "own": partial(own_questions, load_dataset(data / "own-questions/dev.json")),
        "every-error": lambda seed: every_error(ndas(seed)),
        "none-stored": lambda seed: every_error(ndas(seed, stored=0)),
        "untested": lambda seed: every_error(ndas(seed), untested=True),
        "one-each": lambda seed: one_each(ndas(seed)),
        "shipped": lambda seed: one_each(split_dev(seed), trained=True),
        **{f"firm-{n}": partial(firm, taught_on=shipped, number=n) for n in READINGS},
        **{f"firm-{n}-split": partial(firm, taught_on=split_dev, number=n) for n in READINGS},
        "cuad": lambda seed: every_error(
            course(teach.playbook, teach.examples, probe.examples, seed)
        ),
        "some-wrong": lambda seed: some_wrong(ndas(seed)),
        "clashing": lambda seed: clashing(ndas(seed)),
        **{f"time-{n}": lambda _, n=n: timing(pool, dev.examples, n) for n in (50, 500)},
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="SETTING", help="by default, all")
    parser.add_argument("--orders", type=int, default=5)
    parser.add_argument("--playbook")
    parser.add_argument("--detectors", action="store_true", help="run them on the probes too")
    parser.add_argument("--all-quotes", action="store_true", help="not only the longest")
    options = parser.parse_args()
    if "CORRIGENDA_DATA" not in os.environ:
        parser.error("set CORRIGENDA_DATA to the folder of public data sets")
    known = settings(Path(os.environ["CORRIGENDA_DATA"]), options)
    if unknown := set(options.names) - set(known):
        parser.error(f"no setting {min(unknown)}; choose from {', '.join(known)}")

    for name in options.names or known:
        began = time.process_time()
        runs = [known[name](seed) for seed in range(1 if "time" in name else options.orders)]
        print(f"\n{name}: mean of {len(runs)}, {time.process_time() - began:.0f} CPU seconds")
        for figure in runs[0]:
            values = [run[figure] for run in runs]
            spread = f"({min(values):.3f} to {max(values):.3f})" if len(set(values)) > 1 else ""
            print(f"  {figure:40} {statistics.fmean(values):8.3f} {spread}", flush=True)


if __name__ == "__main__":
    main()
