"""The desk's pages in a small and a large project: `python -m benchmarks.grid [--exports]`.

The sample NDAs are reviewed for real, and their reviews are stored again on numbered copies. Times
are the CPU time of server and client over loopback HTTP. Exits 1 if the grid grows faster than the
project, or takes over a quarter of the time that loading every review would.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from corrigenda import Contract, Project
from corrigenda.export import FORMATS, export
from tests.app.web.desk import Visitor, serving
from tests.support.samples import ACQUISITION, MUTUAL, RESEARCH, SUPPLIER, new_project

SMALL, LARGE, RUNS = 100, 1000, 9
PAGES = {
    "grid": "/",
    "grid, filtered": "/?mark=needs_review&name=matter",
    "queue": "/queue",
    "a contract": "/contracts/{id}",
    "grid as JSON": "/api/contracts",
}


def fill(project: Project, size: int) -> None:
    store = project.workspace.store
    samples = [
        project.contract(project.review(f).contract)
        for f in (MUTUAL, SUPPLIER, RESEARCH, ACQUISITION)
    ]
    with store.db.transaction():
        for number in range(len(samples), size):
            sample = samples[number % len(samples)]
            copy = Contract(text=f"{sample.text}\nMatter {number}", name=f"matter-{number}.pdf")
            review = store.reviews.latest(sample.id)
            assert review
            store.contracts.add(copy)
            store.reviews.save(review.model_copy(update={"contract": copy.id}))


def cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def time_page(visitors: list[Visitor], path: str) -> list[float]:
    """The median for each project, with their requests interleaved."""

    def fetch(visitor: Visitor) -> None:
        visitor.get(path).raise_for_status()

    runs = [[cpu_ms(partial(fetch, visitor)) for visitor in visitors] for _ in range(RUNS + 1)]
    return [statistics.median(times) for times in zip(*runs[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exports", action="store_true", help="Time each export too.")
    exports = parser.parse_args().exports
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        visitors = []
        for size in (SMALL, LARGE):
            project = stack.enter_context(new_project(Path(scratch, str(size))))
            fill(project, size)
            visitors.append(stack.enter_context(Visitor(stack.enter_context(serving(project)))))
        id, times = project.grid()[0].contract, {}
        print(f"{'CPU ms, contracts:':20}{SMALL:8}{LARGE:8}   ratio      KB")
        for name, pattern in PAGES.items():
            path = pattern.format(id=id)
            small, large = times[name] = time_page(visitors, path)
            kilobytes = len(visitors[-1].get(path).content) / 1024
            print(f"{name:20}{small:8.0f}{large:8.0f}{large / small:8.1f}{kilobytes:8.0f}")
        whole = cpu_ms(lambda: list(project.reviews()))
        print(f"{'loading every review':28}{whole:8.0f}")
        for format in FORMATS if exports else ():
            print(f"{f'export .{format}':28}{cpu_ms(partial(export, project, format)):8.0f}")
    small, large = times["grid"]
    if large / small > LARGE / SMALL or large > whole / 4:
        sys.exit("The grid is too slow.")


if __name__ == "__main__":
    main()
