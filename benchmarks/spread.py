"""How much of a batch's CPU time stays with the coordinator, on real PDFs and on scans of them.

    python -m benchmarks.spread [--pdfs 30] [--scans 10]

That share bounds what more workers can gain. "If it read" is the share that it would have if it
also parsed the files, which is timed in the same run. Start-up counts, and PostgreSQL does not.
"""

import argparse
import os
import resource
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pypdfium2

from corrigenda.project.extractor import Extractor
from tests.support import postgres
from tests.support.samples import new_project, run_command


def cpu_of(run: Callable[[], object]) -> float:
    """The seconds spent by the processes that end during a call, and by theirs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def scan(source: Path, target: Path) -> None:
    with pypdfium2.PdfDocument(source) as pdf:
        first, *rest = (page.render(200 / 72, grayscale=True).to_pil().copy() for page in pdf)
    first.save(target, save_all=True, append_images=rest, resolution=200)


def measure(url: str, folder: Path, files: list[Path]) -> tuple[float, float, float]:
    """CPU seconds of the coordinator, of the worker, and of reading alone."""

    def review() -> None:
        done = run_command("review", *files, "--project", folder, "--queue", url, "--json")
        assert (done.code, len(done.lines)) == (0, len(files)), done.err

    def read() -> None:
        with closing(Extractor(timeout=900)) as extractor:
            for file in files:
                extractor.read(file)

    new_project(folder).close()
    with postgres.workers(url, 1) as [worker]:
        coordinator = cpu_of(review)
        worker.terminate()
        return coordinator, cpu_of(worker.wait), cpu_of(read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdfs", type=int, default=30)
    parser.add_argument("--scans", type=int, default=10)
    args = parser.parse_args()
    pdfs = sorted(Path(os.environ["CORRIGENDA_DATA"], "contractnli/raw").glob("*.pdf"))
    with tempfile.TemporaryDirectory() as scratch, postgres.server() as url:
        scans = [Path(scratch, pdf.name) for pdf in pdfs[: args.scans]]
        for source, target in zip(pdfs, scans, strict=False):
            scan(source, target)
        print("files     coordinator s  worker s  reading s  coordinator's share  if it read")
        for kind, files in (("PDFs", pdfs[: args.pdfs]), ("scans", scans)):
            own, workers, reading = measure(url, Path(scratch, kind), files)
            total = own + workers
            print(
                f"{len(files):3} {kind:5} {own:13.1f} {workers:9.1f} {reading:10.1f}"
                f" {own / total:20.1%} {(own + reading) / total:11.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
