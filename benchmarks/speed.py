"""A warm review beside a plain baseline, taking turns on each of dev's original files.

    python -m benchmarks.speed [--every N]

The baseline embeds every passage with sentence-transformers, then scores each yes or no with the
same support model in torch, one pair at a time. It is given the text and the answers for nothing,
while the review reads the file, answers, checks, gates and saves. No contract is seen twice.
Needs CORRIGENDA_DATA. It exits 1 under twice the speed, or over 3 GB.
"""

import argparse
import os
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from corrigenda import Project
from corrigenda.core.passages import passages
from corrigenda.verifier import cert, nli
from corrigenda.verifier.hub import fetch
from corrigenda.verifier.runtime import threads
from corrigenda.verifier.support import (
    STAND_IN,
    STAND_IN_REVISION,
    choose_support_model,
    load_support_model,
)


def plain_baseline(support_model):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(cert.MODEL)
    if support_model == STAND_IN:  # By its folder, it loads through transformers.
        support_model = str(fetch(STAND_IN, nli.FILES, revision=STAND_IN_REVISION))
    model = load_support_model(support_model)

    def run(texts, pairs):
        encoder.encode(texts, show_progress_bar=False)
        return [model.score([pair]) for pair in pairs]

    return run


def timed(run, *arguments):
    started = np.array([time.perf_counter(), time.process_time()])
    result = run(*arguments)
    return result, np.array([time.perf_counter(), time.process_time()]) - started


def peak_gigabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e9 if sys.platform == "darwin" else 1e6)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--every", type=int, default=1, help="Take one file in this many.")
    every = parser.parse_args().every
    warm_up, *files = sorted(Path(os.environ["CORRIGENDA_DATA"], "contractnli/raw").iterdir())
    files, name = files[::every], choose_support_model()
    with TemporaryDirectory() as folder, Project.init(folder, support_model=name) as project:
        project.review(warm_up)
        alone = peak_gigabytes()
        baseline = plain_baseline(name)
        baseline(["A first passage."], [("A first premise.", "A first claim.")])
        ours, theirs = np.zeros(2), np.zeros(2)
        for file in files:
            review, seconds = timed(project.review, file)
            ours += seconds
            texts = [passage.words for passage in passages(project.contract(review.contract))]
            pairs = [
                (" ".join(q.text for q in a.quotes), project.playbook.question(a.id).statement)
                for a in review.answers
                if a.quotes
            ]
            theirs += timed(baseline, texts, pairs)[1]
    print(f"{len(files)} contracts, {threads()} threads, {name}")
    for clock, mine, plain in zip(("wall", "CPU"), ours, theirs, strict=True):
        each = f"review {mine / len(files):.2f} s, baseline {plain / len(files):.2f} s"
        print(f"{clock:5}{each}, {plain / mine:.2f} times as fast")
    print(
        f"Peak memory: {alone:.2f} GB after one review, {peak_gigabytes():.2f} GB with the baseline"
    )
    return 0 if min(theirs / ours) >= 2 and peak_gigabytes() <= 3 else 1


if __name__ == "__main__":
    sys.exit(main())
