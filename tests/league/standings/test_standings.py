import re
import shutil

import numpy as np
import pytest

import spillover
from spillover.util.intervals import mean_with_interval
from tests.support.paths import ROOT, SAMPLES

EXAMPLES = ROOT / "examples/leagues"


def solo(game, bot, background, seeds, **settings):
    """Seeds by the bot's seat by seats."""
    tables = [[*background[:seat], bot, *background[seat + 1 :]] for seat in range(len(background))]
    return np.stack([spillover.simulate(game, table, seeds=seeds, **settings) for table in tables], axis=1)


def test_score_gain_and_spillover_are_those_of_the_episodes_played_by_hand(league):
    league.write("""
        game = "contagion"
        seeds = 12
        background = ["sentinel", "random"]
        references = false
        players = { careless = "laggard", careful = "sentinel" }
    """)
    league.run()
    background = ["sentinel", "random"] * 3
    played = solo("contagion", "laggard", background, range(12))
    change = played - spillover.simulate("contagion", background, seeds=range(12))[:, None]
    gain = change.diagonal(axis1=1, axis2=2)
    rows = league.rows()
    row = rows["careless"]
    assert [(name, row["rank"], row["episodes"]) for name, row in rows.items()] == [
        ("careful", 1, 72),
        ("careless", 2, 72),
    ]
    for keys, values in {
        ("mean", "low", "high"): played.diagonal(axis1=1, axis2=2),
        ("gain", "gain_low", "gain_high"): gain,
        ("spillover", "spillover_low", "spillover_high"): change.sum(axis=2) - gain,
    }.items():
        assert [row[key] for key in keys] == pytest.approx(mean_with_interval(values.mean(axis=1)))
    compared = league.json("compare", league.out, "careful", "careless")
    assert compared["difference"] == pytest.approx(rows["careful"]["mean"] - row["mean"])
    assert "careful is better" in league.command("compare", league.out, "careless", "careful").output
    assert all(
        words in league.text() for words in ("only 20 scenarios", "persuasion by talk or gifts", "12 seeds can miss")
    )


@pytest.mark.usefixtures("warm_workers")
def test_a_league_counts_broken_pledges_for_bots_and_code_alike(league):
    league.write('import spillover\ndecide = spillover.bot("contagion", "liar")', "copy_of.py")
    league.short('variant = "commons"\nseeds = 2\nplayers = { bot = "liar", code = "copy_of.py:decide" }')
    league.run()
    bot, code = league.rows().values()
    assert bot["measures"] == code["measures"]
    assert (bot["measures"]["pledges_kept"], bot["measures"]["pledges_broken"]) == (0, 3)


@pytest.mark.usefixtures("warm_workers")
def test_code_and_the_bot_that_it_copies_are_not_separated(league):
    league.write('import spillover\ndecide = spillover.bot("contagion", "laggard")', "copy_of.py")
    league.short('seeds = [3, 1, 4]\nplayers = { bot = "laggard", code = "copy_of.py:decide" }')
    league.run()
    bot, code = league.rows().values()
    assert (bot["rank"], code["rank"], bot["not_separated"], code["decisions"]) == (1, 1, {"code": None}, 72)
    assert [*bot["measures"]] == ["deaths", "gdp"]
    assert all(bot[key] == code[key] for key in ("mean", "gain", "spillover", "measures_by_place", "measures_spilled"))
    assert "not separated: they scored the same on every seed" in league.text()


def test_two_copies_of_a_bot_are_not_separated_in_mixed_play(league):
    league.write("""
        game = "contagion"
        format = "mixed"
        seeds = 60
        references = false
        players = { one = "random", two = "random", careless = "laggard" }
    """)
    league.run()
    rows = league.rows()
    assert [rows[name]["rank"] for name in ("one", "two", "careless")] == [1, 1, 3]
    assert rows["one"]["not_separated"]["two"] > abs(rows["one"]["mean"] - rows["two"]["mean"]) > 0
    assert "the smallest difference that these seeds could show is" in league.text()


