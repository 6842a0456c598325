"""A whole project in one zip file."""

import os
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

from corrigenda.core.errors import CorrigendaError, ProjectError
from corrigenda.core.typed import read_typed
from corrigenda.memory.database import Database
from corrigenda.project.config import CONFIG, DATABASE, PLAYBOOK, edit_config, read_config
from corrigenda.project.workspace import Workspace

NAMED = {"weights": "weights.safetensors", "calibration": "calibration.json"}
"""Files that a config may name anywhere, and what they are called in a backup."""
MEMBERS = (DATABASE, PLAYBOOK, *NAMED.values(), CONFIG)


def backup(ws: Workspace, path: Path) -> None:
    if path.exists():
        raise ProjectError(f"{path} exists, and a backup never overwrites; choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
            copy, draft = Path(scratch, DATABASE), Path(scratch, "backup")
            with ws.lock:
                ws.store.db.copy_to(copy)
                config, playbook = read_config(ws.folder), read_typed(ws.folder / PLAYBOOK)
                named = {k: p for k in NAMED if (p := ws.folder / getattr(config, k)).is_file()}
                settings = edit_config(
                    read_typed(ws.folder / CONFIG), **{k: NAMED[k] for k in named}
                )
            draft.touch(0o600)
            with draft.open("wb") as file:
                with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                    archive.write(copy, DATABASE)
                    archive.writestr(PLAYBOOK, playbook)
                    archive.writestr(CONFIG, settings)
                    for key, source in named.items():
                        archive.writestr(NAMED[key], source.read_bytes())
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise ProjectError(f"{path} cannot be written: {error.strerror}.") from error


def restore(path: Path, folder: Path) -> None:
    """Nothing reaches the folder until the whole backup has been unpacked and checked."""
    taken = [name for name in (*MEMBERS, f"{DATABASE}-wal") if (folder / name).exists()]
    if taken:
        raise ProjectError(f"{folder} already holds {taken[0]}; restore into a new folder.")
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in MEMBERS if name in archive.namelist()]
            if missing := {DATABASE, PLAYBOOK, CONFIG}.difference(names):
                raise zipfile.BadZipFile(f"it has no {min(missing)}")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder, prefix=".restore-") as scratch:
                for name in names:
                    Path(scratch, name).touch(0o600)
                    with archive.open(name) as source, Path(scratch, name).open("wb") as target:
                        shutil.copyfileobj(source, target)
                        target.flush()
                        os.fsync(target.fileno())
                _check(Path(scratch, DATABASE))
                for name in names:
                    Path(scratch, name).rename(folder / name)
    except (zipfile.BadZipFile, zlib.error, EOFError, CorrigendaError) as error:
        cause = str(error).rstrip(".")
        raise ProjectError(f"{path} cannot be restored as a project: {cause}.") from error
    except OSError as error:
        raise ProjectError(f"{error.filename or folder}: {error.strerror}.") from error


def _check(path: Path) -> None:
    database = Database(path)
    try:
        if problems := database.problems():
            raise zipfile.BadZipFile(f"its database is damaged ({problems[0]})")
    finally:
        database.close()
