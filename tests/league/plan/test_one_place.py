"""`places = "one"`: a sixth of the episodes, and the same figures in the long run."""

import numpy as np
import pytest
from scipy.stats import chisquare

from spillover import InputError, run_league
from spillover.games.contagion import GAME
from spillover.league.spec import SPLITS

PLAN = {"game": "contagion", "variant": "fog", "references": False, "config": {"weeks": 8}, "players": {"a": "laggard"}}


def test_the_figures_are_those_of_the_one_seating_that_each_seed_has(tmp_path):
    seeds = [0, 1, 6, 9]  # the first place twice, and three places never
    one = run_league(PLAN | {"seeds": seeds, "places": "one"}, tmp_path, workers=1)
    episodes = list(one.episodes())
    baseline = {row["seed"]: np.array(row["scores"]) for row in episodes if "a" not in row["players"]}
    own, gain, spillover = [], [], []
    for row in one.episodes(player="a"):
        seat, change = row["players"].index("a"), row["scores"] - baseline[row["seed"]]
        own.append(row["scores"][seat])
        gain.append(change[seat])
        spillover.append(change.sum() - change[seat])
    (row,) = one.standings()
    assert (len(episodes), row["episodes"], row["seeds"]) == (8, 4, 4)
    assert [row["mean"], row["gain"], row["spillover"]] == pytest.approx(np.mean([own, gain, spillover], axis=1))
    for measures, points in ("measures", "mean"), ("measures_spilled", "spillover"):
        assert row[measures]["gdp"] - 2 * row[measures]["deaths"] == pytest.approx(row[points])
    assert len(row["measures_by_place"]["gdp"]) == 3
    places = {turn["seed"]: turn["place"] for turn in one.turns()}
    assert places[0] == places[6]
    assert len(set(places.values())) == 3


def test_a_league_can_go_on_to_every_place_and_keeps_what_it_has(tmp_path):
    run_league(PLAN | {"seeds": 3, "places": "one"}, tmp_path / "grown", workers=1)
    assert run_league(PLAN | {"seeds": 3}, tmp_path / "grown", dry_run=True).episodes_left == 3 * 5
    grown, fresh = (run_league(PLAN | {"seeds": 3}, tmp_path / name, workers=1) for name in ("grown", "fresh"))
    assert grown.standings() == fresh.standings()


@pytest.mark.parametrize("split", ["dev", "test"])
def test_the_place_that_a_seed_gets_says_nothing_of_where_the_outbreak_is(split):
    state, params, met = GAME.engine.state(), GAME.config.resolve(variant="fog").params(), np.zeros((6, 6))
    for seed in SPLITS[split][:3600]:
        GAME.engine.reset(state, params, seed)
        met[seed % 6, state.outbreak] += 1
    assert chisquare(met.ravel()).pvalue > 0.01


def test_the_normalised_score_and_the_report_take_the_seeds_own_place(league):
    league.write('game = "contagion"\nvariant = "fog"\nplaces = "one"\nseeds = 30\nplayers.a = "expert"')
    league.run()
    row = league.rows()["a"]
    assert 80 < row["normalised_low"] < 100 < row["normalised_high"] < 120
    league.command("report", league.out)
    assert "one seat on each seed" in (league.out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("keys", "why"), [({"format": "selfplay"}, "format 'solo'"), ({"game": "ecos"}, "are roles")])
def test_it_is_refused_where_one_place_would_not_stand_for_all(tmp_path, keys, why):
    with pytest.raises(InputError, match=why):
        run_league({"game": "contagion", "seeds": 1, "places": "one", "players": {"a": "random"}} | keys, tmp_path)
