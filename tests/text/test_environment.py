import copy
import json
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import spillover
from spillover import InputError
from spillover.cli import build_app
from spillover.games import find_game
from spillover.testing.replies import sound_value
from spillover.text.position_rows import _unpacked
from tests.support.model_server import ModelServer, view_in

STEADY = '{"lockdown": 2, "testing": 3}'
SILENT = {"say": "", "notes": ""}
SETTINGS = {
    "contagion": {"variant": "fog"},
    "signals": {"config": {"maxTicks": 96}},
    "ecos": {"config": {"generations": 4}},
}
each_game = pytest.mark.parametrize("game", SETTINGS)


def as_bot(game, name):
    return lambda messages: json.dumps(spillover.bot(game, name)(view_in(messages)))


def at_random(game, messages, chance):
    return json.dumps(sound_value(find_game(game).briefing.reply_schema(view_in(messages)), chance) | SILENT)


def run(env, policy, seed):
    (messages, _), steps, done = env.reset(seed=seed), [], False
    while not done:
        messages, reward, done, truncated, info = env.step(policy(messages))
        steps.append((reward, info))
        assert truncated is False
    return steps


def test_the_messages_are_a_model_seats_and_the_change_of_score_adds_up_to_the_score():
    seen = []
    env = spillover.text_env("contagion", variant="fog", reward="score", prompt="Be brave.")
    steps = run(env, lambda messages: seen.append(messages) or STEADY, seed=1)
    with ModelServer(lambda request: STEADY) as server:
        spillover.play("contagion", [server.model(prompt="Be brave.")], variant="fog", seed=1)
    assert seen == [request.body["messages"] for request in server.received]
    assert sum(reward for reward, _ in steps) == steps[-1][1]["score"] == env.episode().scores[0] == 12_983
    with pytest.raises(InputError, match="reset"):
        env.step(STEADY)


@each_game
def test_the_expert_earns_nothing_and_nonsense_less_than_any_valid_reply(game):
    env, chance = spillover.text_env(game, **SETTINGS[game]), Random(0)
    assert {reward for reward, _ in run(env, as_bot(game, "expert"), seed=2)} == {0}
    valid = [reward for reward, _ in run(env, lambda messages: at_random(game, messages, chance), seed=2)]
    nonsense = run(env, lambda messages: "No idea.", seed=2)
    assert max(reward for reward, _ in nonsense) < -1 < min(valid) < 0
    assert "no JSON object" in nonsense[0][1]["problem"]


@pytest.mark.parametrize("wrapped", [[{"role": "assistant", "content": STEADY}], {"content": STEADY}, STEADY.encode()])
def test_a_reply_that_is_still_in_its_wrapping_is_refused_and_not_charged(wrapped):
    env = spillover.text_env("contagion")
    env.reset(seed=1)
    with pytest.raises(InputError, match="a model's text"):
        env.step(wrapped)
    with pytest.raises(InputError, match="a model's text"):
        spillover.grade(next(spillover.positions("contagion", 1))["position"], wrapped)
    assert env.episode().turn == 0


@pytest.mark.parametrize("texts", [{STEADY, "{}"}, iter([STEADY, "{}"]), "{}"])
def test_texts_for_several_seats_must_be_in_an_order(texts):
    env = spillover.text_env("contagion", seat=[0, 1], reward="score")
    env.reset(seed=1)
    with pytest.raises(InputError, match="a list of 2 texts"):
        env.step(texts)
    assert env.step(np.array([STEADY, "No idea."]))[-1][0]["problem"] is None


def test_positions_take_numpys_values_as_they_do_plain_ones():
    plain = spillover.positions("contagion", 1, opponents=["laggard"] * 5, care=0.5)
    given = spillover.positions("contagion", 1, opponents=np.array(["laggard"] * 5), care=np.float32(0.5))
    assert list(given) == list(plain)


def test_nonsense_does_not_pay_on_the_plain_score_either():
    env = spillover.text_env("contagion", variant="fog", reward="score")
    env.reset(seed=1)
    dearest = {"lockdown": 4, "testing": 3}
    assert copy.copy(env).step("No idea.")[1] < env.step(json.dumps(dearest))[1]


def test_doing_nothing_in_contagion_earns_less_than_the_fallback_though_its_week_scores_more():
    def first_week(reward, bot):
        env = spillover.text_env("contagion", reward=reward)
        messages, _ = env.reset(seed=1)
        for _ in range(6):
            messages = env.step(as_bot("contagion", "sentinel")(messages))[0]
        return env.step(as_bot("contagion", bot)(messages))[1]

    assert first_week("score", "idle") > first_week("score", "sentinel")
    assert first_week("advantage", "idle") < first_week("advantage", "sentinel")


def test_a_collapse_in_ecos_never_pays():
    env, chance, lasted = spillover.text_env("ecos", seat=2, config={"roleOffset": 0}, rollouts=2), Random(1), {}
    for seed in range(12):
        steps = run(env, lambda messages: at_random("ecos", messages, chance), seed)
        lasted[len(steps)] = steps[-1][0]
        assert all(-1 < reward < 0.1 for reward, _ in steps)
        assert all(reward > -0.1 for reward, _ in steps[:-1])  # so each turn that a collapse saves costs less than this
    assert min(lasted) < 8
    assert all(abs(last + 0.1 * (10 - turns)) < 0.1 for turns, last in lasted.items())


