"""The desk in headless Chromium, with the real reader and detectors."""

import textwrap

import openpyxl
from playwright.sync_api import expect

from tests.app.web.desk import A, serving
from tests.support.samples import CONSENT, RESEARCH, SUPPLIER

ENDS = """words => {
    const text = document.getElementById("text"), start = text.textContent.indexOf(words);
    const box = at => {
        const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), range = new Range();
        while (at >= nodes.nextNode().length) at -= nodes.currentNode.length;
        range.setStart(nodes.currentNode, at);
        range.setEnd(nodes.currentNode, at + 1);
        return range.getBoundingClientRect();
    };
    const [first, last] = [box(start), box(start + words.length - 1)];
    return [[first.left + 1, first.y + 9], [last.right - 1, last.y + 9]];
}"""


def pdf(text, glyphs):
    """One page, whose font maps a stand-in byte to each of `glyphs`, so no emoji font is needed."""
    codes = dict(zip(glyphs, "~^|", strict=False))
    pairs = "".join(f"<{ord(c):02x}> <{g.encode('utf-16-be').hex()}>\n" for g, c in codes.items())
    cmap = (
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange"
        f" {len(codes)} beginbfchar\n{pairs}endbfchar endcmap"
    )
    rows = [row for line in text.splitlines() for row in textwrap.wrap(line, 95) or [""]]
    shown = (row.translate(str.maketrans(codes)).encode("cp1252").hex() for row in rows)
    content = "BT /F 10 Tf 13 TL 60 740 Td " + " ".join(f"<{row}> Tj T*" for row in shown) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 5 0 R"
        "/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding/ToUnicode 6 0 R>>",
        *(f"<</Length {len(data)}>>stream\n{data}\nendstream" for data in (content, cmap)),
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def drag_over(page, words):
    start, end = page.evaluate(ENDS, words)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_upload_review_correct_see_it_move_undo_and_export(project, page, tmp_path):
    header = "Geschäftsgeheimnis 🔒🔒 秘 – für Société 🤝 only.\n\n"
    (tmp_path / "supplier.pdf").write_bytes(pdf(header + SUPPLIER.read_text("utf-8"), "🔒🤝秘"))
    (tmp_path / "empty.txt").touch()

    def cell(name):
        return page.get_by_role("row", name=name).locator("td a").nth(5)

    def refresh():
        page.get_by_role("button", name="Refresh now").click()
        expect(page.locator("#progress")).to_contain_text("Reviewed")

    with serving(project) as address:
        page.goto(address)
        files = [tmp_path / "supplier.pdf", tmp_path / "empty.txt", RESEARCH]
        page.locator("[name=file]").set_input_files(files)
        expect(page.locator("#progress")).to_contain_text("empty.txt is empty")
        expect(cell("research-nda.md")).to_have_text("No")
        text = project.read("supplier.pdf").text
        assert "🔒🔒 秘" in text[: text.index(CONSENT)]

        page.get_by_role("link", name="supplier.pdf").click()
        page.get_by_text("No licence granted").click()
        expect(page.locator("mark.lit", has_text="No licence under")).to_be_in_viewport()
        expect(page.locator("#q12 cite").first).to_have_text("clause 7, page 1")

        page.goto(page.url.replace("q=12", "q=6"))
        page.keyboard.press("c")
        form = page.locator("#q6")
        form.get_by_label("Yes", exact=True).check()
        drag_over(page, CONSENT[1:])  # A drag that starts inside a word takes all of the word.
        expect(form.locator("[name=quote]")).to_have_value(CONSENT)
        expect(form.locator("[name=start]")).to_have_value(str(text.index(CONSENT)))
        page.keyboard.press("a")  # It must not approve the answer that she is correcting.
        form.get_by_role("button", name="Preview").click()
        expect(page.locator(".moves")).to_contain_text("research-nda.md question 6: No → Yes")
        assert project.cases() == []
        page.get_by_role("button", name="Adopt the change").click()
        refresh()
        expect(cell("research-nda.md")).to_have_text("Yes")
        [case] = project.cases()
        assert [(q.text, q.start) for q in case.quotes] == [(CONSENT, text.index(CONSENT))]

        page.get_by_role("link", name="Learned").click()
        page.get_by_text("Undo…").click()
        page.get_by_role("button", name="Undo change").click()
        refresh()
        expect(cell("research-nda.md")).to_have_text("No")

        page.get_by_text("Export", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Excel workbook").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    grid = list(openpyxl.load_workbook(tmp_path / "reviews.xlsx")["Grid"].values)[1:]
    assert [(row[0], row[6].split()[0]) for row in grid] == [
        ("research-nda.md", "No"),
        ("supplier.pdf", "No"),
    ]


def test_a_review_by_keyboard_alone(scripted, page):
    def press(*keys):
        with page.expect_navigation(url=f"**/{A.id}?q=2"), page.expect_event("load"):
            for key in keys:
                page.keyboard.press(key)

    with serving(scripted) as address:
        page.goto(address)
        page.get_by_role("link", name="b.txt").focus()
        press("ArrowDown", "ArrowRight", "ArrowRight", "Enter")
        page.keyboard.press("k")
        expect(page.locator("mark.lit")).to_contain_text("shall not disclose")
        press("j", "a")
        assert [(case.file, case.question) for case in scripted.cases()] == [("a.txt", 2)]

        page.keyboard.press("t")
        expect(page.locator("[name=message]")).to_be_focused()
        page.keyboard.type("jar")
        expect(page.locator("[name=message]")).to_have_value("jar")
        page.keyboard.press("Shift+Tab")
        assert len(scripted.cases()) == 1
        with page.expect_event("load"):
            page.keyboard.press("r")
        expect(page.get_by_role("link", name="Keep it")).to_be_focused()
        press("Shift+Tab", "Enter")
        assert scripted.cases() == []
