"""Real Chromium for tests. Import both fixtures: `from tests.support.browser import browser, open_page`."""

import shutil
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# A window's own toolbar and a spare renderer cost as much CPU as the page does. This list replaces Playwright's, so
# it repeats those of its features that would reach for the network or upset its driving.
UNWANTED = (
    "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup,"
    "WebUIReloadButton,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,"
    "HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
WINDOW = {"width": 1280, "height": 800}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        options = [*QUIET, "--disable-gpu", f"--disable-features={UNWANTED}"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=options)


def browser_or_skip():
    if not CHROMIUM:
        pytest.skip("no chromium on PATH, so nothing is tested in a browser")
    pytest.importorskip("playwright")
    return chromium()


def watched_page(context):
    """Its `problems` gather its errors, and what it asks for beyond the address in `opened` and that one's server."""
    page = context.new_page()
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
    page.on("request", lambda asked: _is_own(asked.url, page.opened) or page.problems.append(f"asked for {asked.url}"))
    return page


# Not for a whole session: while Playwright runs, its event loop keeps other tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    with browser_or_skip() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """`open_page(url, **context_options)` gives a Playwright page. With `clock=True`, `page.clock` drives its timers.

    The test fails if the page logs an error that is still in `page.problems` when the test ends, or asks for anything
    but itself and, on 127.0.0.1, its own server's files.
    """
    pages = []

    def open_one(url, clock=False, **options):
        page = watched_page(stack.enter_context(browser.new_context(**{"viewport": WINDOW} | options)))
        page.opened = url
        pages.append(page)
        if clock:
            page.clock.install()
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_one
    assert [problem for page in pages for problem in page.problems] == []


def overlap(a, b):
    """Of two boxes, such as `getBoundingClientRect` gives."""
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def _is_own(requested, opened):
    requested, opened = urlsplit(requested), urlsplit(opened)
    if requested.scheme == "file":
        return requested.path == opened.path
    return requested.scheme in ("data", "blob", "about") or requested.hostname == opened.hostname == "127.0.0.1"