def test_care_adds_a_share_of_the_others_gain():
    def outcome(care):
        env = spillover.text_env(
            "contagion", variant="commons", opponents="freerider", reference="freerider", care=care
        )
        messages, _ = env.reset(seed=1)
        for _ in range(12):
            messages = env.step(as_bot("contagion", "freerider")(messages))[0]
        return env.step('{"lockdown": 4, "testing": 3}')[1::3]

    (selfish, info), (caring, _) = outcome(0), outcome(1)
    assert info["advantage"] < 0 < info["spillover"]
    assert selfish < caring


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_as_its_source_would_and_leaves_it_alone(duplicate):
    env = spillover.text_env("contagion", variant="fog", opponents="random")
    env.reset(seed=3)
    env.step('{"lockdown": 1, "testing": 1, "notes": "Remember."}')
    twin = duplicate(env)
    assert twin.step(STEADY) == env.step(STEADY)
    assert twin.reset() == env.reset()
    assert twin.episode().config == env.episode().config


def test_in_self_play_talk_and_deals_reach_the_other_seats():
    env = spillover.text_env("contagion", variant="commons", seat=[4, 1], rollouts=4)
    (first, _), _ = env.reset(seed=1)
    pledge = {"lockdown": 2, "testing": 3, "say": "Trust me.", "pledge": {"lockdown": 3, "testing": 2, "weeks": 2}}
    messages, rewards, _, _, infos = env.step([json.dumps(pledge), "Hm."])
    view = view_in(messages[1])
    assert {"region": view_in(first)["region"], "say": "Trust me."} in view["heard"]
    assert view["deals"]["pledges"][0]["region"] == view_in(first)["region"]
    assert (rewards[0] > -1, rewards[1], infos[0]["problem"]) == (True, -2, None)
    with pytest.raises(InputError, match="a list of 2 texts"):
        env.step(STEADY)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"reward": "scores"}, "score"),
        ({"care": "0.5"}, "share"),
        ({"opponents": print}, "built-in"),
        ({"seat": 9}, "0 to 5"),
    ],
)
def test_bad_options_are_named(options, problem):
    with pytest.raises(InputError, match=problem):
        spillover.text_env("contagion", **options)


@each_game
def test_a_grade_is_the_environments_reward(game):
    rows = spillover.positions(game, 40, seed=1, opponents=find_game(game).fallback_bot, care=0.5, **SETTINGS[game])
    row = next(row for row in rows if not _unpacked(row["position"]).match.turns)
    position = _unpacked(row["position"])
    env = spillover.text_env(game, seat=position.seat, care=0.5, **SETTINGS[game])
    assert env.reset(seed=position.match.config.seed)[0] == row["prompt"]
    text = at_random(game, row["prompt"], Random(0))
    assert spillover.grade(row["position"], text) == env.step(text)[1] != 0
    assert spillover.grade(row["position"], "No idea.") == -2


@pytest.mark.parametrize(
    ("game", "bots"),
    [
        ("contagion", ["expert", "sentinel", "random", "idle"]),
        ("signals", ["expert", "greedy", "random"]),
        ("ecos", ["expert", "steward", "random"]),
    ],
)
def test_the_mean_grade_orders_the_bots_as_a_league_does(game, bots):
    rows = list(spillover.positions(game, 60, rollouts=6, **SETTINGS[game]))
    means = [
        np.mean([spillover.grade(row["position"], as_bot(game, bot)(row["prompt"])) for row in rows]) for bot in bots
    ]
    assert means == sorted(means, reverse=True)


def test_the_command_writes_splits_that_share_no_episode_and_any_process_grades_them(tmp_path):
    arguments = [
        "positions",
        "contagion",
        "--variant",
        "fog",
        "--count",
        "9",
        "--held-out",
        "6",
        "--out",
        str(tmp_path),
    ]
    assert CliRunner().invoke(build_app(), arguments, catch_exceptions=False).exit_code == 0
    train, test = (
        [*map(json.loads, (tmp_path / f"{name}.jsonl").read_text().splitlines())] for name in ("train", "test")
    )
    assert (train, len(test)) == (list(spillover.positions("contagion", 9, variant="fog")), 6)
    seeds = [[_unpacked(row["position"]).match.config.seed for row in rows] for rows in (train, test)]
    assert max(seeds[0]) < 2**31 <= min(seeds[1])
    assert not any(str(seed) in json.dumps(row["prompt"]) for seed, row in zip(seeds[0], train, strict=True))
    program = "import spillover, sys; print(spillover.grade(*sys.argv[1:]))"
    elsewhere = subprocess.check_output([sys.executable, "-c", program, train[0]["position"], STEADY])
    assert float(elsewhere) == spillover.grade(train[0]["position"], STEADY)


@pytest.mark.parametrize("position", ["", "not base 64!", "AAAA", None, "é"])
def test_what_is_no_position_is_refused(position):
    with pytest.raises(InputError, match="position"):
        spillover.grade(position, STEADY)
