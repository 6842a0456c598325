"""Downloading ContractNLI from its authors."""

import http.client
import shutil
import urllib.request
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from corrigenda.core.dataset import load_dataset
from corrigenda.core.errors import CorrigendaError

CONTRACT_NLI = "https://stanfordnlp.github.io/contract-nli/resources/contract-nli.zip"
CREDIT = (
    "ContractNLI is by Yuta Koreeda and Christopher D. Manning (2021), under CC BY 4.0. "
    "Its terms are in the archive."
)


def fetch(target: Path, url: str = CONTRACT_NLI) -> dict[str, int]:
    """Save the archive whole or not at all, and count its contracts. One in place is kept."""
    if target.exists():
        try:
            return _count(target)
        except CorrigendaError as error:
            raise CorrigendaError(
                f"{target} exists and is not ContractNLI's archive; move it, or name another file."
            ) from error
    if not url.startswith(("https://", "http://")):
        raise CorrigendaError(f"{url} is not a web address.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".fetch-") as folder:
        part = Path(folder, target.name)
        try:
            with urllib.request.urlopen(url, timeout=60) as reply, part.open("wb") as file:
                shutil.copyfileobj(reply, file)
            counts = _count(part)
        except (OSError, ValueError, http.client.HTTPException, CorrigendaError) as error:
            cause = "it is not the whole archive" if isinstance(error, CorrigendaError) else error
            raise CorrigendaError(
                f"{url} could not be downloaded ({cause}). Try again, or save it from a browser."
            ) from error
        part.replace(target)
    return counts


def _count(path: Path) -> dict[str, int]:
    if not zipfile.is_zipfile(path):
        raise CorrigendaError(f"{path} is not a zip.")
    try:
        return {split: len(load_dataset(path, split=split).examples) for split in ("train", "dev")}
    except zlib.error as error:
        raise CorrigendaError(f"{path} is damaged.") from error
