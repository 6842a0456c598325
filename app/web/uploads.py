"""Taking in uploaded files. They stay in memory, so that `forget` leaves no copy on disk."""

import re
import sys
from collections.abc import AsyncIterator
from itertools import chain
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from corrigenda.core.answers import Failure
from corrigenda.core.base import Record
from corrigenda.core.errors import CorrigendaError, DocumentError
from corrigenda.core.names import uploaded_name
from corrigenda.memory.batches import BatchFile, Fate
from corrigenda.project.sources import File
from corrigenda.web.desk import Desk
from corrigenda.web.failures import told

MAX_FILES = 200
UNSENT = {
    "too_large": "is larger than {} MB. Split or compress it.",
    "passed_over": "is of a type that is not read, so it was passed over.",
    "unsent": "could not be sent. Try it again.",
}


class Upload(Record):
    file: str
    contract: str
    known_as: str | None = None
    """Set when the project already held this contract: the name that it has there."""


class _InMemory(MultiPartParser):
    spool_max_size = sys.maxsize  # The guard bounds the body.


async def _parse(request: Request) -> AsyncIterator[FormData]:
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise CorrigendaError("Send the contracts as multipart/form-data, in fields named `file`.")
    try:
        form = await _InMemory(request.headers, request.stream(), max_files=MAX_FILES).parse()
    except MultiPartException as error:
        raise CorrigendaError(f"The upload could not be read. {error.message}") from error
    try:
        yield form
    finally:
        await form.close()


UploadForm = Annotated[FormData, Depends(_parse)]


def take_in(desk: Desk, form: FormData, by: str) -> tuple[int, list[Upload | Failure]]:
    """Store each file, queue its review, and record both in a batch, whose number is returned.

    One bad file costs only itself. A browser sends a folder one file to a request, so `batch`
    names a batch to add to, and the fields of `UNSENT` name the files that it held back.
    """
    files = [
        f for _, f in form.multi_items() if isinstance(f, UploadFile) and (f.filename or f.size)
    ]
    unsent = [
        Failure(file=name, error=f"{name} {why.format(desk.max_upload_mb)}")
        for field, why in UNSENT.items()
        for name in (uploaded_name(x) for x in form.getlist(field) if isinstance(x, str))
    ]
    if not (files or unsent):
        raise CorrigendaError("No file was sent. Choose at least one contract.")
    batch = _batch(desk, str(form.get("batch", "")), by)
    sent = (File(uploaded_name(f.filename or "contract"), f.file.read()) for f in files)
    taken: list[Upload | Failure] = []
    for each in chain(unsent, (member for file in sent for member in desk.project.members(file))):
        if isinstance(each, File | Failure):
            taken.append(one := _take(desk, each, by) if isinstance(each, File) else each)
            desk.project.batches.add(batch, [_record(one)])
            if isinstance(one, Upload):
                desk.worker.review([one.contract])
    return batch, taken


def _batch(desk: Desk, number: str, by: str) -> int:
    named = desk.project.batches.get(int(number)) if re.fullmatch(r"[0-9]{1,9}", number) else None
    if named and (named.kind, named.by, named.dismissed) == ("upload", by, False):
        return named.batch
    return desk.project.begin_batch("upload", by=by)


def _take(desk: Desk, sent: File, by: str) -> Upload | Failure:
    name = sent.name
    try:
        contract = desk.project.read(sent)
    except DocumentError as error:
        return Failure(file=name, error=told(error))
    known = desk.project.stored(contract)
    stored = desk.project.add(contract, original=sent)
    return Upload(file=name, contract=stored.id, known_as=known and uploaded_name(known.name))


def _record(taken: Upload | Failure) -> BatchFile:
    if isinstance(taken, Failure):
        return BatchFile(file=taken.file, fate="refused", error=taken.error)
    fate: Fate = "known" if taken.known_as else "waiting"
    return BatchFile(file=taken.file, contract=taken.contract, fate=fate)
