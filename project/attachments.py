"""E-mails and zips, as the contracts that they hold."""

import logging
from collections.abc import Iterator
from pathlib import PurePath
from typing import Protocol

from corrigenda.core.answers import Failure
from corrigenda.core.contract import Contract
from corrigenda.core.documents import BUNDLE_SUFFIXES, Bundle
from corrigenda.core.errors import DocumentError
from corrigenda.project.originals import file_of
from corrigenda.project.sources import File, Source, name_of

log = logging.getLogger("corrigenda")


class Opener(Protocol):
    def unpack(self, data: bytes, *, name: str) -> Bundle: ...


def is_packed(source: Source) -> bool:
    suffix = PurePath(name_of(source)).suffix.strip().lower()
    return suffix in BUNDLE_SUFFIXES and not isinstance(source, Contract)


def members(source: Source, opener: Opener) -> Iterator[Source | Failure]:
    """Any other source is its own one member. What may be an unread contract is a failure."""
    name = name_of(source)
    if not is_packed(source) or (file := file_of(source)) is None:
        yield source
        return
    try:
        bundle = opener.unpack(file.data, name=name)
    except DocumentError as error:
        yield Failure(file=name, error=str(error))
        return
    yield from (File(*member) for member in bundle.members)
    for other in bundle.passed_over:
        if other.harmless:
            log.warning("Passed over: %s", other)
        else:
            yield Failure(file=other.name, error=str(other))
    if not bundle.members:
        yield Failure(file=name, error=f"{name} holds no contract that can be read.")
