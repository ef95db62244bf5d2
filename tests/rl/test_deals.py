"""Learners make and keep deals in commons."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import spillover
from spillover import rl
from spillover.learning import magnitude
from tests.rl.driving import encoded, play_out

COMMONS = {"variant": "commons"}


def action(aid=(0, 0), withhold=0, pledge=(0, 0, 0), offers=(0,) * 9):
    return [2, 1, 0, 0, 0, *aid, withhold, *pledge, *offers]


def reply(episode, seat, **choices):
    return rl.as_seat("contagion", lambda observation: action(**choices), **COMMONS)(episode.view(seat))


def step(episode, **first_seats):
    episode.step([reply(episode, seat, **({} if seat else first_seats)) for seat in range(6)])


def test_it_is_the_default_only_where_there_are_deals():
    options = [{}, {"variant": "fog"}, COMMONS | {"config": {"deals": False}}, COMMONS, {"config": {"deals": True}}]
    sizes = [rl.vector_env("contagion", **each).single_observation_space.shape[0] for each in options]
    assert sizes == [75, 75, 75, 225, 225]


def test_the_choices_are_a_pledge_and_an_offer_down_each_road():
    episode = spillover.Episode("contagion", seed=1, **COMMONS)
    made = reply(episode, 0, pledge=(3, 2, 1), offers=(15, 4, 3, 0, 1, 1, 9, 0, 2))
    first, _, third = made["borders"]
    assert made["pledge"] == {"lockdown": 2, "testing": 1, "weeks": 3}
    assert made["offers"] == [
        {"to": first, "amount": 150, "lockdown": 4, "testing": 3},
        {"to": third, "amount": 50, "lockdown": 0, "testing": 2},  # cut to a week's aid
    ]


def test_debts_are_paid_before_gifts_unless_they_are_withheld():
    for withhold, amounts, record in [(0, [120, 80], (1, 0)), (1, [200], (0, 1))]:
        episode = spillover.Episode("contagion", seed=1, **COMMONS)
        step(episode, offers=(12, 2, 1, *[0] * 6))
        step(episode)
        assert [row["amount"] for row in reply(episode, 0, aid=(1, 8), withhold=withhold)["aid"]] == amounts
        step(episode, aid=(1, 8), withhold=withhold)
        results = episode.results()
        assert (results["offersPaid"][0], results["offersDefaulted"][0]) == record


def test_no_deal_is_dropped_and_the_replay_is_the_episode():
    env, chance = rl.parallel_env("contagion", **COMMONS), np.random.default_rng(0)
    env.reset(seed=2)
    while env.agents:
        actions = chance.integers(env.action_space("seat_0").nvec, size=(6, 20))
        actions[:, 6] = 0  # the rules cut a gift to the ledger
        *_, infos = env.step(dict(zip(env.agents, actions, strict=True)))
    episode = env.episode()
    assert not any(decision.corrected for turn in episode.decisions for decision in turn)
    assert [info["score"] for info in infos.values()] == list(episode.scores)
    for key in ("pledgesKept", "pledgesBroken", "offersPaid", "offersDefaulted"):
        assert sum(episode.results()[key])


def numbers_of(view, name):
    """A region's numbers for deals, but for its earlier reports."""
    deals, own = view["deals"], view["region"]

    def rows(kind, **wanted):
        return [row for row in deals[kind] if wanted.items() <= row.items()]

    def deal(found, size):
        return [size(found[0]), found[0]["lockdown"] / 4, found[0]["testing"] / 3] if found else [0] * 3

    def credits(*found):
        return sum(row["amount"] for row in found) / 200

    (record,) = rows("records", region=name)
    return [
        *deal(rows("pledges", region=name), lambda row: (row["lastWeek"] + 1 - view["week"]) / 8),
        *deal(rows("offers", region=name, to=own), credits),
        *deal(rows("offers", region=own, to=name), credits),
        credits(*rows("offers", to=name)) / 3,
        credits(*rows("due", region=name, to=own)),
        credits(*rows("due", region=own, to=name)),
        *(magnitude(record[key], 7) for key in ("pledgesKept", "pledgesBroken", "offersPaid", "offersDefaulted")),
    ]


def test_the_observation_lays_out_the_deals_in_the_view():
    env, all_rows = rl.parallel_env("contagion", **COMMONS), []
    for observations, _ in play_out(env, 4):
        view, observation = env.episode().view(3), observations["seat_3"]
        assert_array_equal(observation[:75], encoded("contagion", view, encoding="scaled", **COMMONS))
        for steps, row in enumerate(observation[75:].reshape(6, 25)):
            position = (view["pos"] + steps) % 6
            assert_allclose(row[:16], numbers_of(view, view["deals"]["records"][position]["region"]), rtol=1e-6)
            for week, numbers in zip(view["earlier"][::-1], row[16:].reshape(3, 3), strict=False):
                assert_allclose(numbers[1:], [week["lockdown"][position] / 4, week["testing"][position] / 3], rtol=1e-6)
            all_rows.append(row)
    assert np.any(all_rows, axis=0).all()
