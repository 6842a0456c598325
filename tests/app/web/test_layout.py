"""Every page fits a laptop and a phone, with long names and long values. In Chromium."""

import pytest

from corrigenda import Correction
from corrigenda.memory.batches import BatchFile
from tests.app.web.conftest import PATIENCE
from tests.app.web.desk import serving
from tests.support.quick import edit_question, quick_project
from tests.support.scripted import KeywordReader, nda, says_yes

LONG = "Mutual_Confidentiality_Agreement_Harbour_Foods_and_Quay_Tools_execution_copy_v12_FINAL"
PERSON = "Senior associate for commercial contracts and intellectual property, second floor"
CONDITION = f"under https://contracts.example/{LONG}/schedule-4 without consent"
ONE, TWIN = nda(f"{LONG}.txt", CONDITION), nda(f"{LONG} (2).txt", CONDITION)
TAUGHT, OTHER = (
    nda(f"{LONG} (3).txt", "without consent"),
    nda(f"{LONG}.txt", "at all without consent"),
)
TYPED = says_yes("at all without consent", because=LONG)

PAGES = {
    "grid": "/",
    "search": "/?text=consent",
    "batches": "/batches",
    "batch": "/batches/1",
    "name": f"/contracts/{ONE.id}/name",
    "playbook": "/playbook",
    "choose": "/playbook/choose",
    "replace": "/playbook/replace?start=commercial",
    "people": "/people",
    "queue": "/queue",
    "contract": f"/contracts/{ONE.id}?q=1",
    "retract": f"/contracts/{TAUGHT.id}/retract?question=1",
    "redline": f"/contracts/{OTHER.id}/redline",
    "changes": f"/contracts/{OTHER.id}/changes?revises={ONE.id}",
    "forget": f"/contracts/{ONE.id}/forget",
    "decisions": "/decisions",
    "learned": "/learned",
    "checker": "/check",
    "api": "/api",
    "error": f"/contracts/{LONG}",
}
FAULTS = """([leastType, leastTarget]) => {
    const faults = [], width = document.documentElement.clientWidth;
    const name = each => `${each.tagName}.${each.getAttribute("class")} ${each.textContent.trim().slice(0, 30)}`;
    if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
    for (const each of document.body.querySelectorAll("*")) {
        const box = each.getBoundingClientRect(), style = getComputedStyle(each);
        if (!each.checkVisibility() || !box.width || each.closest(".unseen, .skip, .scroller")) continue;
        const cut = each.closest(".masthead summary b"), field = each.matches("input, select, textarea");
        if (!cut && (box.left < -1 || box.right > width + 1)) faults.push(`off screen: ${name(each)}`);
        if (!cut && !field && style.overflowX !== "visible" && each.scrollWidth > each.clientWidth + 1)
            faults.push(`clipped: ${name(each)}`);
        const speaks = field || [...each.childNodes].some(node => node.nodeType === 3 && node.data.trim());
        const size = parseFloat(style.fontSize) * (each.getScreenCTM?.().a ?? 1);
        if (speaks && size < leastType) faults.push(`${size} px type: ${name(each)}`);
        const target = each.matches("[type=radio], [type=checkbox]") ? each.closest("label") ?? each : each;
        const touched = field || each.matches("button, .button, summary, nav a");
        if (touched && target.getBoundingClientRect().height < leastTarget) faults.push(`small target: ${name(each)}`);
    }
    return faults;
}"""  # noqa: E501
UNFOLD = "() => document.querySelectorAll('details:not([name], .menu)').forEach(d => d.open = true)"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A desk with something on every page."""
    with quick_project(tmp_path_factory.mktemp("layout") / "firm", KeywordReader(0.4)) as project:
        edit_question(project, "sharing", title=f"Sharing under {LONG}")
        edit_question(project, "copies", prefer="no", replacement=f"No copy of {LONG} is made.")
        for contract in (ONE, TWIN, TAUGHT, OTHER):
            project.review(contract)
        project.correct(TAUGHT, says_yes("without consent", "parties without mean yes"), by=PERSON)
        project.approve(TWIN, [1], by=PERSON)
        project.correct(ONE, says_yes(CONDITION, because=LONG), by=PERSON)
        project.correct(OTHER, Correction(question=1, answer="not mentioned"), pending=True)
        assert project.conflicts()
        refused = BatchFile(file=f"{LONG}/{LONG}.pdf", fate="refused", error=f"{LONG} is empty.")
        project.batches.add(project.batches.begin("upload", by=PERSON[:80]), [refused])
        with serving(project) as address:
            yield address.rstrip("/")


@pytest.mark.parametrize(("width", "least_target"), [(1280, 0), (390, 40)])
def test_nothing_is_off_screen_clipped_or_too_small(browser, address, width, least_target):
    faults = {}
    screen = {"viewport": {"width": width, "height": 800}, "has_touch": width < 800}
    with browser.new_context(base_url=address, **screen) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()

        def inspect(name):
            page.wait_for_load_state()
            page.evaluate(UNFOLD)
            found = page.evaluate(FAULTS, [12, least_target])
            for menu in page.locator(".menu").all():
                menu.evaluate("menu => menu.open = true")
                found += page.evaluate(FAULTS, [12, least_target])
                menu.evaluate("menu => menu.open = false")
            if found:
                faults[name] = sorted(set(found))

        def press(name, within="main"):
            with page.expect_navigation():
                page.locator(within).get_by_role("button", name=name).click()

        page.goto("/queue")
        page.locator(".masthead summary").click()
        page.get_by_label("Your name").fill(PERSON)
        press("Save name", ".masthead")
        for name, path in PAGES.items():
            assert page.goto(path).ok == (name != "error"), path
            inspect(name)

        page.goto("/check")
        press("Evaluate")
        inspect("result")
        page.goto(f"/contracts/{OTHER.id}")
        page.keyboard.press("t")
        page.get_by_label("One correction a line").fill(TYPED)
        press("Preview", "#sentence")
        inspect("preview")
        press("Cancel")
        inspect("restored")
    assert faults == {}
