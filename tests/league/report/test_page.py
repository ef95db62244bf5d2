"""The report's page, and the same tables in a terminal."""

import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest

from spillover.cli import output
from tests.league.odd_names import NAME
from tests.support.browser import browser, open_page  # noqa: F401
from tests.support.model_server import ModelServer


def test_the_report_quotes_nothing_that_a_model_was_told_unless_asked(league):
    with ModelServer(lambda request: {"lockdown": 1, "testing": 1}) as server:
        model = f'seat = "openai:m", base_url = "{server.url()}", price = 0'
        league.short(f"""
            seeds = 1
            format = "selfplay"
            players.a = {{ {model}, prompt = "Quince" }}
            players.b = {{ {model}, prompt = "Medlar", briefing = "Sloe", extra.system = "Damson" }}
        """)
        league.run()
    for flags, quoted in ([], 0), (["--transcripts"], 4):
        league.command("report", league.out, *flags)
        page = (league.out / "report.html").read_text()
        assert sum(word in page for word in ("Quince", "Medlar", "Sloe", "Damson")) == quoted
        assert ("text 2" in page) == (not quoted)


def test_a_terminal_of_80_columns_gets_every_figure_unbroken(league, odd_league, monkeypatch):
    whole = league.text()
    for name, value in ("_force_terminal", True), ("_width", 80):
        monkeypatch.setattr(output.out, name, value)
    narrow = league.text()
    assert max(map(len, whole.splitlines())) > 80 >= max(map(len, narrow.splitlines()))
    figures = re.compile(r"[\d,]+ to [−+]?[\d,]+|not enough data|Corrected|Tokens out|Spillover")
    assert sorted(figures.findall(narrow)) == sorted(figures.findall(whole))
    assert len(figures.findall(whole)) >= 9


def test_a_report_outlives_the_bots_that_played_it(league):
    league.short('seeds = 2\nplayers = { same = "random", changed = "laggard" }')
    league.run()
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database, database:
        database.execute("""UPDATE league SET terms = replace(terms, '"laggard"', '"sentinel"')""")
    league.command("report", league.out)
    page = (league.out / "report.html").read_text()
    assert (page.count("<a "), page.count("this release cannot replay it")) == (3, 3)


@pytest.fixture
def reports(league, odd_league):
    """Made before the browser starts, because its event loop would keep a league from running."""
    league.command("report", league.out, "--transcripts", "--out", league.folder / "with thoughts.html")
    league.command("report", league.out)
    return league.out / "report.html", league.folder / "with thoughts.html"


def test_the_report_shows_names_as_text_fits_a_phone_and_links_to_episodes(reports, request):
    plain, private = reports
    open_one = request.getfixturevalue("open_page")
    page = open_one(plain.as_uri(), viewport={"width": 360, "height": 700})
    assert NAME in page.locator(".standings td:nth-child(2) span").all_inner_texts()
    assert page.locator("main img, main b, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    seeds = page.locator(".links small", has_text="seed")
    seeds.evaluate_all("all => all.forEach(seed => seed.textContent = 'seed 945543592131665')")  # as secret ones are
    for width in 1280, 360:
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("[...document.querySelectorAll('.scroll')].every(e => e.scrollWidth <= e.clientWidth)")
        assert page.locator(".links a").evaluate_all("links => links.every(link => link.getClientRects().length == 1)")
    assert page.locator("figure .point").count() == 6
    assert page.locator("table.words thead th").all_inner_texts() == ["Player", "prompt", "temperature"]
    assert page.locator("a").count() == 9
    for report, has_transcript in (plain, False), (private, True):
        link = (open_one(report.as_uri()) if has_transcript else page).locator("tr", has_text=NAME).locator("a").first
        episode = (report.parent / unquote(link.get_attribute("href"))).read_text()
        assert ('"transcript":null' not in episode) == has_transcript
    open_one(link.evaluate("link => link.href")).wait_for_selector("canvas")
