"""What an agent may read: documents under the project's folder, and contracts that it stores."""

import re

from corrigenda.core.contract import Contract
from corrigenda.core.documents import SUFFIXES
from corrigenda.core.errors import DocumentError
from corrigenda.project.api import Project

ID = re.compile(r"[0-9a-f]{16}")


def open_contract(project: Project, name: str) -> Contract:
    if ID.fullmatch(name):
        return project.contract(name)
    root = project.folder.resolve()
    try:
        # Every rule is applied to where the links lead, and not to what they are called.
        path = (root / name).resolve()
        inside = path.relative_to(root)
        is_file = path.is_file()
    except (ValueError, OSError, RuntimeError):
        # One message whatever is there, so that it says nothing of the files outside.
        raise DocumentError(f"{name!r} is not a file under {root}; copy it there first.") from None
    if path.suffix.lower() not in SUFFIXES or any(part.startswith(".") for part in inside.parts):
        kinds = ", ".join(sorted(SUFFIXES))
        raise DocumentError(f"{name!r} is not a contract; give a file, not hidden, of {kinds}.")
    if not is_file:
        raise DocumentError(f"There is no file {name!r}; paths start from {root}.")
    return project.read(path).model_copy(update={"name": inside.as_posix()})
