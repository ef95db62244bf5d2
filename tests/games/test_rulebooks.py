"""What a person is told must be true of the game that they are in, and in words."""

import re

import pytest

from spillover.games import find_game
from tests.golden.playthrough import CASES


def rulebook(game, **settings):
    game = find_game(game)
    return game.briefing.rulebook(game.config.resolve(settings))


@pytest.mark.parametrize(("game", "variant"), CASES)
def test_a_rulebook_has_no_code_and_does_not_depend_on_the_seed(game, variant):
    text = rulebook(game, variant=variant, seed=1)
    assert re.findall(r"JSON|[`{}_]|//|min\(| \* ", text) == []
    assert text == rulebook(game, variant=variant, seed=2)
    assert variant in find_game(game).briefing.variants or "seed" in find_game(game).config.variants[variant]


@pytest.mark.parametrize(
    ("game", "settings", "said", "unsaid"),
    [
        ("contagion", {}, ["20 weeks", "comes in a week from 9 to 13", "Nobody is told", "| 12% |"], ["Fog", "Deals"]),
        ("contagion", {"weeks": 12, "announceVariant": True}, ["may come", "is announced"], ["Nobody is told"]),
        ("contagion", {"weeks": 8, "talk": False}, ["no talk"], ["strain**", "**Talk**"]),
        ("contagion", {"variant": "commons"}, ["6% to 24%", "1,200 to 7,200", "first 9 weeks", "| 60% |", "Deals"], []),
        ("contagion", {"outcomeNoise": 7}, ["up to 7% higher", "| 15% | 35% |"], ["drawn anew"]),
        ("signals", {}, ["260 cars", "32 turns", "| 1 | 5 | 19 | 27 |", "| 6% | 18% | 8% | 0% |"], ["can lock"]),
        ("signals", {"variant": "downtown", "clearTicks": 0}, ["300 cars", "can lock", "shut for 1 tick "], []),
        ("ecos", {"variant": "harsh-spring", "generations": 3}, ["3 generations", "| 160 | 32 | 8 |"], []),
    ],
)
def test_its_numbers_and_rules_are_those_of_the_config(game, settings, said, unsaid):
    text = rulebook(game, **settings)
    assert [words for words in said + unsaid if words in text] == said
