import re

import pytest

import spillover
from spillover.games.signals import GAME


def resolved(**config):
    return spillover.Episode("signals", seed=1, config=config).config


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"turnTicks": 65}, "'turnTicks' must be a whole number from 2 to 64, not 65"),
        ({"ewLinkCells": "6"}, "'ewLinkCells' must be a whole number from 2 to 16, not '6'"),
        ({"maxTicks": 7}, "'maxTicks' must be a whole number from turnTicks (8) to 4096, not 7"),
        ({"maxRedTicks": 9, "minGreenTicks": 10}, "from minGreenTicks (10) to 512, not 9"),
        ({"demandPeakStart": None}, "from 0 to maxTicks (256), not None"),
        ({"demandEndTick": 100}, "from demandPeakEnd (144) to maxTicks (256), not 100"),
        ({"maxTick": 64}, "Did you mean 'maxTicks'?"),
        ({"numAgents": 3}, "'num_agents' cannot be 3"),
        ({"players": list("abcde")}, "at most 4"),
    ],
)
def test_a_bad_value_is_refused_with_its_key_and_range(config, message):
    with pytest.raises(spillover.InputError, match=re.escape(message)):
        resolved(**config)


@pytest.mark.parametrize("variant", GAME.config.variants)
def test_values_that_were_not_given_follow_their_bounds(variant):
    config = resolved(variant=variant, maxTicks=64)
    assert (config["demandPeakEnd"], config["demandEndTick"]) == (64, 64)
    assert resolved(variant=variant, demandPeakStart=250)["demandEndTick"] == 250


def test_a_resolved_config_keeps_a_changed_clock_and_no_token():
    assert "turnBudgetMs" not in resolved(turnBudgetMs=14_000)
    config = resolved(turnBudgetMs=5000, tokens=["secret"], players=[{"name": "Ada"}])
    assert (config["turnBudgetMs"], config["players"]) == (5000, ["Ada", "Beta", "Gamma", "Delta"])
    assert "secret" not in str(config)
    assert resolved(**config) == config


def test_another_programs_config_is_clamped_and_forgiven():
    theirs = {
        "seed": "1",
        "variant": "rushhour",
        "numAgents": 9,
        "players": [{"name": "Ada"}, 7, "", "Dee", "Extra"],
        "turnTicks": 99.9,
        "maxTicks": " 3",
        "ewLinkCells": 5.9,
        "nsLinkCells": [],
        "fastMode": "off",
        "showPlayerLabels": 2,
        "colour": "red",
    }
    ours = resolved(players=["Ada", "Beta", "Gamma", "Dee"], turnTicks=64, maxTicks=64, ewLinkCells=5)
    changes = {"variant": "rushhour", "fastMode": False, "showPlayerLabels": True}
    assert GAME.config.loosely(theirs).resolved() == ours | changes
