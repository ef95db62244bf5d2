"""Ecos' settings."""

import pytest

import spillover
from spillover.game import Clocks
from spillover.games.ecos import GAME
from spillover.games.ecos.config import Config


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"initGrass": 221}, r"'initGrass' must be a whole number from 1 to 220 \('capGrass'\), not 221"),
        ({"capGrazers": 9, "initGrazers": 10}, "'initGrazers' must be a whole number from 1 to 9"),
        ({"initPredators": 0}, "'initPredators' must be a whole number from 1 to 30"),
        ({"initPredators": True}, "'initPredators' must be a whole number from 1 to 30"),
        ({"capGrass": 401}, "'capGrass' must be a whole number from 1 to 400"),
        ({"capGrass": "many"}, "'capGrass' must be a whole number from 1 to 400"),
        ({"fieldW": 199}, "'fieldW' must be a whole number from 200 to 10000"),
        ({"generations": 13}, "'generations' must be a whole number from 1 to 12"),
        ({"roleOffset": 3}, "'roleOffset' must be a whole number from -1 to 2"),
        ({"seed": 2**63}, "'seed' must be a whole number from"),
        ({"grasGain": 5}, "Did you mean 'grassGain'"),
        ({"variant": "harsh"}, "Did you mean 'harsh-spring'"),
        ({"numAgents": 4}, "num_agents"),
        ({"players": ["a", "b"]}, "'players'"),
        ({"promptVariant": "mixed"}, "'promptSeed' must be given"),
    ],
)
def test_a_bad_config_is_refused_by_key_and_range(config, message):
    with pytest.raises(spillover.InputError, match=message):
        spillover.Episode("ecos", config=config)


@pytest.mark.parametrize(("variant", "predators"), [("standard", 10), ("harsh-spring", 8)])
def test_an_opening_count_that_was_not_given_follows_its_cap(variant, predators):
    config = Config.resolve({"capGrass": 50, "capGrazers": 20}, variant=variant)
    assert (config.init_grass, config.init_grazers, config.init_predators) == (50, 20, predators)


def test_a_resolved_config_gives_itself_again_and_holds_no_token():
    given = {"promptVariant": "mixed", "promptSeed": 0, "tokens": ["a", "b", "secret"], "numAgents": 3}
    resolved = Config.resolve(given, variant="harsh-spring").resolved()
    assert Config.resolve(resolved).resolved() == resolved
    assert "secret" not in str(resolved)


def test_a_loose_config_is_read_as_the_original_reads_it():
    config = Config.loosely(
        {
            "variant": "harsh-spring",
            "players": [{"name": ""}, {"name": "Ada"}],
            "player_connect_timeout_seconds": 7,
            "grassGain": -3,
            "colour": "green",
        }
    )
    assert (config.variant, config.init_grazers) == ("harsh-spring", 40)  # only a label
    assert config.players == ["Sedge", "Ada", "Quill"]
    assert (config.player_connect_timeout_seconds, config.grass_gain) == (7, 0)
    with pytest.raises(spillover.InputError, match="generations"):
        Config.loosely({"generations": 13})


def test_no_generation_starts_that_could_run_past_the_deadline():
    assert GAME.clocks(Config.resolve()) == Clocks(decision=25, last_turn_start=689, lobby=180, shortest_turn=6)
