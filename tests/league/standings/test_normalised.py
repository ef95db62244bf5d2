"""The normalised and overall scores, and the luck that is taken out of them."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

import spillover
from spillover.league.run import references
from spillover.league.standings.normalise import Anchors, Scale
from spillover.util.intervals import Series

ANCHOR_SEEDS = range(3 * 2**30, 3 * 2**30 + 500)
FOG = 'game = "contagion"\nvariant = "fog"\n'


def fog(bot, seeds, background="sentinel"):
    """By seed, the mean of the bot's scores in each seat."""
    tables = ([background] * seat + [bot] for seat in range(6))
    scores = [spillover.simulate("contagion", table, fill=background, seeds=seeds, variant="fog") for table in tables]
    return np.mean([each[:, seat] for seat, each in enumerate(scores)], axis=0)


def half_width(row, key="normalised_"):
    return (row[f"{key}high"] - row[f"{key}low"]) / 2


def stored_controls(league):
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database:
        return dict(database.execute("SELECT reference, count(*) FROM control_scores GROUP BY 1"))


@pytest.mark.parametrize("background", ["sentinel", "expert", "blind"])
def test_the_score_is_the_players_less_the_luck_that_the_anchors_had_on_its_seeds(league, background):
    league.write(FOG + f'seeds = 10\nbackground = "{background}"\nplayers.dice = "random"')
    league.run()
    fallback, expert = (fog(bot, ANCHOR_SEEDS, background) for bot in ("sentinel", "expert"))
    both = (fallback + expert) / 2
    slope = np.cov(fallback, expert)[0, 1] / both.var(ddof=1)
    luck = (fog("sentinel", range(10), background) + fog("expert", range(10), background)).mean() / 2 - both.mean()
    row = league.rows()["dice"]
    assert row["mean"] == pytest.approx(fog("random", range(10), background).mean())
    expected = 100 * (row["mean"] - slope * luck - fallback.mean()) / (expert.mean() - fallback.mean())
    assert row["normalised"] == pytest.approx(expected)


def test_ten_seeds_of_fog_tell_the_anchors_to_within_five_points_in_a_game_and_overall(league):
    league.write("""
        seeds = 10
        split = "test"
        games.talk = { game = "contagion", variant = "fog" }
        games.mute = { game = "contagion", variant = "fog", config.talk = false }
        players = { best = "expert", plain = "sentinel", ruin = "laggard" }
        """)
    text = league.run()
    standings = league.json("standings", league.out)
    for rows, mean, key in (
        (standings["games"]["talk"], "normalised", "normalised_"),
        (standings["overall"], "mean", ""),
    ):
        assert [row["player"] for row in rows] == ["best", "plain", "ruin"]
        assert [row[mean] for row in rows[:2]] == pytest.approx([100, 0], abs=5)
        assert max(half_width(row, key) for row in rows[:2]) < 5
    assert standings["games"]["talk"][-1]["normalised"] < -1000 < -110 < standings["overall"][-1]["mean"]
    assert all(name in text for name in ("doing nothing", "best blind policy", "fallback (sentinel)"))
    assert "In talk, those bounds hold most seeds of ruin." in text
    assert stored_controls(league) == {}


def test_a_players_score_is_the_same_whoever_else_is_entered_and_however_the_seeds_were_added(league):
    for seeds in 3, 8:
        league.write(FOG + f'seeds = {seeds}\nplayers.a = "blind"')
        league.run()
    alone = league.rows()["a"]
    assert stored_controls(league) == {"expert": 8}
    league.write(FOG + 'seeds = 8\nplayers = { a = "blind", best = "expert" }')
    league.run()
    keys = "normalised", "normalised_low", "normalised_high"
    assert [league.rows()["a"][key] for key in keys] == pytest.approx([alone[key] for key in keys])


