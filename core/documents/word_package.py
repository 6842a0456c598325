"""The zip of XML parts that a .docx file is."""

import io
import posixpath
import zipfile
import zlib

from lxml import etree

from corrigenda.core.documents.limits import MAX_UNPACKED_BYTES, Unreadable

Element = etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"

# "Strict Open XML" is the same format under other namespaces.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": R[1:-1].encode(),
}
_DAMAGED = "is a damaged Word file. Open it in Word and save it again."
_ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error),
    *(EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError),
)


def value(element: Element | None, *path: str) -> str | None:
    """The `w:val` of the element at `path` below `element`."""
    for name in path:
        element = None if element is None else next(element.iterchildren(W + name), None)
    return None if element is None else element.get(W + "val")


def is_on(switch: Element) -> bool:
    return switch.get(W + "val") not in ("0", "false", "off")


def by_attribute(parent: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    children = () if parent is None else parent.iterchildren(W + tag)
    return {child.get(W + key, ""): child for child in children}


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise Unreadable(_DAMAGED) from error
        self._names = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}
        self._allowance = MAX_UNPACKED_BYTES
        parts = (path for kind, path in self._links("").values() if kind == "officeDocument")
        main = next(parts, "word/document.xml")
        document = self._parse(main)
        if document is None or document.tag != W + "document":
            raise Unreadable(
                "is a zip archive or an office file other than Word's. "
                "Unzip it, or save it as .docx or PDF."
            )
        self.document = document
        self._related = self._links(main)

    def part(self, kind: str) -> Element | None:
        """The document's part of a kind such as "styles"."""
        return next((self._parse(path) for k, path in self._related.values() if k == kind), None)

    def linked(self, id: str) -> Element | None:
        return self._parse(self._related[id][1]) if id in self._related else None

    def _links(self, source: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that `source` refers to, by id."""
        folder, name = posixpath.split(source)
        links = self._parse(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            link.get("Id", ""): (
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in (() if links is None else links)
        }

    def _parse(self, path: str) -> Element | None:
        if (name := self._names.get(path.lower())) is None:
            return None
        member = self._zip.getinfo(name)
        self._allowance -= member.file_size
        if self._allowance < 0:
            raise Unreadable(
                f"unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB of text and formatting. "
                "Split it, or save it as PDF."
            )
        if member.flag_bits & 1:
            raise Unreadable("is password-protected. Save a copy without the password.")
        # Only these two methods unpack no more than is asked for, and Word uses no others.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(_DAMAGED)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            with self._zip.open(member) as file:
                xml = file.read(member.file_size + 1)
            for strict, usual in _STRICT.items():
                xml = xml.replace(strict, usual)
            root = etree.fromstring(xml, parser)
        except (*_ZIP_ERRORS, etree.XMLSyntaxError) as error:
            if "Excessive depth" in str(error):
                raise Unreadable("is nested more than 256 levels deep. Save it as PDF.") from error
            raise Unreadable(_DAMAGED) from error
        if root.getroottree().docinfo.doctype:  # Word writes none, and entities can hide wording.
            raise Unreadable(_DAMAGED)
        return root
