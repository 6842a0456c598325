"""JSON: an array of reviews, each as `review --json` prints it."""

import json
from typing import IO

from corrigenda.export.report import Report


def write_json(report: Report, file: IO[bytes]) -> None:
    file.write(b"[\n")
    for position, entry in enumerate(report.entries):
        fields = entry.as_review().model_dump(mode="json")
        if entry.review is None:
            fields["reviewed"] = False
        file.write(b",\n" * bool(position) + json.dumps(fields).encode())
    file.write(b"\n]\n")
