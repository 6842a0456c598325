"""Word (.docx) files, read as Word shows them with all changes accepted."""

from collections.abc import Iterator

from corrigenda.core.contract import Contract
from corrigenda.core.documents.extraction import (
    HIDDEN,
    STRUCK,
    TRACKED,
    Extraction,
    table_row,
    tidy,
)
from corrigenda.core.documents.limits import check_length
from corrigenda.core.documents.numerals import integer
from corrigenda.core.documents.symbols import symbol
from corrigenda.core.documents.word_numbering import Numbering
from corrigenda.core.documents.word_package import Element, Package, R, W, is_on, value
from corrigenda.core.documents.word_styles import Styles

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_REMOVED = (W + "del", W + "moveFrom")
_CHANGES = (*_REMOVED, W + "ins", W + "moveTo")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(data: bytes) -> Contract:
    package, extraction = Package(data), Extraction()
    reader = _Reader(package, extraction)
    body = reader.blocks(package.document)
    for line, running in reader.margins("header").items():
        extraction.add(line, furniture=running)
    for line in body:
        extraction.add(line)
    for line, running in reader.margins("footer").items():
        extraction.add(line, furniture=running)
    if next(package.document.iter(W + "commentReference"), None) is not None:
        extraction.warn("Has comments, which were left out.")
    if next(package.document.iter(W + "altChunk", W + "object", W + "subDoc"), None) is not None:
        extraction.warn("Has an embedded document, which was not read. Save the file as PDF.")
    return extraction.finish()


class _Reader:
    def __init__(self, package: Package, extraction: Extraction) -> None:
        self._package, self._draft = package, extraction
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self._notes = {
            (f"{kind}Reference", note.get(W + "id")): note
            for kind in ("footnote", "endnote")
            if (part := package.part(f"{kind}s")) is not None
            for note in part
        }
        self._notes_read = 0
        self._length = 0
        self._fields: list[bool] = []
        """For each open field, whether its instructions have ended and its result has begun."""
        self._instructions = 0

    def margins(self, kind: str) -> dict[str, bool]:
        """Each line of the headers or footers once, and whether it runs from page to page."""
        parts: dict[str, bool] = {}
        for section in self._package.document.iter(W + "sectPr"):
            has_title_page = any(map(is_on, section.iterchildren(W + "titlePg")))
            for reference in section.iterchildren(f"{W}{kind}Reference"):
                if (running := reference.get(W + "type") != "first") or has_title_page:
                    parts[reference.get(R + "id", "")] = running
        lines: dict[str, bool] = {}
        for id, running in parts.items():
            if (part := self._package.linked(id)) is not None:
                lines |= {line: running or lines.get(line, False) for line in self.blocks(part)}
        return lines

    def blocks(self, parent: Element) -> list[str]:
        """The lines of a body, cell, note or text box."""
        lines: list[str] = []
        words: list[str] = []
        asides: list[str] = []
        for block in self._within(parent, W + "p", W + "tr"):
            if block.tag == W + "tr":
                if not self._removed(block.find(W + "trPr")):
                    lines += table_row(map(self.blocks, self._within(block, W + "tc")))
                continue
            style, mark = value(block, "pPr", "pStyle"), block.find(f"{W}pPr/{W}rPr")
            for run in self._within(block, W + "r", _MATH + "r"):
                words += self._run(run, style, asides)
            # Without its mark, a paragraph runs into the next, and has no number of its own.
            if self._removed(mark):
                continue
            text, words = "".join(words), []
            if text.strip() or "vanish" not in self._styles.switches(mark, style):
                text = self._numbering.label(block) + text
            self._length += len(text)
            check_length(self._length)
            lines += [*map(tidy, text.split("\n")), *asides]
            asides.clear()
        return list(filter(None, [*lines, tidy("".join(words)), *asides]))

    def _within(self, parent: Element, *tags: str) -> Iterator[Element]:
        """The outermost `tags`, seen through content controls, links and accepted changes."""
        stack = list(reversed(parent))
        while stack:
            element = stack.pop()
            if (tag := element.tag) in tags:
                yield element
                continue
            if tag in _CHANGES:
                self._draft.warn(TRACKED)
            if tag == _ALTERNATIVES:  # The same text box, drawn once for each version of Word.
                stack += element[:1]
            elif tag not in _REMOVED:
                stack += reversed(element)

    def _removed(self, properties: Element | None) -> bool:
        changes = [] if properties is None else list(properties.iterchildren(*_CHANGES))
        if changes:
            self._draft.warn(TRACKED)
        return any(change.tag in _REMOVED for change in changes)

    def _run(self, run: Element, style: str | None, asides: list[str]) -> list[str]:
        """A run's wording. Notes and text boxes go to `asides`, to keep its sentence whole."""
        words, inner = [], []
        properties = None
        for child in run:
            name = str(child.tag).rpartition("}")[2]
            if name == "rPr":
                properties = child
            elif name == "fldChar":
                words.append(self._field(child))
            elif self._instructions:
                continue
            elif name == "t":
                words.append((child.text or "").replace("\n", " "))
            elif name in _CHARACTERS:
                words.append(_CHARACTERS[name])
            elif name == "sym":
                code = integer(child.get(W + "char"), 0, base=16)
                words.append(symbol(child.get(W + "font", ""), code))
            elif (note := self._notes.pop((name, child.get(W + "id")), None)) is not None:
                inner += self._note(note)
            elif name == "ruby":
                words += (t.text or "" for t in child.iterfind(f"{W}rubyBase//{W}t"))
            else:
                holder = child[0] if child.tag == _ALTERNATIVES and len(child) else child
                for box in self._within(holder, W + "txbxContent"):
                    inner += self.blocks(box)
        if switches := self._styles.switches(properties, style):
            if inner or "".join(words).strip():
                self._draft.warn(HIDDEN if "vanish" in switches else STRUCK)
            return []
        asides += inner
        return words

    def _note(self, note: Element) -> list[str]:
        self._notes_read += 1
        number = self._notes_read
        notes, self._notes = self._notes, {}  # A note has no notes of its own.
        lines = self.blocks(note)
        self._notes = notes
        return [f"[{number}] {line}" for line in lines[:1]] + lines[1:]

    def _field(self, boundary: Element) -> str:
        """Track a field's parts, and give what an old-style form field shows."""
        kind = boundary.get(W + "fldCharType")
        if kind == "begin":
            self._fields.append(False)
            self._instructions += 1
        elif self._fields:
            self._instructions -= not self._fields.pop()
            if kind == "separate":
                self._fields.append(True)
        if (box := boundary.find(f"{W}ffData/{W}checkBox")) is not None:
            states = box.findall(W + "checked") or box.findall(W + "default")
            return "☒" if any(map(is_on, states)) else "☐"
        if (menu := boundary.find(f"{W}ffData/{W}ddList")) is not None:
            entries = dict(enumerate(menu.findall(W + "listEntry")))
            return value(entries.get(integer(value(menu, "result"), 0))) or ""
        return ""
