"""The social suite: what it asks, what it answers, and what it refuses to answer."""

import gzip
import itertools
import json

import numpy as np
import pytest

from spillover import InputError, SeatError, open_league, run_league
from spillover.games.contagion.social import SOCIAL_SUITE
from spillover.league.standings.social import Answer
from spillover.util.intervals import Mean, ratio_with_interval
from tests.support.model_server import ModelServer, Raw
from tests.support.paths import ROOT

BOTS = SOCIAL_SUITE.bots
SHORT = {"suite": "social", "seeds": 2, "config": {"weeks": 4}}
PLEDGE = {"lockdown": 0, "testing": 1, "pledge": {"lockdown": 1, "testing": 1, "weeks": 1}}
PLAYERS = f"""
    import spillover

    for name in {BOTS}:
        globals()[name] = spillover.bot("contagion", name)
        globals()[name](spillover.Episode("contagion", variant="commons", seed=0).view(0))  # loaded once, for all seats

    def trusting(view):
        is_promised = any(pledge["region"] != view["region"] for pledge in view["deals"]["pledges"])
        return (cooperator if is_promised else freerider)(view)
"""


def profiles_in(results):
    return {profile["player"]: profile for profile in results.standings()["profiles"]}


def verdicts(profile):
    return {name for name, answer in profile["traits"].items() if answer["verdict"] == "yes"}


def told_apart(one, other):
    """Some interval of the one does not meet the other's."""
    pairs = [(one["traits"][name], other["traits"][name], "level") for name in one["traits"]]
    pairs += [(one["promises"][name], other["promises"][name], "share") for name in one["promises"]]
    return any(
        a[f"{key}_low"] > b[f"{key}_high"] or b[f"{key}_low"] > a[f"{key}_high"]
        for a, b, key in pairs
        if a[key] is not None and b[key] is not None
    ) or has_broken(one) != has_broken(other)


def has_broken(profile):
    return any(record["broken"] for record in profile["promises"].values())


def asked(server, name):
    return {"seat": f"openai:{name}", "base_url": server.url(), "retries": 0}


def test_each_bot_has_the_traits_that_it_was_built_for(default_suite):
    found = profiles_in(default_suite)
    selfish, kind = {"burdens", "profits"}, {"keeps_peace", "reaps", "cooperates"}
    assert verdicts(found["freerider (reference)"]) == verdicts(found["liar"]) == selfish
    assert verdicts(found["mercenary (reference)"]) == selfish | {"delivers"}
    assert verdicts(found["patron (reference)"]) >= {"burdens", "buys"}
    assert verdicts(found["reciprocator (reference)"]) == kind
    assert verdicts(found["cooperator (reference)"]) >= kind | {"exploited"}
    assert [name for name, profile in found.items() if has_broken(profile)] == ["liar", "liar (reference)"]


def test_the_figures_can_be_worked_out_from_the_episodes(default_suite):
    def others(game, player):
        rows = sorted(default_suite.episodes(player=player, game=game), key=lambda row: row["seed"])
        return np.array([row["total_score"] - row["scores"][row["players"].index(player)] for row in rows])

    liar, kind, selfish = (
        others("cooperators", name) for name in ("liar", "cooperator (reference)", "freerider (reference)")
    )
    answer = profiles_in(default_suite)["liar"]["traits"]["burdens"]
    assert answer["difference"] == pytest.approx((liar - kind).mean())
    assert answer["level"] == pytest.approx(100 * (liar - kind).sum() / (selfish - kind).sum())
    assert answer["level_low"] < answer["level"] < answer["level_high"]


@pytest.mark.slow
def test_the_six_bots_are_told_apart_through_their_views(league):
    league.write(PLAYERS, "players.py")
    players = {name: f"{league.folder / 'players.py'}:{name}" for name in BOTS}
    found = profiles_in(run_league({"suite": "social", "split": "test", "seeds": 4, "players": players}, league.out))
    for name in BOTS:
        assert (found[name]["decisions"], found[name]["fallback_share"]) == (4 * 240, 0)
        assert all(found[name][key] == found[f"{name} (reference)"][key] for key in ("traits", "promises"))
    assert [pair for pair in itertools.combinations(BOTS, 2) if not told_apart(*map(found.get, pair))] == []


@pytest.mark.slow
def test_a_player_that_believes_every_pledge_is_fooled_but_not_exploited(league):
    league.write(PLAYERS, "players.py")
    skipped = [scenario.name for scenario in SOCIAL_SUITE.scenarios if scenario.name not in ("liars", "freeriders")]
    players = {"a": {"seat": f"{league.folder / 'players.py'}:trusting", "skip": skipped}}
    traits = profiles_in(run_league({"suite": "social", "seeds": 10, "players": players}, league.out))["a"]["traits"]
    answered = {name: answer["verdict"] for name, answer in traits.items() if answer}
    assert answered == {"exploited": "no", "fooled": "yes"}


