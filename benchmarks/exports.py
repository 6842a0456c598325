"""Exports of a small and a large project: `python -m benchmarks.exports [--keep DIR]`.

Each runs in a process of its own, as `corrigenda export` does, and is timed once the project is
open. Memory is the whole process's peak. Exits 1 if time grows much faster than the project, or
memory by more than a quarter.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FORMATS = ("json", "csv", "xlsx", "docx", "zip")
RUNS = 15


def make(folder: str, size: str) -> None:
    from benchmarks.grid import fill
    from tests.support.samples import new_project

    with new_project(Path(folder)) as project:
        fill(project, int(size))


def measure(folder: str, format: str) -> tuple[float, float, float]:
    """CPU seconds, peak megabytes, and the file's megabytes."""
    from corrigenda import Project
    from corrigenda.export import write_export

    with Project(folder) as project, tempfile.TemporaryFile() as file:
        project.workflow()
        began = time.process_time()
        write_export(project, format, file)
        seconds, size = time.process_time() - began, file.tell()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, size / 1e6


def page_beside(folder: str) -> tuple[float, float]:
    """Median seconds on the clock for a contract's page: alone, and during an export."""
    from corrigenda import Project
    from tests.app.web.desk import Visitor, serving

    with Project(folder) as project, serving(project) as address, Visitor(address) as visitor:
        path = f"/contracts/{next(iter(project.saved_reviews().names))}"

        def median() -> float:
            return statistics.median(visitor.get(path).elapsed.total_seconds() for _ in range(RUNS))

        alone, exporting = median(), visitor.open("/").press("Excel workbook")
        beside = median()
        assert "Exporting" in visitor.open("/").text, "The export ended too soon to tell."
        exporting.press("Stop")
    return alone, beside


def apart(step: str, *arguments: object) -> list[float]:
    """A child's peak starts at its parent's size, so this process imports nothing large."""
    command = [sys.executable, "-m", "benchmarks.exports", "--step", step, *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=(1000, 10_000))
    parser.add_argument("--keep", type=Path, help="Keep the projects here, and use them again.")
    parser.add_argument("--step", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        steps = {step.__name__: step for step in (make, measure, page_beside)}
        print(json.dumps(steps[options.step[0]](*options.step[1:])))
        return
    (few, many), steep = options.sizes, []
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(options.keep or scratch, str(size)) for size in options.sizes]
        for folder in folders:
            if not folder.exists():
                apart("make", folder, folder.name)
        sizes = f"{few:>8}{many:>8}   ratio"
        print(f"{'':6}{'CPU seconds':>24}{'peak MB':>24}\n{'':6}{sizes}{sizes}  file MB")
        for format in FORMATS:
            seconds, peak, size = zip(*(apart("measure", f, format) for f in folders), strict=True)
            figures = "".join(f"{a:8.1f}{b:8.1f}{b / a:8.2f}" for a, b in (seconds, peak))
            print(f".{format:5}{figures}{size[1]:9.0f}", flush=True)
            if seconds[1] / seconds[0] > 1.5 * many / few or peak[1] / peak[0] > 1.25:
                steep.append(format)
        alone, beside = apart("page_beside", folders[1])
        print(f"A contract's page takes {beside / alone:.1f} times as long during an export.")
    if steep:
        sys.exit(f"These grow too fast: {', '.join(steep)}.")


if __name__ == "__main__":
    main()
