"""A playbook's file between its upload and its import, and what she says of its columns."""

import secrets
import threading
from collections.abc import Mapping
from urllib.parse import urlencode

from corrigenda.core.playbook_sheets.headings import HEADINGS
from corrigenda.core.playbook_sheets.sheets import Layout
from corrigenda.project.sources import File

KEPT = 16


class Held:
    """The latest files, in memory, each under a key that nobody could guess."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, File] = {}

    def put(self, file: File) -> str:
        with self._lock:
            self._files[key := f"file-{secrets.token_hex(16)}"] = file
            if len(self._files) > KEPT:
                del self._files[next(iter(self._files))]
        return key

    def get(self, key: str) -> File | None:
        with self._lock:
            return self._files.get(key)


def layouts_in(fields: Mapping[str, object]) -> dict[str, Layout]:
    """Sheet 1 has the fields `1.name`, `1.read`, `1.row`, and `1.A` and so on for its columns."""
    sheets: dict[str, dict[str, str]] = {}
    for name, value in fields.items():
        sheet, _, part = name.partition(".")
        sheets.setdefault(sheet, {})[part] = str(value)
    return {
        said["name"]: Layout.model_validate(
            {
                "read": bool(said.get("read")),
                "heading_row": row if (row := said.get("row", "")).isdecimal() else None,
                "columns": {k: v for k, v in said.items() if k.isupper() and v in HEADINGS},
            }
        )
        for said in sheets.values()
        if "name" in said
    }


def as_query(fields: Mapping[str, object]) -> str:
    """The same fields for an address, so that reloading and going back keep her choices."""
    said = {k: v for k, v in fields.items() if "." in k and (v or k.endswith(".name"))}
    return urlencode({"start": fields.get("start", ""), **said})
