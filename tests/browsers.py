"""A real browser for a module's tests: Chromium, or Firefox with PITHBENCH_BROWSER=firefox.

Firefox ESR 153 works with Playwright 1.58. Playwright 1.66 sends a command that it does not know.
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

IN_FIREFOX = os.environ.get("PITHBENCH_BROWSER") == "firefox"
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=30_000)


def launch(playwright):
    if IN_FIREFOX:
        # This channel drives an ordinary build of Firefox, through WebDriver BiDi.
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE_FLAGS)


@pytest.fixture(scope="module")
def window():
    with sync_playwright() as playwright:
        yield launch(playwright).new_context()


@pytest.fixture
def tab(window):
    tab = window.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert errors == []
