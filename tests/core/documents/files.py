"""Small files made for a test, and ways to look at what was read from them."""

import io
import zipfile

import pypdfium2 as pdfium
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from corrigenda.core.documents import read_bytes

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:r="{RELATIONSHIPS}"'
)


def read(data, name="nda"):
    return read_bytes(data.encode() if isinstance(data, str) else data, name=name)


def lines(data, name="nda"):
    return read(data, name).text.splitlines()


def furniture(contract):
    return [contract.text[start:end] for start, end in contract.furniture]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def docx_members(body, **parts):
    """`parts` are the contents of styles, numbering, footnotes, header and so on."""

    def links(targets):
        each = (
            f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(each)}</Relationships>'

    return {
        "_rels/.rels": links({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": links({kind: f"{kind}.xml" for kind in parts}),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
    } | {f"word/{k}.xml": f"<w:{k} {NAMESPACES}>{xml}</w:{k}>" for k, xml in parts.items()}


def docx(body, **parts):
    return zipped(docx_members(body, **parts))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    inner = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner}</w:p>"


def pdf(*pages, **options):
    """Each page is a list of (x, y from the top, text), or of functions that draw."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=options.pop("pagesize", (612, 792)), invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 11)
        for item in page:
            canvas.saveState()
            if callable(item):
                item(canvas)
            else:
                canvas.drawString(item[0], 792 - item[1], item[2])
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def column(texts, x=72, y=100, pitch=13):
    return [(x, y + pitch * index, text) for index, text in enumerate(texts) if text]


def scanned(page, turn=0):
    """A page that holds only a picture of `page`."""
    with pdfium.PdfDocument(pdf(page)) as document:
        image = document[0].render(scale=2.5, grayscale=True).to_pil().rotate(turn)
    return [lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, 612, 792)]