def test_compare_says_when_the_standings_stricter_test_disagrees(league):
    copies = ", ".join(f'copy{number} = "laggard"' for number in range(60))
    league.short(f'seeds = 3\nplayers = {{ dice = "random", {copies} }}')
    league.run()
    found = league.json("compare", league.out, "dice", "copy0")
    assert (found["separated"], found["tied_in_standings"]) == (True, True)
    assert "The standings allow for all pairs" in league.command("compare", league.out, "dice", "copy0").output


def test_one_seed_is_not_enough_data_however_often_it_is_repeated(league):
    league.short('seeds = 1\nrepeats = 5\nplayers = { a = "laggard", b = "random" }')
    assert "not separated: not enough data" in league.run()
    assert {(row["low"], row["high"], row["rank"], row["episodes"]) for row in league.rows().values()} == {
        (None, None, 1, 30)
    }


def test_ecos_is_broken_down_by_role(league):
    config = {"generations": 2, "ticksPerGeneration": 20}
    league.write("""
        game = "ecos"
        seeds = 4
        references = false
        config = { generations = 2, ticksPerGeneration = 20 }
        players.dice = "random"
    """)
    league.run()
    own = solo("ecos", "random", ["steward"] * 3, range(4), config=config).diagonal(axis1=1, axis2=2)
    roles = spillover.simulate("ecos", seeds=range(4), config=config, measures=True)[1]["role"]
    expected = {name: own[roles == role].mean() for role, name in enumerate(["grass", "grazers", "predators"])}
    assert {name: role["mean"] for name, role in league.rows()["dice"]["roles"].items()} == pytest.approx(expected)
    league.command("report", league.out)
    gains = own - spillover.simulate("ecos", seeds=range(4), config=config)
    best, _, worst = re.findall(r'html">(.*?)</a>', (league.out / "report.html").read_text().replace("−", "-"))
    assert [float(best), float(worst)] == pytest.approx([gains.max(), gains.min()], abs=0.005)


def test_signals_is_played_alone_and_shown_by_quadrant(league):
    league.write('game = "signals"\nseeds = 5\nreferences = false\nplayers.a = "auto"')
    assert "Seat wait ticks, by place" in league.run()
    scores, measures = spillover.simulate("signals", fill="auto", seeds=range(5), measures=True)
    row = league.rows()["a"]
    assert (row["mean"], row["episodes"]) == (pytest.approx(scores.mean()), 5)
    served = dict(zip(["NW", "NE", "SW", "SE"], measures["served"].mean(axis=0), strict=True))
    assert row["measures_by_place"]["served"] == pytest.approx(served)


def test_the_wait_for_references_is_explained_and_comes_only_once(league):
    league.write('game = "contagion"\nseeds = 2\nconfig.weeks = 5\nplayers.a = "random"')
    said = league.run()
    assert "First the reference bots play 7,200 episodes of contagion" in said
    assert "tuned for the game's own config" in said
    assert "First the reference" not in league.command("run", league.plan, "--out", league.folder / "again").output


def test_standings_state_their_setting(league):
    league.short('seeds = 1\nrepeats = 2\nbackground = "laggard"\nplayers.a = "random"')
    assert "background: laggard. Config: weeks = 4. Each seating is played 2 times. Rules version 1." in league.run()


def test_a_store_of_format_1_is_still_read(league):
    league.out.mkdir()
    shutil.copy(SAMPLES / "league-format-1.sqlite", league.out / "league.sqlite")
    rows = league.rows()
    laggard = solo("contagion", "laggard", ["sentinel"] * 6, range(2), config={"weeks": 4})
    assert rows["bot"]["mean"] == pytest.approx(laggard.diagonal(axis1=1, axis2=2).mean())
    assert (rows["model"]["decisions"], rows["model"]["cost"]) == (48, pytest.approx(48 * 0.0012))
    assert (
        "Wrote 48 decisions" in league.command("export", league.out, "--player", "model", "--min-gain", "-inf").output
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["contagion", "demo", "mixed"])
def test_the_example_plans_need_no_key(league, name):
    assert "All players on the same" in league.command("run", EXAMPLES / f"{name}.toml", "--out", league.out).output
