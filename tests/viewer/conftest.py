"""One browser and one tab serve all of these tests, since a new tab costs half as much again as a new page."""

import pytest

from tests.support.browser import WINDOW, browser_or_skip, open_page, watched_page  # noqa: F401
from tests.viewer.pages import loaded, page_file


@pytest.fixture(scope="package")
def browser():
    with browser_or_skip() as running:
        yield running


@pytest.fixture(scope="package")
def tab(browser):
    return watched_page(browser.new_context(viewport=WINDOW))


@pytest.fixture
def visit(tab):
    """Like `open_page`, in the shared tab. As for a reader, a new fragment alone does not load the page again."""

    def go(url, viewport=WINDOW, reduced_motion="no-preference"):
        tab.set_viewport_size(viewport)
        tab.emulate_media(reduced_motion=reduced_motion)
        tab.mouse.move(0, 0)
        tab.opened = url
        tab.goto(url)
        return tab

    yield go
    problems, tab.problems = tab.problems, []
    assert problems == []


@pytest.fixture
def watch(visit, tmp_path):
    """`watch(episode or bytes)` opens its page from disk, paused at `tick` unless that is None."""

    def open_replay(source, *, tick=0, transcript=None, **options):
        path = page_file(source, tmp_path, transcript)
        return loaded(visit(path.as_uri() + ("" if tick is None else f"#t={tick}"), **options))

    return open_replay
