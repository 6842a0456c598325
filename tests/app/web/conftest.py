import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.web.desk import A, B, Visitor, serving

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()  # noqa: SIM905
PATIENCE = 180_000


@pytest.fixture
def scripted(scripted):
    """Here the project already holds two reviewed contracts."""
    for contract in (A, B):
        scripted.review(contract)
    return scripted


@pytest.fixture
def reader(scripted):
    return scripted.workspace.engine.own_reader


@pytest.fixture
def serve():
    """Serves a project, and returns its first visitor."""
    with ExitStack() as stack:

        def start(project, **options):
            return stack.enter_context(Visitor(stack.enter_context(serving(project, **options))))

        yield start


@pytest.fixture
def visitor(scripted, serve):
    return serve(scripted)


@pytest.fixture
def partner(visitor):
    """A second person at the same desk."""
    with Visitor(visitor.base_url) as other:
        other.open("/").press("Save name", name="partner")
        yield other


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and os.environ.get("CI") != "true":
        pytest.skip("needs Chromium on PATH")
    assert chromium, "CI must have Chromium on PATH"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 700}) as context:
        context.set_default_timeout(PATIENCE)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        yield page
        assert errors == []
