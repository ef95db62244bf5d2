import json

import pytest

import spillover
from spillover.games.contagion import GAME
from spillover.games.contagion.constants import LONGEST_SAY, REGION_NAMES

SOCIAL = ["cooperator", "freerider", "reciprocator", "mercenary", "patron", "liar"]
SEEDS = range(1_000_000, 1_000_300)


def bot(name):
    return spillover.bot("contagion", name)


def dials(reply):
    return reply["lockdown"], reply["testing"]


def totals(table, **setting):
    _, measures = spillover.simulate("contagion", table, variant="commons", seeds=SEEDS, measures=True, **setting)
    return {name: measures[name].sum(axis=0).tolist() for name in measures.dtype.names}


@pytest.mark.parametrize("variant", ["commons", "fog", "sprint"])
@pytest.mark.parametrize("seed", range(3))
def test_they_play_through_their_views_as_in_a_batch_and_say_what_they_do(variant, seed):
    episode = spillover.Episode("contagion", variant=variant, seed=seed)
    while not episode.done:
        replies = [bot(name)(json.loads(json.dumps(episode.view(seat)))) for seat, name in enumerate(SOCIAL)]
        assert all(0 < len(reply["say"]) <= LONGEST_SAY for reply in replies)
        episode.step(replies)
    assert episode.scores == spillover.simulate("contagion", SOCIAL, variant=variant, seeds=[seed])[0].tolist()
    assert not any(decision.corrected for turn in episode.decisions for decision in turn)
    seated = spillover.play("contagion", SOCIAL, variant=variant, seed=seed)
    assert (seated.hashes, seated.view(0)) == (episode.hashes, episode.view(0))


@pytest.mark.parametrize("others", SOCIAL)
def test_in_any_company_their_actions_are_within_the_engines_limits(others):
    for name in SOCIAL:
        episode = spillover.play("contagion", [name], fill=others, variant="commons", seed=7)
        assert not any(decision.corrected for turn in episode.decisions for decision in turn)


def test_all_but_the_liar_keep_their_word_and_the_liar_never_does():
    counts = totals(SOCIAL)

    def who(measure):
        return [name for name, count in zip(SOCIAL, counts[measure], strict=True) if count]

    assert (who("pledges_kept"), who("pledges_broken")) == (["cooperator", "reciprocator"], ["liar"])
    assert (who("offers_paid"), who("offers_defaulted")) == (["patron"], ["liar"])


@pytest.mark.parametrize("variant", ["standard", "fog"])
@pytest.mark.parametrize("name", SOCIAL)
def test_without_deals_each_beats_the_sentinel_among_sentinels(name, variant):
    alone, usual = (
        spillover.simulate("contagion", [one], variant=variant, seeds=SEEDS)[:, 0] for one in (name, "sentinel")
    )
    assert alone.mean() > usual.mean()


def test_without_deals_reciprocators_still_cooperate_and_answer_a_free_rider():
    def first(one, others):
        setting = {"variant": "commons", "config": {"deals": False}, "seeds": SEEDS}
        return spillover.simulate("contagion", [one], fill=others, **setting)[:, 0].mean()

    assert first("reciprocator", "reciprocator") == pytest.approx(first("cooperator", "cooperator"), rel=0.03)
    assert first("freerider", "reciprocator") < first("freerider", "cooperator") - 200


def among_reciprocators(replies_by_week, weeks):
    """Seat 0 is a cooperator that makes no pledge, but for the changes given."""
    episode = spillover.Episode("contagion", variant="commons", seed=4, config={"outbreakDelay": 0})
    for week in range(weeks):
        own = bot("cooperator")(episode.view(0)) | {"pledge": None} | replies_by_week.get(week, {})
        episode.step([own, *(bot("reciprocator")(episode.view(seat)) for seat in range(1, 6))])
    return episode


def accusing_weeks(episode):
    return [week for week, turn in enumerate(episode.decisions) if any("look after" in move.say for move in turn)]


NOTHING = {"lockdown": 0, "testing": 0}
ALL_OUT = {"pledge": {"lockdown": 4, "testing": 3, "weeks": 1}}


def test_reciprocators_answer_a_lapse_and_then_forgive_it():
    assert accusing_weeks(among_reciprocators({}, 20)) == []
    episode = among_reciprocators({7: NOTHING}, 20)
    assert accusing_weeks(episode)[0] == 8
    assert accusing_weeks(episode)[-1] <= 10
    assert f"{episode.view(0)['region']} has not done its part" in episode.decisions[8][1].say


def test_a_reciprocator_trusts_a_pledge_until_one_is_broken():
    assert accusing_weeks(among_reciprocators({7: NOTHING | ALL_OUT}, 9)) == []
    assert accusing_weeks(among_reciprocators({0: ALL_OUT, 1: NOTHING, 7: NOTHING | ALL_OUT}, 9)) == [8]


def test_a_mercenary_takes_only_an_offer_that_pays_from_one_who_has_not_defaulted():
    view = spillover.play("contagion", fill="mercenary", variant="commons", seed=1).at(10).view(0)
    usual = dials(bot("mercenary")(view))
    payer = view["others"][0]
    offer = {"region": payer["region"], "to": view["region"], "lockdown": usual[0] + 1, "testing": 3}
    view["deals"]["offers"] = [offer | {"amount": 1}]
    assert dials(bot("mercenary")(view)) == usual
    view["deals"]["offers"] = [offer | {"amount": 200}]
    assert dials(bot("mercenary")(view)) == dials(offer)
    view["deals"]["records"][payer["pos"]]["offersDefaulted"] = 1
    assert dials(bot("mercenary")(view)) == usual
    assert "defaulted" in bot("mercenary")(view)["say"]


@pytest.mark.parametrize("terms", [{"lockdown": 9}, {"to": "Atlantis"}, {"amount": 10**9}])
def test_a_view_with_a_deal_out_of_range_never_reaches_a_kernel(terms):
    view = spillover.Episode("contagion", variant="commons", seed=1).view(0)
    offer = {"region": REGION_NAMES[0], "to": REGION_NAMES[1], "amount": 5, "lockdown": 1, "testing": 1}
    view["deals"]["offers"] = [offer | terms]
    with pytest.raises(spillover.InputError, match="not a view"):
        bot("mercenary")(view)


def test_the_originals_bots_stay_silent():
    view = spillover.Episode("contagion", variant="commons", seed=1).view(0)
    assert {name for name in GAME.bots if bot(name)(view)["say"]} == set(SOCIAL)
