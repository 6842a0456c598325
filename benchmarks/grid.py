"""The desk's pages at 1,000 and at 10,000 contracts: `python -m benchmarks.grid`.

The sample NDAs are reviewed for real, and their reviews are stored again on numbered copies. One
contract in ten has its answers approved. An answer is approved before every request, as on a desk
in use, so no page is served from what the last one left. Times are the median CPU time of server
and client over loopback HTTP, with the two projects' requests interleaved; the browser's drawing
is not counted. Exits 1 if a page costs over twice as much in the large project. The first grid
after an edit to the playbook reads every contract again, and is reported without that limit.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from corrigenda import Contract, Project
from corrigenda.core.cases import Case, Standing
from corrigenda.memory.database import now
from tests.app.web.desk import Visitor, serving
from tests.support.samples import ACQUISITION, MUTUAL, RESEARCH, SUPPLIER, new_project

SIZES, RUNS, LIMIT = (1_000, 10_000), 15, 2
PAGES = {
    "grid": "/",
    "grid, filtered": "/?mark=needs_review&name=matter",
    "grid, sorted, last page": "/?sort=-3&page=9999",
    "search, in every contract": "/?text=confiden",
    "search, in one": "/?text=matter+777",
    "queue": "/queue",
    "next in the queue": "/queue/next?contract={id}&q=6",
    "a contract": "/contracts/{id}",
    "decisions": "/decisions",
    "learned": "/learned",
    "playbook": "/playbook",
    "erasing, its question": "/contracts/{id}/forget",
    "grid as JSON": "/api/contracts",
    "queue as JSON": "/api/queue",
}


def fill(project: Project, size: int) -> None:
    store = project.workspace.store
    samples = [
        project.contract(project.review(f).contract)
        for f in (MUTUAL, SUPPLIER, RESEARCH, ACQUISITION)
    ]
    reviews = [store.reviews.latest(sample.id) for sample in samples]
    with store.db.transaction():
        for number in range(len(samples), size):
            sample, review = samples[number % len(samples)], reviews[number % len(samples)]
            copy = Contract(text=f"{sample.text}\nMatter {number}", name=f"matter-{number}.pdf")
            assert review
            store.contracts.add(copy)
            store.reviews.save(review.model_copy(update={"contract": copy.id}))


def approvals(project: Project, ids: list[str]) -> Iterator[None]:
    """Each step stores one approval, without the tests that are no part of a page's cost."""
    store, playbook = project.workspace.store, project.playbook
    for id in ids:
        for answer in project.saved(id).answers:
            if answer.answer:
                case = Case(
                    **answer.model_dump(include={"answer", "quotes"}),
                    id=store.cases.next_id(),
                    contract=id,
                    question=answer.id,
                    kind="approval",
                    wording=playbook.question(answer.id).wording,
                    at=now(),
                )
                store.cases.add(case)
                store.cases.mark(case, Standing(outcome="not_needed"))
                yield


def cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


class Desk:
    def __init__(self, stack: ExitStack, folder: Path, size: int) -> None:
        project = self.project = stack.enter_context(new_project(folder))
        fill(project, size)
        ids = list(project.workspace.store.contracts.names())
        with project.workspace.store.db.transaction():
            list(approvals(project, ids[5::10]))
        self._id, self._approvals = ids[1], approvals(project, ids[6::10])
        self._visitor = stack.enter_context(Visitor(stack.enter_context(serving(project))))

    def time(self, pattern: str) -> float:
        next(self._approvals)
        return cpu_ms(partial(self._fetch, pattern.format(id=self._id)))

    def _fetch(self, path: str) -> None:
        if (response := self._visitor.get(path, follow_redirects=False)).is_error:
            response.raise_for_status()


def report(name: str, small: float, large: float) -> float:
    print(f"{name:28}{small:8.0f}{large:8.0f}{large / small:8.2f}", flush=True)
    return large / small


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        desks = [Desk(stack, Path(scratch, str(size)), size) for size in SIZES]
        print(f"{'CPU ms, contracts:':28}{SIZES[0]:8}{SIZES[1]:8}   ratio")
        ratios = []
        for name, pattern in PAGES.items():
            runs = [[desk.time(pattern) for desk in desks] for _ in range(RUNS)]
            ratios.append(report(name, *map(statistics.median, zip(*runs, strict=True))))
        for desk in desks:
            desk.project.move_question(2, 1)
        report("grid, after a playbook edit", *(desk.time("/") for desk in desks))
    if max(ratios) > LIMIT:
        sys.exit("A page grows too fast with the project.")


if __name__ == "__main__":
    main()
