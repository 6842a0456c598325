"""Model files: from the local cache with no network call, else downloaded once, with a notice."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from corrigenda.core.errors import ModelError

log = logging.getLogger("corrigenda")
PATIENCE = 15.0
"""Seconds to wait for a first word from the hub."""
SHORT_PATIENCE, LONG_PATIENCE = 5.0, 60.0
"""The same for HHEM: where its stand-in will do, and where it was asked for."""
_TAIL = 2**16


def fetch(
    model: str,
    files: Sequence[str],
    *,
    revision: str = "main",
    size: str = "",
    patience: float = PATIENCE,
) -> Path:
    """The folder that holds these files of a hub model. List the smallest file first."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(model, file, revision=revision) for file in files]
        paths = [path for path in found if isinstance(path, str)]
        if len(paths) < len(files):
            _knock(model, files[0], revision, patience)
            log.info("Downloading %s%s. This happens once.", model, f" ({size})" if size else "")
            wait = max(patience, PATIENCE)
            paths = [hf_hub_download(model, f, revision=revision, etag_timeout=wait) for f in files]
    except Exception as error:  # The hub's client raises its HTTP library's errors unwrapped.
        part = _cache_folder(model)
        stuck = f" Part of it is in {part}; delete that if this persists." if part.is_dir() else ""
        raise ModelError(
            f"The model {model} could not be downloaded ({cause(error)}). Check the connection "
            f"to the Hugging Face hub, or copy its cache folder from another machine.{stuck}"
        ) from error
    folder = Path(paths[0]).parents[files[0].count("/")]
    with loading(model, folder):
        for path in paths:
            check_whole(Path(path))
    return folder


class DamagedModelError(ModelError):
    """A model's files are there, but cannot be used."""


@contextmanager
def loading(model: str, folder: Path) -> Iterator[None]:
    """Blames the files in `folder` for what goes wrong, unless others are to blame."""
    try:
        yield
    except ModelError:
        raise
    except (ImportError, MemoryError) as error:
        advice = "Free some memory" if isinstance(error, MemoryError) else "Install Corrigenda anew"
        raise ModelError(
            f"The model {model} could not be loaded ({cause(error)}). {advice}, and try again."
        ) from error
    except Exception as error:  # Damaged weights raise a different error in every library.
        raise DamagedModelError(
            f"The model {model} could not be loaded ({cause(error)}). {remedy(folder)}"
        ) from error


def remedy(folder: Path) -> str:
    """For a damaged model. Only a download is ever to be deleted, and never a user's own folder."""
    if folder.parent.name == "snapshots" and folder.parents[1].name.startswith("models--"):
        return f"Delete {folder.parents[1]} to download it again."
    return f"Replace the files in {folder} with a whole copy, or choose another model."


def check_whole(path: Path) -> None:
    """A copy that was cut off may have its full size and end in zeros, and such weights load."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL))
        if not any(file.read()):
            raise ValueError(f"{path.name} is empty or was not written to its end")


def shipped_arrays(file: Traversable) -> dict[str, Any]:
    """The tensors of a file that was installed with Corrigenda."""
    from safetensors import SafetensorError
    from safetensors.numpy import load

    try:
        return load(file.read_bytes())
    except (OSError, SafetensorError) as error:
        raise DamagedModelError(
            f"The model in {file} could not be loaded ({cause(error)}). Install Corrigenda anew."
        ) from error


def cause(error: BaseException) -> str:
    """The gist of another library's error, on one line."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the hub answered {status}"
    return " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__


def _cache_folder(model: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"models--{model.replace('/', '--')}")


def _knock(model: str, file: str, revision: str, patience: float) -> None:
    """Fail early. A download would retry for minutes, and no timeout covers a stalled DNS."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    errors: list[Exception] = []

    def ask() -> None:
        try:
            get_hf_file_metadata(hf_hub_url(model, file, revision=revision), timeout=patience)
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(patience)
    if thread.is_alive():
        raise TimeoutError(f"no answer in {patience:g} seconds")
    if errors:
        raise errors[0]
