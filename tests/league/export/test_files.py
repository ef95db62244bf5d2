"""The spreadsheets and the chats."""

import csv
import json

import pytest

import spillover
from tests.league.odd_names import NAME, TALK
from tests.support.model_server import ModelServer


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def chats(league, player, *flags):
    league.command("export", league.out, "--player", player, *flags)
    return [json.loads(line)["messages"] for line in (league.out / "decisions.jsonl").read_text().splitlines()]


def test_the_spreadsheets_agree_with_the_standings_and_keep_names_as_text(league, odd_league):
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


def test_chats_are_the_very_messages_that_the_model_got_less_its_fallbacks(league, odd_league):
    exported = chats(league, NAME, "--min-gain", "-inf")
    asked = [r for r in odd_league.received if "<i>Win" in r.system and r.view["week"] < 3]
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


def test_no_output_replaces_the_store(league):
    league.short('seeds = 1\nplayers.a = "random"')
    league.run()
    for command in ["report"], ["export", "--player", "a"]:
        with pytest.raises(spillover.InputError, match="holds a league's results"):
            league.command(*command, league.out, "--out", league.out / "league.sqlite")
    with pytest.raises(spillover.InputError, match="it is a folder"):
        league.command("report", league.out, "--out", league.out)
    assert not (league.folder / "out-episodes").exists()
