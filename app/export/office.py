"""Office files of any length.

python-docx and XlsxWriter make the frame: styles, page set-up and packaging. The rows and
paragraphs are spliced into it from a file, because the first holds a whole document in memory,
and the second, even with `constant_memory`, keeps every row's height and names its temporary files.
"""

import io
import os
import re
import zipfile
from collections.abc import Callable, Mapping
from typing import IO, NamedTuple
from xml.sax.saxutils import escape

from corrigenda.core.redline.edit import printable

CHUNK = 2**18
_MARKUP = re.compile("[&<>]")


class Filling(NamedTuple):
    """What goes in place of all that stands between two tags of a part."""

    tags: tuple[bytes, bytes]
    content: IO[bytes]


def around(part: bytes, tags: tuple[bytes, bytes]) -> tuple[bytes, bytes]:
    """The part up to the end of the first tag, and from the start of the second."""
    return part[: part.index(tags[0]) + len(tags[0])], part[part.rindex(tags[1]) :]


def xml_text(text: str) -> str:
    text = printable(text)
    return escape(text) if _MARKUP.search(text) else text


def splice(
    frame: bytes, fillings: Mapping[str, Filling], file: IO[bytes], carry_on: Callable[[], None]
) -> None:
    """Copy the package `frame` to `file`, filling the parts that are named."""
    with zipfile.ZipFile(io.BytesIO(frame)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            part, info = source.read(name), zipfile.ZipInfo(name)
            info.compress_type = zipfile.ZIP_DEFLATED
            if (filling := fillings.get(name)) is None:
                target.writestr(info, part)
                continue
            head, tail = around(part, filling.tags)
            # Given the size, zipfile uses ZIP64 only for a part that needs it.
            info.file_size = len(head) + filling.content.seek(0, os.SEEK_END) + len(tail)
            filling.content.seek(0)
            with target.open(info, "w") as member:
                member.write(head)
                while chunk := filling.content.read(CHUNK):
                    member.write(chunk)
                    carry_on()
                member.write(tail)
