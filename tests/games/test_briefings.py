"""What a model is told must be true of the game that it is in."""

import re

import pytest

import spillover
from spillover import Episode, InputError
from tests.golden.playthrough import CASES


def turns_of_talk(game, **settings):
    """An episode before each of its first turns, with every part of a view filled in."""
    episode = Episode(game, seed=3, **settings)
    for _ in range(4):
        yield episode
        replies = [spillover.bot(game, "random", seed=seat)(episode.view(seat)) for seat in range(episode.seats)]
        episode.step([reply | {"say": "Hello.", "notes": "Noted."} for reply in replies])
        if episode.done:
            return


def keys_in(value):
    if isinstance(value, dict):
        return {*value, *keys_in(list(value.values()))}
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize(("game", "variant"), CASES)
def test_a_copy_of_the_example_reply_is_played_uncorrected_in_every_seat(game, variant):
    examples = dict(re.findall(r"^(?:- (\w+): )?(\{.*\})$", spillover.briefing(game, variant=variant), re.MULTILINE))
    episode = Episode(game, variant=variant, seed=1)
    copies = [examples[episode.view(seat).get("role", "")] for seat in range(episode.seats)]
    episode.step(copies)
    assert {(decision.source, decision.corrected) for decision in episode.decisions[0]} == {("player", False)}


@pytest.mark.parametrize(("game", "variant"), CASES)
def test_the_briefing_names_every_key_of_a_view(game, variant):
    views = [turn.view(seat) for turn in turns_of_talk(game, variant=variant) for seat in range(turn.seats)]
    named = set(re.findall(r"`(\w+)`", spillover.briefing(game, variant=variant)))
    proper_names = {key for key in keys_in(views) if key[0].isupper()}
    assert keys_in(views) - proper_names - named == set()


@pytest.mark.parametrize(("game", "variant"), CASES)
def test_messages_give_the_rules_of_the_variant_that_a_view_comes_from(game, variant):
    for episode in turns_of_talk(game, variant=variant):
        for given in {}, {"variant": variant}, {"config": episode.config}:
            system, _ = spillover.messages(game, episode.view(episode.turn % episode.seats), **given)
            assert system["content"] == spillover.briefing(game, variant=variant).strip()


@pytest.mark.parametrize(
    ("game", "played", "given", "cause"),
    [
        ("contagion", {"config": {"weeks": 33}}, {}, "weeks 33, not 20"),
        ("contagion", {"variant": "fog"}, {"variant": "standard"}, "reportNoise 60, not 0"),
        ("contagion", {}, {"variant": "fog"}, "reportNoise 0, not 60"),
        ("signals", {"variant": "downtown"}, {"config": {"ringTicks": 9}}, "routes clockwise, not northFirst"),
        ("ecos", {"config": {"initPredators": 3}}, {}, "initPredators 3, not 10"),
    ],
)
def test_messages_refuse_rules_that_the_view_belies(game, played, given, cause):
    view = Episode(game, **played).view(0)
    with pytest.raises(InputError, match=cause):
        spillover.messages(game, view, **given)
    assert spillover.messages(game, view, **given, briefing="Mine.")[0]["content"] == "Mine."


def test_messages_refuse_another_games_view():
    with pytest.raises(InputError, match="not a view of signals"):
        spillover.messages("signals", Episode("ecos").view(0))
