import os

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.driver import DESKTOP, Visitor, launch
from tests.server import Server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error as fault:
            advice = "NO BROWSER: install Chromium, or run `playwright install chromium` in .venv"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                f"{advice} ({fault.message.splitlines()[0]})"
            )
        yield chromium


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('server')}/parlour.db") as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new person. No page may throw, or contact any other host."""
    visitors = []

    def open_as_stranger(address, device=DESKTOP, at=server, **context):
        visitors.append(Visitor(browser, at.url, device, **context))
        return visitors[-1].go(address)

    yield open_as_stranger
    for visitor in visitors:
        visitor.context.close()
    for visitor in visitors:
        assert visitor.errors == []
        assert visitor.hosts <= {"127.0.0.1", None}
