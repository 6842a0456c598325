"""How often a citation's clause number is right, and how the cost grows with length.

    python -m benchmarks.clauses

The labels are model-labelled: five passages drawn at random from each of ContractNLI's 61 original
development files, and from the text of 50 of its training NDAs. The rules were written on 41 of
the files, and then tuned on the other 20 and on 30 of the texts, after first runs at 80 of 85 and
115 of 119 right. Only the last 20 texts were never tuned on.
"""

import argparse
import hashlib
import json
import os
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from corrigenda.core.clauses.outline import outline
from corrigenda.core.contract import Contract
from corrigenda.core.documents import read_contract
from corrigenda.core.passages import quote_at
from corrigenda.core.spans import blank

LABELS = Path(__file__).parent / "data/clauses.jsonl"
LETTERS = 32


def anchors(contract: Contract) -> dict[str, list[int]]:
    """Where each word starts, by a hash of the letters from there on. Spacing plays no part."""
    words = list(re.finditer("[A-Za-z]+", blank(contract.text, contract.furniture)))
    letters, at = "".join(word[0] for word in words).lower(), 0
    found = defaultdict(list)
    for word in words:
        found[hashlib.sha256(letters[at : at + LETTERS].encode()).hexdigest()[:12]].append(
            word.start()
        )
        at += len(word[0])
    return found


def citations(folder: Path) -> Iterator[tuple[dict, str | None]]:
    """Each label whose words are found, with the clause that is cited for them."""
    by_file = defaultdict(list)
    for line in LABELS.read_text("utf-8").splitlines():
        label = json.loads(line)
        by_file[label["file"]].append(label)
    training = json.loads((folder / "train.json").read_text("utf-8"))["documents"]
    texts = {f"train.json#{document['id']}": document["text"] for document in training}
    for name, labels in by_file.items():
        contract = (
            Contract(text=texts[name]) if name in texts else read_contract(folder / "raw" / name)
        )
        places = anchors(contract)
        for label in labels:
            if starts := places[label["anchor"]][label["occurrence"] :]:
                yield label, quote_at(contract, starts[0], starts[0] + 1).section
            else:
                print(f"Not found in {name}: {label['anchor']}")


def accuracy(folder: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for label, cited in citations(folder):
        right = cited is not None and cited == label["clause"]
        counts[label["part"]].update(
            quotes=1, given=cited is not None, right=right, numbered=bool(label["clause"])
        )
    print("| Files | Quotes | Numbers given that are right | Numbered quotes cited rightly |")
    print("|---|---|---|---|")
    for part, n in counts.items():
        rates = (
            f"{n['right']} of {n[of]} ({n['right'] / n[of]:.1%})" for of in ("given", "numbered")
        )
        print(f"| {part} | {n['quotes']} | {' | '.join(rates)} |")


def growth() -> None:
    cases = {
        "Clauses": "".join(f"{n // 9 + 1}.{n % 9 + 1} The Buyer shall pay.\n" for n in range(900)),
        "Lists that start again": "1. Fees are due.\n2. Goods are sent.\nSchedule A\n" * 500,
        "Nothing but numbers": "1. 1.1 2. 7.3 " * 1500,
    }
    print("\n| Case | ms | Time at 10× |\n|---|---|---|")
    for name, text in cases.items():
        seconds = []
        for times in (1, 10):
            began = time.process_time()
            outline(text * times)
            seconds.append(time.process_time() - began)
        print(f"| {name} | {1000 * seconds[0]:.0f} | {seconds[1] / seconds[0]:.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(os.environ.get("CORRIGENDA_DATA", "data")) / "contractnli"
    parser.add_argument("folder", nargs="?", type=Path, default=default)
    folder = parser.parse_args().folder
    if not folder.is_dir():
        parser.error(f"{folder} is missing; name the folder, or set CORRIGENDA_DATA")
    accuracy(folder)
    growth()


if __name__ == "__main__":
    main()