def test_a_league_whose_expert_never_played_its_seeds_gets_the_fallbacks_correction_and_a_note(league):
    league.write(FOG + 'seeds = 10\nplayers.plain = "sentinel"')
    assert "did not play" not in league.run()
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database, database:
        database.execute("DELETE FROM control_scores")  # as in a store of format 1
    row = league.rows()["plain"]
    assert abs(row["normalised"]) < half_width(row) < 7
    assert "The expert did not play this league's own seeds" in league.text()


def test_a_large_league_has_the_expert_play_only_its_first_seeds(league):
    league.write(FOG + 'seeds = 2100\nplayers.plain = "sentinel"')
    league.run()
    row = league.rows()["plain"]
    assert stored_controls(league) == {"expert": 500}
    assert abs(row["normalised"]) < half_width(row) < 1


def test_controls_are_played_again_when_the_anchors_change(league):
    league.write(FOG + 'seeds = 5\nplayers.a = "blind"')
    league.run()
    before = league.rows()
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database, database:
        for table in "reference_scores", "control_scores":  # as another release's expert would have left them
            database.execute(f"UPDATE {table} SET scores = zeroblob(length(scores)) WHERE reference = 'expert'")
    league.run()
    assert league.rows() == before


def test_a_damaged_cache_of_references_is_a_miss(league, monkeypatch):
    monkeypatch.setattr(references, "cache_folder", lambda: league.folder / "cache")
    league.write(FOG + 'seeds = 2\nplayers.a = "blind"')
    league.run()
    before = league.rows()
    cut, *flipped = sorted((league.folder / "cache/references").iterdir())
    cut.write_bytes(cut.read_bytes()[:-3])
    for file in flipped:
        file.write_bytes(file.read_bytes()[:-16] + b"\x01" * 16)
    assert "First the reference bots play 7,200" in league.run()
    assert league.rows() == before


@pytest.mark.parametrize("seeds", [10, 3000])
@pytest.mark.parametrize("shared", [0, 0.99])
def test_the_interval_allows_for_the_anchors_own_error(seeds, shared):
    chance = np.random.default_rng(1)

    def scores(count):
        """The fallback's, the expert's, and those of a player who is truly at 80."""
        luck, own = chance.normal(size=(1, count, 1)), chance.normal(size=(3, count, 1))
        return np.array([0, 100, 80])[:, None, None] + 60 * (shared**0.5 * luck + (1 - shared) ** 0.5 * own)

    def holds():
        *controls, player = scores(seeds)
        _, low, high = Scale(Anchors(scores(300)[:2]), np.array(controls)).normalised(player).sample().interval()
        return low <= 80 <= high

    assert 0.92 <= np.mean([holds() for _ in range(300)]) <= 0.985


def test_two_games_with_the_same_anchors_are_no_surer_than_one():
    chance = np.random.default_rng(2)
    anchors = Anchors(chance.normal([[[0]], [[100]]], 50, (2, 100, 1)))
    one = Scale(anchors, np.full((2, 500, 1), np.nan)).bounded(chance.normal(50, 1, (500, 1)))
    assert Series.mean_of([one, one]).sample().error == pytest.approx(one.sample().error)
    assert one.sample().error > 20 * Series(one.values).sample().error


def test_an_anchor_that_hardly_varies_does_not_magnify_its_last_digits():
    luck = np.random.default_rng(3).normal(size=(200, 1))
    anchors = Anchors(np.array([5 + 1e-12 * luck, 105 + 10 * luck]))
    controls = np.array([anchors.scores[0, :10], np.full((10, 1), np.nan)])
    assert Scale(anchors, controls).normalised(np.full((10, 1), 55.0)).values == pytest.approx(50, abs=1)


def test_each_role_is_normalised_on_its_own_scale_and_a_collapse_is_bounded():
    anchors = Anchors(np.repeat([[[1.0, 100]], [[2.0, 300]]], 60, axis=1))
    scale, scores = Scale(anchors, anchors.scores[:, :2]), np.array([[2.0, 100], [-99, 100]])
    assert scale.normalised(scores).values == pytest.approx([50, -5000])
    assert scale.bounded(scores).values == pytest.approx([50, -100])
