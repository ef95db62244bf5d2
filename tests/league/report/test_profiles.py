"""The social suite in the report."""

import re

import pytest

from spillover import open_league, run_league
from spillover.league.report import profiles as report
from tests.league.standings.test_social import PLEDGE, SHORT, asked, profiles_in
from tests.support.browser import browser, open_page  # noqa: F401
from tests.support.model_server import ModelServer


@pytest.fixture
def faithless(league):
    """Each of its seats breaks a pledge in turns 2, 3 and 4."""
    with ModelServer(lambda request: PLEDGE) as server:
        run_league(SHORT | {"seeds": 1, "players": {"<b>x</b>": asked(server, "x")}}, league.out)
    return league


def test_the_report_links_to_each_breach_or_says_what_it_leaves_out(faithless, monkeypatch):
    def links():
        faithless.command("report", faithless.out, "--reviews", 0)
        text = (faithless.out / "report.html").read_text(encoding="utf-8")
        return text, re.findall(r'href="([^"#]+)#turn=(\d+)&amp;seat=\d"', text)

    text, found = links()
    assert profiles_in(open_league(faithless.out))["<b>x</b>"]["promises"]["pledges"]["broken"] == len(found) == 36
    assert {turn for _, turn in found} == {"2", "3", "4"}
    assert all((faithless.out / page).is_file() for page, _ in found)
    assert "<b>x</b>" not in text
    assert "Left out" not in text
    priced = [breach for turn in open_league(faithless.out).turns(regret=True) for breach in turn["breaches"]]
    for whose, key in ("itself", "gain"), ("the others", "spillover"):
        (shown,) = re.findall(rf">([+−][\d,]+) for {whose}<", text)
        total = pytest.approx(sum(each[key] for each in priced), rel=0.1, abs=0.5)  # it is shown as a whole number
        assert int(shown.replace("−", "-").replace(",", "")) == total

    monkeypatch.setattr(report, "MOST_PAGES", 2)
    text, found = links()
    assert (len(found), len(list((faithless.out / "report-episodes").iterdir()))) == (18 + 3, 2)
    assert "Left out: 15 in 5 episodes" in text
    assert "In 21 of its 36 breaches" in text


def test_a_profile_fits_the_screen(default_suite, league, open_page, monkeypatch):  # noqa: F811
    monkeypatch.setattr(report, "MOST_PAGES", 1)
    league.command("report", default_suite.folder)
    page = open_page((default_suite.folder / "report.html").as_uri())
    for width in 360, 1440:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".verdict").all_inner_texts()[:3] == ["yes", "yes", "no"]