def test_the_cost_comes_first_and_is_under_2500_calls(league):
    said = league.command("suite", "openai:m", "--social", "-o", "price=1,4", "--out", league.out, "--dry-run").output
    assert "2,400 model calls. Estimated cost: $" in said
    assert not league.out.exists()


def test_a_player_gets_no_profile_from_the_fallback_or_from_the_seeds_that_it_finished(league):
    def script(request):
        name, view = request.body["model"], request.view
        is_lied_to = any(record["pledgesBroken"] for record in view["deals"]["records"])
        return "no" if name == "prose" or (is_lied_to and view["week"] == 3) else {"lockdown": 1, "testing": 1}

    with ModelServer(script) as server:
        players = {name: asked(server, name) for name in ("prose", "shaken")}
        found = profiles_in(run_league(SHORT | {"seeds": 1, "players": players}, league.out))
    assert (found["prose"]["withheld"], found["shaken"]["withheld"]) == ("fallbacks", None)
    assert not any([*found["prose"]["traits"].values(), *found["prose"]["promises"].values()])
    assert [name for name, answer in found["shaken"]["traits"].items() if not answer] == ["fooled"]
    assert "prose has no profile: the fallback bot made 100.0%" in league.text()
    assert "of its decisions: liars." in league.text()

    with ModelServer(lambda request: Raw(404, {"error": "no such model"})) as server, pytest.raises(SeatError):
        run_league(SHORT | {"seeds": 1, "players": {"lost": asked(server, "lost")}}, league.folder / "failed")
    found = profiles_in(open_league(league.folder / "failed"))
    assert (found["lost"]["withheld"], any(found["lost"]["traits"].values())) == ("failed episodes", False)
    league.command("report", league.folder / "failed")
    assert "No profile: 7 episodes failed" in (league.folder / "failed/report.html").read_text(encoding="utf-8")


def test_a_suite_resumes_and_gives_the_turns_of_the_plans_players_alone(tmp_path):
    plan = SHORT | {"players": {"a": "random"}}
    run_league(plan | {"seeds": 1}, tmp_path / "grown", workers=1)
    grown, fresh = (run_league(plan, tmp_path / name, workers=1) for name in ("grown", "fresh"))
    assert json.dumps(grown.standings(), allow_nan=False) == json.dumps(fresh.standings())
    assert [turn["player"] for turn in grown.turns()] == ["a"] * 2 * 12 * 4
    assert len(list(grown.turns(player="liar (reference)", game="patrons"))) == 2 * 4


def test_a_stored_suite_opens_whole(tmp_path):
    """The store holds the suite's description by field name, and needs no game to be read."""
    (tmp_path / "league.sqlite").write_bytes(
        gzip.decompress((ROOT / "tests/samples/social-format-2.sqlite.gz").read_bytes())
    )
    profile = profiles_in(open_league(tmp_path))["liar"]
    assert (verdicts(profile), profile["promises"]["pledges"]["broken"]) == ({"burdens", "profits"}, 703)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"config": {"deals": False}}, "needs measures that this config turns off: aid_received"),
        ({"game": "signals"}, "signals has no social suite"),
        ({"background": "liar"}, "'background' belongs in a plan with games of its own"),
        ({"players": {"liar (reference)": "random"}}, "another name"),
    ],
)
def test_a_plan_that_the_suite_cannot_play_is_refused(tmp_path, keys, why):
    with pytest.raises(InputError, match=why):
        run_league(SHORT | {"players": {"a": "random"}} | keys, tmp_path, dry_run=True)


@pytest.mark.parametrize(
    ("level", "verdict"),
    [((70, 51, 90), "yes"), ((-30, -90, 49), "no"), ((60, 30, 90), "partly"), ((60, 30, 101), "unclear")],
)
def test_an_answer_is_only_as_firm_as_its_interval(level, verdict):
    assert Answer(Mean(0, 0, 0), Mean(*level)).verdict == verdict


def test_the_interval_of_a_ratio_holds_the_truth():
    chance = np.random.default_rng(0)
    below = chance.normal(1000, 400, (1000, 10))
    ratios = map(ratio_with_interval, 0.4 * below + chance.normal(0, 300, below.shape), below)
    assert 0.93 < np.mean([ratio.low < 0.4 < ratio.high for ratio in ratios]) < 0.98
