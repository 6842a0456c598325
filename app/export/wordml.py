"""The few pieces of a Word document that a memo needs, and the styled file that they go into."""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import datetime

import docx
from docx.shared import Cm, Pt, RGBColor

from corrigenda.export.office import around, xml_text
from corrigenda.export.words import NOTICE

INK, GREY = RGBColor(0x1B, 0x2A, 0x41), RGBColor(0x55, 0x5C, 0x68)
BODY, BODY_TAGS = "word/document.xml", (b"<w:body>", b"<w:sectPr")
KEEP_WITH_NEXT, NEW_PAGE = "<w:keepNext/>", "<w:pageBreakBefore/>"
_TEXT = '<w:t xml:space="preserve">'
_BREAKS = {"\n": f"</w:t><w:br/>{_TEXT}", "\t": f"</w:t><w:tab/>{_TEXT}"}
_BREAK = re.compile("[\n\t]")
_TABLE = (
    '<w:tblPr><w:tblStyle w:val="LightList-Accent1"/><w:tblW w:type="auto" w:w="0"/>'
    '<w:tblLayout w:type="fixed"/><w:tblLook w:val="04A0" w:firstRow="1" w:lastRow="0"'
    ' w:firstColumn="1" w:lastColumn="0" w:noHBand="0" w:noVBand="1"/></w:tblPr>'
)


def run(text: str, *, bold: bool = False) -> str:
    """Every text enters a document here, where it is escaped."""
    words = _BREAK.sub(lambda found: _BREAKS[found[0]], xml_text(text))
    return f"<w:r>{'<w:rPr><w:b/></w:rPr>' * bold}{_TEXT}{words}</w:t></w:r>"


def paragraph(runs: str, style: str = "", flow: str = "") -> str:
    """`style` is a style's id, and `flow` is `KEEP_WITH_NEXT` or `NEW_PAGE`."""
    properties = (f'<w:pStyle w:val="{style}"/>' if style else "") + flow
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>" if properties else f"<w:p>{runs}</w:p>"


def say(text: str, style: str = "", flow: str = "") -> str:
    return paragraph(run(text), style, flow)


def table(rows: Sequence[Sequence[str]], centimetres: Sequence[float]) -> str:
    widths = [Cm(width).twips for width in centimetres]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    cells = (
        "".join(
            f'<w:tc><w:tcPr><w:tcW w:type="dxa" w:w="{width}"/></w:tcPr>{say(text)}</w:tc>'
            for text, width in zip(row, widths, strict=True)
        )
        for row in rows
    )
    body = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    return f"<w:tbl>{_TABLE}<w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def blank(at: datetime) -> bytes:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = "Contract review", "Corrigenda", ""
    about.created = about.modified = at
    about.last_modified_by = ""
    styles = document.styles
    styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(10.5)
    for name, size in (("Title", 20), ("Heading 1", 14), ("Heading 2", 11)):
        styles[name].font.size, styles[name].font.color.rgb = Pt(size), INK
    styles["Caption"].font.color.rgb, styles["Caption"].font.bold = GREY, False
    styles["Caption"].paragraph_format.space_after = Pt(4)
    styles["Quote"].paragraph_format.left_indent = Cm(1)
    styles["Footer"].font.size, styles["Footer"].font.color.rgb = Pt(8), GREY
    [section] = document.sections
    section.left_margin = section.right_margin = Cm(2.6)
    section.footer.paragraphs[0].text = NOTICE
    # The template's picture and its second copy of the styles are a third of a memo's size.
    for links in (document.part.rels, document.part.package.rels):
        for id, link in list(links.items()):
            if link.reltype.endswith(("/thumbnail", "/stylesWithEffects")):
                del links[id]
    document.save(data := io.BytesIO())
    return data.getvalue()


class Stationery:
    """For many short documents: all but the body is compressed once."""

    def __init__(self, frame: bytes) -> None:
        rest = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(frame)) as source, zipfile.ZipFile(rest, "w") as target:
            self._head, self._tail = around(source.read(BODY), BODY_TAGS)
            for info in source.infolist():
                if info.filename != BODY:
                    target.writestr(info, source.read(info))
        self._rest = rest.getvalue()

    def document(self, body: str) -> bytes:
        data = io.BytesIO(self._rest)
        with zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED) as package:
            package.writestr(BODY, self._head + body.encode() + self._tail)
        return data.getvalue()
