"""Real Chromium for tests. Import both fixtures: `from tests.support.browser import browser, open_page`."""

import shutil
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-gpu"])


# Not for a whole session: while Playwright runs, its event loop keeps other tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH, so nothing is tested in a browser")
    pytest.importorskip("playwright")
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """`open_page(url, **context_options)` gives a Playwright page.

    The test fails if the page logs an error that is still in `page.problems` when the test ends, or asks for anything
    but itself and, on 127.0.0.1, its own server's files.
    """
    pages = []

    def open_one(url, **options):
        context = stack.enter_context(browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options))
        page = context.new_page()
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
        page.on(
            "request", lambda request: _is_own(request.url, url) or page.problems.append(f"asked for {request.url}")
        )
        pages.append(page)
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_one
    assert [problem for page in pages for problem in page.problems] == []


def _is_own(requested, opened):
    requested, opened = urlsplit(requested), urlsplit(opened)
    if requested.scheme == "file":
        return requested.path == opened.path
    return requested.scheme in ("data", "blob", "about") or requested.hostname == opened.hostname == "127.0.0.1"
