import copy

import numpy as np
import pytest

import spillover
from spillover import Episode, InputError

MOVE = {"lockdown": 1, "testing": 2}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Episode("contagon"), "Unknown game 'contagon'. Did you mean 'contagion'"),
        (lambda: Episode("contagion", variant="sprnt"), "Did you mean 'sprint'"),
        (lambda: Episode("contagion", config={"variant": "sprnt"}), "Did you mean 'sprint'"),
        (lambda: Episode("contagion", variant="sprint", config={"variant": "standard"}), "given twice"),
        (lambda: Episode("contagion", config={"week": 5}), "key 'week'. Did you mean 'weeks'"),
        (lambda: Episode("contagion", config={"announce_variant": True}), "Did you mean 'announceVariant'"),
        (lambda: Episode("contagion", config={"weeks": 41}), "'weeks' must be a whole number from 4 to 40, not 41"),
        (lambda: Episode("contagion", config={"weeks": True}), "'weeks' must be a whole number"),
        (lambda: Episode("contagion", config={"talk": "maybe"}), "'talk' cannot be 'maybe'"),
        (lambda: Episode("contagion", config={"players": ["one"]}), "'players'.*at least 6"),
        (lambda: Episode("contagion", config={"players": ["\ud800"] * 6}), "'players'"),
        (lambda: Episode("contagion", config={3: 3}), "Unknown config key 3"),
        (lambda: Episode("contagion", config=[1]), "mapping"),
        (lambda: Episode("contagion", seed=2**62), "'seed' must be a whole number from -1164714236248866 to"),
        (lambda: Episode("contagion").view(6), "seat must be a whole number from 0 to 5"),
        (lambda: Episode("contagion").view(-1), "seat must be"),
        (lambda: Episode("contagion").at(1), "turn must be a whole number from 0 to 0"),
        (lambda: Episode("contagion").step([MOVE] * 5), "list of 6 replies"),
        (lambda: Episode("contagion").step("sixsix"), "list of 6 replies"),
        (lambda: Episode("contagion").stop(ending="forfeit"), "Unknown ending"),
        (lambda: spillover.play("contagion").step([MOVE] * 6), "finished"),
        (lambda: spillover.play("contagion").stop(), "finished"),
        (lambda: spillover.play("contagion", ["sentinal"]), "Did you mean 'sentinel'"),
        (lambda: spillover.play("contagion", ["laggard"] * 7), "has 6, but 7"),
        (lambda: spillover.play("contagion", "laggard"), "as a list"),
        (lambda: spillover.play("contagion", [3]), "A seat is"),
        (lambda: spillover.bot("contagion", "lagard"), "Did you mean 'laggard'"),
        (lambda: spillover.bot("contagion", "random", seed=2**64), "seed"),
        (lambda: spillover.bot("contagion", "sentinel")({"week": 1}), "not a view of contagion"),
        (lambda: spillover.bot("contagion", "sentinel")(Episode("contagion").view(0) | {"pos": 99}), "not a view"),
        (lambda: spillover.simulate("contagion", ["human"]), "Unknown contagion bot"),
        (lambda: spillover.simulate("contagion", seeds=10), "list or a range"),
        (lambda: spillover.simulate("contagion", seeds=[1.5]), "whole numbers"),
        (lambda: spillover.simulate("contagion", seeds=[0, 2**62]), "'seed' must be"),
        (lambda: spillover.simulate("contagion", seeds=range(10**12)), "at most 100,000,000"),
        (lambda: spillover.simulate("contagion", threads=0), "threads"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_argument_outranks_the_config_which_outranks_the_variant():
    config = Episode("contagion", variant="sprint", seed=np.int64(5), config={"seed": 4, "turnDelayMs": 1}).config
    assert (config["seed"], config["weeks"], config["turnDelayMs"]) == (5, 12, 1)
    assert Episode("contagion", config={"variant": "sprint"}).config["weeks"] == 12


def test_episodes_without_a_seed_differ():
    assert len({Episode("contagion").config["seed"] for _ in range(5)}) > 1


def test_each_kind_of_reply_is_recorded_for_what_it_is():
    endless = []
    endless.append(endless)
    episode = Episode("contagion", seed=1)
    episode.step(
        [MOVE, 'So: {"lockdown": "3", "testing": 0}', None, "no", 5, {"lockdown": endless, "testing": 10**5000}]
    )
    assert [(decision.source, decision.cause) for decision in episode.decisions[0]] == [
        *[("player", "")] * 2,
        ("fallback", "timeout"),
        *[("fallback", "parse_error")] * 3,
    ]
    assert [episode.view(seat)["own"]["lockdown"] for seat in range(2)] == [1, 3]


def test_numpy_numbers_are_numbers():
    episode = Episode("contagion", seed=1)
    episode.step([{"lockdown": np.int8(3), "testing": np.float32(1)}] * 6)
    assert episode.view(np.int64(0))["own"]["lockdown"] == 3


def test_a_stopped_episode_is_scored_as_it_stands_and_can_be_taken_up_again():
    episode = Episode("contagion", seed=1)
    episode.step([MOVE] * 6)
    scores, duplicate = episode.scores, copy.deepcopy(episode)
    episode.stop("out of time")
    assert (episode.results()["reason"], episode.results()["scores"], episode.stop_cause) == (
        "deadline",
        scores,
        "out of time",
    )
    assert not duplicate.done
    assert not episode.at(1).done


def test_every_public_name_exists():
    assert all(getattr(spillover, name).__name__ == name for name in spillover.__all__)


@pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
def test_default_seeds_are_too_many_to_scan(game):
    assert 2**49 <= max(spillover.Episode(game).config["seed"] for _ in range(64)) < 2**50
