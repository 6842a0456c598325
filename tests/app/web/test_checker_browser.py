"""The checker in headless Chromium."""

from playwright.sync_api import expect

from tests.app.web.desk import serving


def test_the_verdict_goes_when_any_text_is_edited(project, page):
    with serving(project) as address:
        page.goto(f"{address.rstrip('/')}/check")
        for field in ("response", "source", "question"):
            page.get_by_role("button", name="Evaluate").click()
            expect(page.locator("#verdict")).to_be_visible()
            expect(page.locator("#unevaluated")).to_be_hidden()
            page.wait_for_load_state()
            page.locator(f"[name={field}]").press("x")
            expect(page.locator("#verdict, #sentences, .gauge")).to_have_count(0)
            expect(page.locator("#unevaluated")).to_have_text(
                "The text has changed. Evaluate it again."
            )
