"""The page in headless Chromium at a phone's size. Set SCREENSHOTS to a folder to look at it."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.broker import PATIENCE_S

OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Polls come ten times as often. Deadlines stay as they are, unless a test sets `deadlineMs`.
HURRY = """
const wait = setTimeout;
window.setTimeout = (act, ms) => wait(act, ms <= 2000 ? ms / 10 : Math.min(ms, window.deadlineMs ?? ms));
"""

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium; script/setup --dev does."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a tab. Checks afterwards that none threw, fetched from elsewhere, or was too wide."""
    context = browser.new_context(
        viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True, locale="en-US"
    )
    faults, sites = [], []
    context.set_default_timeout(PATIENCE_S * 1000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "request", lambda made: made.url.removeprefix("blob:").startswith(sites[0]) or faults.append(made)
    )
    context.add_init_script(HURRY)

    def visit(listeners, script=""):
        sites.append(listeners.url)
        page = context.new_page()
        page.add_init_script(script)
        page.goto(listeners.url)
        return page

    yield visit
    widths = {page.evaluate("document.documentElement.scrollWidth") for page in context.pages}
    context.close()
    assert widths == {360}
    assert not faults


@pytest.fixture
def picture():
    """Saves the page in both languages."""

    def picture(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            for _ in range(2):
                language = page.locator("html").get_attribute("lang")
                page.screenshot(path=Path(folder) / f"{name}-{language}.png", full_page=True)
                page.locator("#language").dispatch_event("click")

    return picture
