"""One browser serves all of these tests."""

import pytest

from spillover.server import remote_seat
from tests.server.tables import eventually
from tests.support.browser import browser_or_skip, open_page  # noqa: F401


@pytest.fixture(scope="package")
def browser():
    with browser_or_skip() as running:
        yield running


@pytest.fixture
def held(monkeypatch):
    """`held(fits)` waits until the reply of the last draft to reach a server fits."""
    drafts, make = [], remote_seat.Draft
    monkeypatch.setattr(remote_seat, "Draft", lambda *parts: drafts.append(make(*parts)) or drafts[-1])
    return lambda fits: eventually(lambda: drafts[-1].reply and fits(drafts[-1].reply))
