"""How well and how fast files are read: `python -m benchmarks.documents`.

Needs the public data sets at $CORRIGENDA_DATA. Exits 1 if less than 98% of the evidence is found,
or if ten times the text takes more than twenty times the time or memory.

The evidence is that of ContractNLI's dev split, on whose original files the PDF rules were
developed. Growth is measured on the longest of them, written in each format once and ten times
over. Memory is Python's peak, without that of PDFium and libxml2.
"""

import io
import os
import sys
import textwrap
import time
import tracemalloc
from collections.abc import Callable
from html import escape
from pathlib import Path

from corrigenda.core.dataset import load_dataset
from corrigenda.core.documents import read_bytes, read_contract
from corrigenda.verifier.quotes import QuoteIndex


def find_evidence(data: Path) -> tuple[int, list[tuple[str, str]]]:
    """How many of ContractNLI's dev passages the original files yield, and each miss."""
    found, missed = 0, []
    for example in load_dataset(data / "contractnli" / "dev.json").examples:
        labelled = example.contract
        contract = read_contract(data / "contractnli" / "raw" / labelled.name)
        index = QuoteIndex(contract.text, contract.furniture)
        for start, end in sorted({s for truth in example.truths.values() for s in truth.evidence}):
            match = index.find(labelled.text[start:end])
            found += match.found
            if not match.found:
                missed.append((labelled.name, str(match.reason)))
    return found, missed


def as_text(paragraphs: list[str]) -> bytes:
    return "\n\n".join(textwrap.fill(text, 78) for text in paragraphs).encode()


def as_html(paragraphs: list[str]) -> bytes:
    return "".join(f"<p><font size=2>{escape(text)}</font></p>" for text in paragraphs).encode()


def as_rtf(paragraphs: list[str]) -> bytes:
    body = "\\par ".join(paragraphs)
    body = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in body)
    return f"{{\\rtf1 {body}}}".encode()


def as_word(paragraphs: list[str]) -> bytes:
    import docx

    document, buffer = docx.Document(), io.BytesIO()
    for text in paragraphs:
        document.add_paragraph(text).style = "List Number"
    document.save(buffer)
    return buffer.getvalue()


def as_pdf(paragraphs: list[str]) -> bytes:
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    buffer = io.BytesIO()
    SimpleDocTemplate(buffer).build([Paragraph(escape(text)) for text in paragraphs])
    return buffer.getvalue()


WRITERS: dict[str, Callable[[list[str]], bytes]] = {
    "Text": as_text,
    "HTML": as_html,
    "RTF": as_rtf,
    "Word": as_word,
    "PDF": as_pdf,
}


def cost(data: bytes) -> tuple[float, int]:
    """The least CPU time of three reads, and the peak of Python's own memory."""
    times = []
    for _ in range(3):
        start = time.process_time()
        read_bytes(data, name="contract")
        times.append(time.process_time() - start)
    tracemalloc.start()
    read_bytes(data, name="contract")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def main() -> int:
    if not (folder := os.environ.get("CORRIGENDA_DATA")):
        sys.exit("Set CORRIGENDA_DATA to the folder of public data sets (see CONTRIBUTING.md).")
    data = Path(folder)
    found, missed = find_evidence(data)
    share = found / (found + len(missed))
    print(f"Evidence found in the original files: {found} of {found + len(missed)} ({share:.1%})")
    for name, reason in missed:
        print(f"  {name[:40]}: {reason}")

    examples = load_dataset(data / "contractnli" / "dev.json").examples
    longest = max((example.contract.text for example in examples), key=len)
    print(f"\nThe longest NDA ({len(longest):,} characters), and ten copies of it end to end:\n")
    print("| Format | CPU, 1× | CPU, 10× | Ratio | Memory, 1× | Memory, 10× | Ratio |")
    print("|---|---|---|---|---|---|---|")
    worst = 0.0
    for name, write in WRITERS.items():
        (t1, m1), (t10, m10) = (cost(write(longest.splitlines() * copies)) for copies in (1, 10))
        worst = max(worst, t10 / t1, m10 / m1)
        print(
            f"| {name} | {t1 * 1e3:.0f} ms | {t10 * 1e3:.0f} ms | {t10 / t1:.1f} "
            f"| {m1 / 1e6:.1f} MB | {m10 / 1e6:.1f} MB | {m10 / m1:.1f} |"
        )
    return int(share < 0.98 or worst > 20)


if __name__ == "__main__":
    sys.exit(main())
