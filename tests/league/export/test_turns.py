"""A league's turns and episodes, as rows and as files."""

import csv
import json
import re
import shutil
import tracemalloc
from itertools import groupby

import pytest
from typer.testing import CliRunner

import spillover
from spillover import InputError, SpilloverError, open_league, run_league
from spillover.cli import build_app
from spillover.league.export import episodes
from spillover.league.store import database as store
from tests.support.model_server import ModelServer, Says
from tests.support.paths import SAMPLES

SHORT = {"game": "contagion", "seeds": 1, "references": False, "config": {"weeks": 4}}
SAID = 'é "so"\u2028=1'


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="ascii").splitlines()]


def check_exported_episodes(league, *filters):
    league.command("export", league.out, "--episodes", *filters)
    folder = league.out / "episodes"
    for row in (rows := lines_of(folder / "index.jsonl")):
        assert spillover.load(folder / row["replay"]).scores == row["scores"]
        if row["transcript"]:
            view = ["view", folder / row["replay"], "--transcript", folder / row["transcript"]]
            shown = CliRunner().invoke(build_app(), [*map(str, view), "--out", str(league.folder / "page.html")])
            assert shown.exit_code == 0, shown.exception
    return rows


@pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
def test_the_replies_of_an_episodes_rows_play_it_again(league, game):
    plan = {"game": game, "seeds": [5], "format": "selfplay", "references": False, "players": {"dice": "random"}}
    results = run_league(plan, league.out)
    episode = spillover.Episode(game, seed=5)
    for _, rows in groupby(json.loads(json.dumps(list(results.turns()))), lambda row: row["turn"]):
        episode.step([row["reply"] for row in rows])
    assert episode.done
    assert [episode.scores] == [row["scores"] for row in results.episodes(player="dice")]


def test_a_row_has_the_move_that_was_played_however_the_model_came_by_it(league):
    def script(request):
        reply = json.dumps({"lockdown": 2, "testing": 1, "borders": {"Atlantis": 1}, "say": SAID, "notes": "mine"})
        is_valid = {1: request.is_retry, 2: False}.get(request.view["week"] % 4, True)
        return Says(f"So: {reply}" if is_valid else "No.", reasoning=f"retry: {request.is_retry}")

    with ModelServer(script) as server:
        results = run_league(SHORT | {"players": {"../m": server.model(), "..:m": "laggard"}}, league.out)
    rows = list(results.turns(player="../m"))
    assert len(rows) == 24
    by_source = {row["source"]: row for row in rows}
    for source in "player", "retry":
        row = by_source[source]
        assert row["reply"] == {"lockdown": 2, "testing": 1, "borders": {}, "aid": []}
        assert (row["notes"], row["corrected"], row["reasoning"]) == ("mine", True, f"retry: {source == 'retry'}")
        assert row["say"] == SAID

    files = {row["episode"]: row for row in check_exported_episodes(league)}
    row = by_source["fallback"]
    before = spillover.load(league.out / "episodes" / files[row["episode"]]["replay"]).at(row["turn"] - 1)
    assert row["reply"] | {"say": "", "notes": ""} == spillover.bot("contagion", "sentinel")(before.view(row["seat"]))
    assert (row["cause"], row["output"]) == ("parse_error", "No.")
    names = [path.name for path in (league.out / "episodes").iterdir()]
    assert len(names) == 13 + 6 + 1
    assert all(re.fullmatch(r"\w[\w.-]+", name) for name in names)

    league.command("export", league.out, "--turns", "--player", "../m")
    assert lines_of(league.out / "turns.jsonl") == rows


def test_rows_are_the_players_own_unless_the_background_is_named_and_all_join_on_episode(league, monkeypatch):
    monkeypatch.setattr(episodes, "SEEDS_AT_ONCE", 2)
    games = {name: {"game": "contagion", "config": {"weeks": 4}, "format": "selfplay"} for name in ("one", "two")}
    games["two"] |= {"format": "solo", "repeats": 2}
    players = {"a": "laggard", "b": {"seat": "random", "skip": ["two"]}}
    results = run_league({"games": games, "seeds": 3, "references": False, "players": players}, league.out)
    league.command("export", league.out)
    with (league.out / "seats.csv").open(encoding="utf-8-sig") as file:
        seats = [line for line in csv.DictReader(file) if line["background"] == "0"]
    keys = "episode", "game", "seed", "repeat", "seat", "place", "player"
    opening = [[str(row[key]) for key in keys] for row in results.turns() if row["turn"] == 1]
    assert opening == [[line[key] for key in keys] for line in seats]
    assert len(opening) == 3 * (12 + 12)
    assert len(list(results.turns(player="sentinel (background)", game="one"))) == 3 * 6 * 4
    chosen = check_exported_episodes(league, "--player", "b", "--game", "one")
    assert [row["episode"] for row in chosen] == [row["episode"] for row in results.episodes(player="b")] == [7, 8, 9]
    for filters, cause in ({"player": "c"}, "Unknown player"), ({"game": "on"}, "Did you mean 'one'"):
        with pytest.raises(InputError, match=cause):
            results.turns(**filters)
    with pytest.raises(InputError, match="'b' skips 'two'"):
        results.episodes(player="b", game="two")
    league.write("earlier chats", "out/decisions.jsonl")
    with pytest.raises(InputError, match="'b' skips 'two'"):
        league.command("export", league.out, "--player", "b", "--game", "two")
    assert (league.out / "decisions.jsonl").read_text() == "earlier chats"


def test_a_released_store_gives_turns_and_episodes(league):
    league.out.mkdir()
    shutil.copy(SAMPLES / "league-format-1.sqlite", league.out / "league.sqlite")
    rows = list(open_league(league.out).turns(player="model"))
    assert len(rows) == 48
    assert all(row["reply"]["lockdown"] == spillover.read_reply(row["output"])["lockdown"] for row in rows)
    assert sum(bool(row["transcript"]) for row in check_exported_episodes(league)) >= 12


def test_a_bot_that_now_plays_otherwise_gives_no_rows(league):
    results = run_league(SHORT | {"players": {"a": "laggard"}}, league.out)
    with store.writing(league.out) as stored:
        terms = stored.league()
        terms.contests[0].players["a"].seat = "random"
        stored.adopt(terms, {})
    with pytest.raises(SpilloverError, match="otherwise than the league's did"):
        next(results.turns())


def test_exports_that_do_not_go_together_are_refused(league):
    run_league(SHORT | {"players": {"a": "laggard"}}, league.out)
    for flags, cause in [
        (["--turns", "--episodes"], "one at a time"),
        (["--turns", "--player", "a", "--min-gain", 5], "choose among chats"),
        (["--turns", "--out", league.out / "league.sqlite"], "would replace"),
    ]:
        with pytest.raises(InputError, match=cause):
            league.command("export", league.out, *flags)


def test_a_larger_league_adds_only_its_list_of_seeds_to_memory(league, monkeypatch):
    monkeypatch.setattr(episodes, "SEEDS_AT_ONCE", 100)

    def peak(seeds):
        results = run_league(SHORT | {"seeds": seeds, "format": "selfplay", "players": {"a": "laggard"}}, league.out)
        tracemalloc.start()
        try:
            assert sum(1 for _ in results.episodes()) == 2 * seeds
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    small = peak(200)
    assert peak(3200) - small < 3000 * 100  # bytes a seed; its stored numbers alone are several times that
