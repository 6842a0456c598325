"""Time per contract and peak memory of `corrigenda review`, for a small and a large data room.

    python -m benchmarks.scale [--sizes 100 1000] [--queue]

The rooms repeat the same real NDAs, each copy with a matter number in every paragraph so that no
cache can serve it. `--queue` runs three workers, and measures the coordinator's process alone.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from corrigenda.core.dataset import load_dataset
from tests.support import postgres
from tests.support.samples import COMMAND, new_project


def fill(room: Path, size: int, texts: list[str]) -> None:
    room.mkdir()
    for number in range(size):
        text = re.sub(r"(?m)\.$", f" (matter {number}).", texts[number % len(texts)])
        (room / f"{number:05}.txt").write_text(f"Matter {number}\n{text}", "utf-8")


def measure(folder: Path, size: int, texts: list[str], options: list[str]) -> tuple[float, ...]:
    """CPU seconds and wall seconds a contract, and peak megabytes."""
    folder.mkdir()
    fill(folder / "room", size, texts)
    new_project(folder).close()
    began = time.monotonic()
    with (folder / "out").open("wb") as out:
        command = [*COMMAND, "review", "room", "--json", *options]
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, stdout=out).pid, 0)
    wall = time.monotonic() - began
    if status or len((folder / "out").read_bytes().splitlines()) != size:
        sys.exit("The review failed.")
    stored = (folder / "corrigenda.db").stat().st_size
    cpu = usage.ru_utime + usage.ru_stime
    return cpu / size, wall / size, usage.ru_maxrss / 1024, stored / size / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--queue", action="store_true")
    args = parser.parse_args()
    dataset = load_dataset(Path(os.environ["CORRIGENDA_DATA"], "contractnli/train.json"))
    texts = sorted((example.contract.text for example in dataset.examples), key=len)[:100]
    print(f"The 100 shortest training NDAs, {sum(map(len, texts)) // 100} characters on average.")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        options = []
        if args.queue:
            url = stack.enter_context(postgres.server())
            stack.enter_context(postgres.workers(url, 3))
            options = ["--queue", url]
        print("contracts  CPU s each  wall s each  peak MB  stored KB each")
        rows = []
        for size in args.sizes:
            rows.append(measure(Path(scratch, str(size)), size, texts, options))
            print(f"{size:9}", "{:11.3f} {:12.3f} {:8.0f} {:15.0f}".format(*rows[-1]), flush=True)
        ratios = (last / first for first, last in zip(rows[0], rows[-1], strict=True))
        print("    ratio", "{:11.2f} {:12.2f} {:8.2f} {:15.2f}".format(*ratios))


if __name__ == "__main__":
    main()
