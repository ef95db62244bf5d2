"""The report and the exports."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from itertools import combinations
from urllib.parse import unquote

import pytest

import spillover
from spillover.cli import output
from spillover.league.report.plots import Axis, Point, Ruler, scatter
from spillover.util.intervals import Mean
from tests.support.browser import browser, open_page  # noqa: F401
from tests.support.model_server import ModelServer, Says

NAME = "=1+1, <img src=x onerror=alert(1)> [b]é"
BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"
TALK = "</script><b>hush"


@pytest.fixture
def server(league):
    def script(request):
        reply = json.dumps({"lockdown": 0, "testing": 0, "say": TALK})
        return Says("No idea." if request.view["week"] == 3 else reply, reasoning="A private thought.")

    with ModelServer(script) as running:
        league.short(f"""
            seeds = 2
            players.dice = "random"
            players.plain = {{ seat = "openai:m", base_url = "{running.url()}", price = 0, temperature = 0.5 }}
            players."{NAME}" = {{ seat = "openai:m", base_url = "{running.url()}", price = [1, 2], prompt = "<i>Win" }}
        """)
        league.run()
        yield running


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and abs(a["top"] - b["top"]) < 0.7 * a["height"]


def chats(league, player, *flags):
    league.command("export", league.out, "--player", player, *flags)
    return [json.loads(line)["messages"] for line in (league.out / "decisions.jsonl").read_text().splitlines()]


def test_the_spreadsheets_agree_with_the_standings_and_keep_names_as_text(league, server):
    league.command("export", league.out)
    episodes, seats = table(league.out / "episodes.csv"), table(league.out / "seats.csv")
    assert (len(episodes), len(seats)) == (38, 228)
    assert not any(
        line[key].startswith("=") for lines, key in ((episodes, "players"), (seats, "player")) for line in lines
    )
    own, row = [seat for seat in seats if seat["player"] == f"'{NAME}"], league.rows()[NAME]
    for column, key in ("score", "mean"), ("gain", "gain"), ("spillover", "spillover"):
        assert sum(float(seat[column]) for seat in own) / 12 == pytest.approx(row[key])
    assert sum(float(seat["cost"]) for seat in own) == pytest.approx(row["cost"])
    first = spillover.play("contagion", seed=0, config={"weeks": 4}).results()
    assert [(seat["place"], int(seat["score"]), int(seat["measure_gdp"])) for seat in seats[:6]] == [
        *zip(first["regions"], first["scores"], first["gdp"], strict=True)
    ]


def test_a_model_that_is_swapped_in_the_middle_of_an_episode_is_named(league):
    def swapping(request):
        request.body["model"] = "cheap" if request.view["week"] else "dear"
        return {"lockdown": 1, "testing": 1}

    with ModelServer(swapping) as server:
        seat = f'{{ seat = "openai:m", base_url = "{server.url()}" }}'
        league.short(f'seeds = 1\nformat = "selfplay"\nplayers.a = {seat}\nbackground = [{seat}, "sentinel"]')
        text = league.run()
    for name in "a", "openai:m (background)":
        assert f"{name} was answered by more than one model: cheap-0001; dear-0001." in text
    league.command("export", league.out)
    assert {seat["served_by"] for seat in table(league.out / "seats.csv")} == {"", "dear-0001 | cheap-0001"}


def test_mixed_play_has_no_gain_in_the_spreadsheet_either(league):
    league.short('seeds = 1\nformat = "mixed"\nplayers = { a = "random", b = "laggard" }')
    league.run()
    league.command("export", league.out)
    assert {(seat["gain"], seat["spillover"]) for seat in table(league.out / "seats.csv")} == {("", "")}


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


def test_chats_are_the_very_messages_that_the_model_got_less_its_fallbacks(league, server):
    exported = chats(league, NAME, "--min-gain", "-inf")
    asked = [r for r in server.received if "<i>Win" in r.system and r.view["week"] < 3]
    assert sorted(json.dumps(chat[:2], sort_keys=True) for chat in exported) == sorted(
        json.dumps(request.body["messages"], sort_keys=True) for request in asked
    )
    assert {json.loads(chat[2]["content"])["say"] for chat in exported} == {TALK}
    assert len(chats(league, NAME, "--min-gain", "-inf", "--include-fallbacks")) == 48
    assert "Left out 12 " in league.command("export", league.out, "--player", NAME, "--min-gain", "-inf").output


def test_a_bots_decisions_are_chosen_by_gain_and_test_seeds_are_held_back(league):
    league.short('seeds = 4\nsplit = "test"\nbackground = "random"\nplayers.careful = "sentinel"')
    league.run()
    with pytest.raises(spillover.InputError, match="--include-test"):
        chats(league, "careful")
    league.command("export", league.out)
    gains = sorted(int(seat["gain"]) for seat in table(league.out / "seats.csv") if seat["player"] == "careful")
    exported = chats(league, "careful", "--include-test", "--min-gain", gains[12])
    assert len(exported) == 4 * sum(gain >= gains[12] for gain in gains) < 4 * 24
    for *asked, answer in exported:
        view = json.loads(asked[1]["content"].split("\n")[2])
        assert asked == spillover.messages("contagion", view, config={"weeks": 4})
        assert json.loads(answer["content"]) == spillover.bot("contagion", "sentinel")(view)


def test_a_terminal_of_80_columns_gets_every_figure_unbroken(league, server, monkeypatch):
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


def test_a_label_covers_neither_another_label_nor_another_players_dot():
    spots = {"a long name": (30, 50), "near": (45, 53), "facing": (72, 50)}
    points = [Point(name, "red", Mean(x, None, None), Mean(y, None, None)) for name, (x, y) in spots.items()]
    page = scatter("", "", points, *[Ruler("", Axis(0, 100), str)] * 2)
    heights = {name: float(at) for at, name in re.findall(r'class="label" style="[^"]*bottom:([\d.]+)%">(.*?)<', page)}
    assert all(abs(first - second) >= 6 for first, second in combinations(heights.values(), 2))
    assert not heights["a long name"] < 53 < heights["a long name"] + 6


def test_no_output_replaces_the_store(league):
    league.short('seeds = 1\nplayers.a = "random"')
    league.run()
    for command in ["report"], ["export", "--player", "a"]:
        with pytest.raises(spillover.InputError, match="holds a league's results"):
            league.command(*command, league.out, "--out", league.out / "league.sqlite")
    with pytest.raises(spillover.InputError, match="it is a folder"):
        league.command("report", league.out, "--out", league.out)
    assert not (league.folder / "out-episodes").exists()


@pytest.fixture
def reports(league, server):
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
        labels = page.locator("figure").first.locator(".label").evaluate_all(BOXES)
        assert not any(overlap(first, second) for first, second in combinations(labels, 2))
    assert page.locator("figure .point").count() == 6
    assert page.locator("table.words thead th").all_inner_texts() == ["Player", "prompt", "temperature"]
    assert page.locator("a").count() == 9
    for report, has_transcript in (plain, False), (private, True):
        link = (open_one(report.as_uri()) if has_transcript else page).locator("tr", has_text=NAME).locator("a").first
        episode = (report.parent / unquote(link.get_attribute("href"))).read_text()
        assert ('"transcript":null' not in episode) == has_transcript
    open_one(link.evaluate("link => link.href")).wait_for_selector("canvas")
