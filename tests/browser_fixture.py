"""A real Chromium, for the tests of reports and of the console."""

import shutil

import pytest

# Without these, Chromium calls its maker's servers at every start.
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser(require):
    """A Playwright browser. It lasts one module, as its event loop would get in other tests' way."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE_FLAGS)
        yield browser
        browser.close()
