import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import spillover
from spillover import InputError
from spillover.analysis.futures import Difference, Futures
from spillover.analysis.reviewing import Reviewer
from spillover.analysis.verdicts import verdict_on
from spillover.cli import build_app
from spillover.episode import match_of
from spillover.games import find_game
from tests.support.paths import SAMPLES

SETTINGS = {
    "contagion": {"variant": "fog"},
    "signals": {"config": {"maxTicks": 96}},
    "ecos": {"config": {"generations": 4, "roleOffset": 2}},
}
GAMES = list(SETTINGS)


def erring(game, turn, blunder):
    """The expert, but for one turn."""
    expert, turns = spillover.bot(game, "expert"), iter(range(1, 1000))
    return lambda view: blunder(view) if next(turns) == turn else expert(view)


def all_red(view):
    return {"orders": [{"at": at, "verb": "phase", "phase": "EWL"} for at in ("A1", "A2", "B1", "B2")]}


@pytest.mark.parametrize(
    ("game", "turn", "blunder"),
    [
        ("contagion", 12, lambda view: {"lockdown": 0, "testing": 0}),
        ("signals", 7, all_red),
        (
            "ecos",
            2,
            lambda view: {"doctrine": {"birth_threshold": 150, "hunt_range": 40, "rest_energy": 0, "spread": 100}},
        ),
    ],
)
def test_a_planted_blunder_is_the_only_turn_with_regret(game, turn, blunder):
    rows = spillover.review(spillover.play(game, [erring(game, turn, blunder)], seed=3, **SETTINGS[game]))
    assert [row["turn"] for row in rows if row["regret"] or row["error"] or row["verdict"]] == [turn]
    row = rows[turn - 1]
    assert row["regret"] > 3 * row["error"] > 0
    assert row["verdict"] in ("mistake", "blunder")
    assert row["reply"] != row["expert"]
    assert (row["spillover"], row["spillover_by_seat"][0]) == (pytest.approx(sum(row["spillover_by_seat"])), 0)


@pytest.mark.parametrize(
    ("game", "bot", "seeds"), [("contagion", "sentinel", 60), ("signals", "greedy", 16), ("ecos", "steward", 24)]
)
def test_regrets_add_up_to_the_gap_to_the_expert(game, bot, seeds):
    own, best = (
        spillover.simulate(game, [name], seeds=range(1000, 1400), **SETTINGS[game]) for name in (bot, "expert")
    )
    gap = (best - own)[:, 0]
    episodes = (spillover.play(game, [bot], seed=seed, **SETTINGS[game]) for seed in range(seeds))
    sums = np.array([sum(row["regret"] for row in spillover.review(each, 0, rollouts=8)) for each in episodes])
    noise = np.hypot(*(values.std() / np.sqrt(len(values)) for values in (gap, sums)))
    assert abs(sums.mean() - gap.mean()) < 3 * noise < 0.7 * gap.mean()


@pytest.mark.parametrize("game", GAMES)
def test_fresh_futures_are_as_likely_as_the_real_one(game):
    """From the third turn on, a real future's score lies among the drawn ones at an even rank."""
    rules, ranks = find_game(game), []
    for seed in range(30):
        match = match_of(spillover.play(game, seed=seed, **SETTINGS[game]))
        futures = Futures(rules, match.at(2), [rules.fallback_bot] * rules.seats, 40)
        drawn = futures.after([decision.action for decision in match.turns[2].decisions])[:, 0]
        assert len(set(drawn)) > 10
        ranks.append(np.mean(drawn < match.scores[0]))
    assert 0.33 < np.mean(ranks) < 0.67
    assert 0.2 < np.std(ranks) < 0.38


def test_a_pending_outbreak_and_strain_are_drawn_afresh_but_past_ones_stay():
    rules = find_game("contagion")
    for seed in range(20):
        match = match_of(spillover.play("contagion", variant="fog", seed=seed))
        for week in 0, 5, 10:
            state, drawn = match.states[week], []
            for draw in range(60):
                rules.engine.redraw(other := state.copy(), match.config.params(), draw)
                drawn.append((other.outbreak_week, other.outbreak, other.strain_week))
            weeks, places, strains = map(set, zip(*drawn, strict=True))
            pending = state.outbreak_week > week
            assert weeks == (set(range(week + 1, max(weeks) + 1)) if pending else {state.outbreak_week})
            assert len(places) == (6 if pending else 1)
            assert strains == (set(range(max(8, week), 13)) if state.strain_week >= week else {state.strain_week})


def test_a_file_gives_the_same_review_on_any_number_of_threads_and_the_command_prints_it(tmp_path):
    episode = spillover.play(
        "contagion", ["sentinel", lambda view: {"lockdown": 0, "testing": 0}], variant="fog", seed=1
    )
    rows, path = spillover.review(episode, threads=1), str(episode.save(tmp_path / "a.replay"))
    assert rows.seat == 1
    assert json.loads(CliRunner().invoke(build_app(), ["review", path, "--json"]).stdout) == rows
    shown = CliRunner().invoke(build_app(), ["review", path, "--seat", "1"]).output
    worst = max(rows, key=lambda row: row["regret"])["turn"]
    assert f"Turn {worst}: {rows[worst - 1]['verdict']}, {rows[worst - 1]['regret']:,.0f} lost" in shown
    assert f"--turn {worst - 1} --seat same --seat SEAT" in shown
    assert "could not see" in shown


