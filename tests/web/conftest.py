"""One browser for all the page's tests."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import program_path
from tests.servers import PATIENCE
from tests.web.steps import SHOP


# Not for the session: Playwright keeps an event loop running, and other tests start their own.
@pytest.fixture(scope="module")
def window(embedded):
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program_path("chromium"))
        context = browser.new_context(base_url=embedded.url)
        context.set_default_timeout(1000 * PATIENCE)
        yield context


@pytest.fixture
def page(window):
    """A fresh tab. A script error or a breach of the security policy fails the test."""
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    with window.new_page() as tab:
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("console", on_console)
        yield tab
    assert faults == []


@pytest.fixture(scope="module")
def shop(embedded):
    """The PageRank job of the example, a crawl of 25 pages."""
    return embedded.job(embedded.upload(SHOP, name="shop.csv"))