def test_bots_stay_themselves_whatever_they_are_called_and_the_expert_stands_in_for_others():
    def review_among(others, **options):
        return spillover.review(
            spillover.play("contagion", ["sentinel"], fill=others, variant="fog", seed=2, **options), 0
        )

    laggard = spillover.bot("contagion", "laggard")
    rows = review_among("laggard")
    assert rows == review_among("laggard", config={"players": [*"abcdef"]}) == review_among(laggard)
    stood_in = review_among(lambda view: laggard(view))
    assert stood_in[5]["regret"] != rows[5]["regret"]
    assert ["stands in" in " ".join(review.notes) for review in (rows, stood_in)] == [False, True]


def test_another_reference_and_bad_input():
    episode = spillover.play("contagion", variant="sprint", seed=1)
    assert {row["regret"] for row in spillover.review(episode, 3, reference="sentinel")} == {0}
    for options, problem in (
        ({"reference": "sentinal"}, "sentinel"),
        ({"seat": 6}, "0 to 5"),
        ({"seat": True}, "0 to 5"),
    ):
        with pytest.raises(InputError, match=problem):
            spillover.review(episode, **options)


def test_a_game_that_cannot_redraw_is_reviewed_on_its_one_future():
    rules, match = find_game("contagion"), match_of(spillover.play("contagion", variant="fog", seed=4))
    reviewer = Reviewer.of(replace(rules, name="fixed", engine=replace(rules.engine, redraw=None)), match, 0)
    rows = [reviewer.row(turn) for turn in range(1, 21)]
    best = spillover.simulate("contagion", ["expert"], seeds=[4], variant="fog")[0, 0]
    assert sum(row["regret"] for row in rows) == best - match.scores[0]
    assert "one future" in " ".join(reviewer.notes())


@pytest.mark.parametrize(
    ("own", "error", "others", "plain", "in_a_dilemma"),
    [
        (-300, 10, 900, "blunder", "generous"),
        (-100, 10, 0, "mistake", "costly"),
        (-300, 150, 0, None, None),
        (-20, 1, -900, None, "harmful"),
        (100, 10, -900, "better", "selfish"),
    ],
)
def test_a_verdict_needs_an_effect_beyond_the_noise_and_large_for_the_game(own, error, others, plain, in_a_dilemma):
    move = Difference(own, error, others, 10, [])
    assert [verdict_on(move, 1000, in_a_dilemma=dilemma) for dilemma in (False, True)] == [plain, in_a_dilemma]


def test_in_commons_cooperating_is_generous_and_never_a_blunder():
    episode = spillover.play("contagion", ["cooperator"], fill="freerider", variant="commons", seed=1)
    rows = spillover.review(episode, 0, rollouts=200)
    assert rows.reference == "reciprocator"
    assert "generous" in {row["verdict"] for row in rows} <= {None, "generous", "helpful", "costly"}


def test_each_breach_is_priced_against_the_least_move_that_would_have_kept_it():
    episode = spillover.play("contagion", ["liar"], fill="mercenary", variant="commons", seed=1)
    breaches = [breach for row in spillover.review(episode, 0, rollouts=50) for breach in row["breaches"]]
    results = episode.results()
    assert len(breaches) == results["pledgesBroken"][0] + results["offersDefaulted"][0]
    assert {breach["promise"].split()[1] for breach in breaches} == {"pledge", "offer"}


def test_a_default_in_the_last_week_gains_exactly_what_it_costs_the_one_who_was_owed():
    episode, quiet = (
        spillover.Episode("contagion", variant="commons", seed=1, config={"weeks": 4}),
        {"lockdown": 1, "testing": 1},
    )
    owed = episode.view(2)["region"]
    for extra in {}, {"offers": [{"to": owed, "amount": 70, **quiet}]}, {}, {"aid": [{"to": owed, "amount": 10}]}:
        episode.step([quiet | extra, *[quiet] * 5])
    (breach,) = spillover.review(episode, 0, rollouts=10)[3]["breaches"]
    assert (breach["promise"], breach["gain"]) == (f"an offer of 70 to {owed}", 60)
    assert breach["spillover_by_seat"] == [0, 0, -60, 0, 0, 0]


@pytest.mark.parametrize("game", GAMES)
def test_a_released_replay_is_reviewed(game):
    rows = spillover.review(spillover.load(SAMPLES / f"{game}-format-1.replay"), rollouts=2)
    assert [(row["turn"], row["source"]) for row in rows] == [(1, "retry"), (2, "player")]


def test_the_command_names_everyone_who_played_the_seat(tmp_path):
    start = spillover.play("contagion", ["idle"], seed=1, config={"weeks": 4}).at(3)
    spillover.play("contagion", ["expert"], start=start, out=tmp_path / "a.replay")
    printed = CliRunner().invoke(build_app(), ["review", str(tmp_path / "a.replay")], catch_exceptions=False).stdout
    assert ": idle, then expert from turn 4" in printed
