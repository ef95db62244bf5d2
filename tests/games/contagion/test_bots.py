import pytest

import spillover
from spillover.games.contagion import GAME
from spillover.games.contagion.bots import blind

UNSEEN = range(1_000_000, 1_002_000)


def mean_alone(bot, **setting):
    return spillover.simulate("contagion", [bot], seeds=UNSEEN, **setting)[:, 0].mean()


def dials(reply):
    return [reply["lockdown"], reply["testing"], *reply["borders"].values()]


def test_the_expert_passes_13_500_among_sentinels_in_the_original_game():
    assert mean_alone("expert", config={"announceVariant": True}) > 13_500


def test_the_blind_schedule_comes_close_to_the_expert_without_fog():
    assert 12_900 < mean_alone("blind") < mean_alone("expert") < mean_alone("blind") + 600


def test_in_fog_the_expert_leaves_the_blind_schedule_far_behind():
    expert, schedule, sentinel = (mean_alone(bot, variant="fog") for bot in ("expert", "blind", "sentinel"))
    assert expert > 13_500
    assert expert - schedule > 1_400
    assert schedule - sentinel > 400


@pytest.mark.parametrize("variant", ["standard", "fog"])
@pytest.mark.parametrize("weeks", [4, 6, 9, 12, 16, 20, 30, 40])
def test_at_any_length_the_expert_beats_the_sentinel_alone_and_as_a_whole_table(variant, weeks):
    setting = {"variant": variant, "config": {"weeks": weeks}, "seeds": UNSEEN[:200]}
    sentinels = spillover.simulate("contagion", **setting)
    assert spillover.simulate("contagion", ["expert"], **setting)[:, 0].mean() > sentinels[:, 0].mean()
    assert spillover.simulate("contagion", fill="expert", **setting).mean() > sentinels.mean()


@pytest.mark.parametrize("variant", GAME.config.variants)
def test_the_expert_beats_the_blind_schedule_in_every_variant(variant):
    assert mean_alone("expert", variant=variant) > mean_alone("blind", variant=variant)


def test_the_expert_pays_for_a_gate_only_where_the_neighbour_does_not():
    episode = spillover.Episode("contagion", seed=0)
    view = next(view for view in map(episode.view, range(6)) if view["pos"] == 1)
    outbreak, expert = view["others"][0], spillover.bot("contagion", "expert")
    outbreak["confirmed"] = 3_000
    assert expert(view)["borders"] == {"Harborlea": 2, "Riverbend": 0, "Wintermoor": 0}
    outbreak["gates"][1]["gate"] = 2
    assert expert(view)["borders"]["Harborlea"] == 0


def played_by_blind(variant, weeks, seed, others):
    episode = spillover.play("contagion", ["blind"], fill=others, variant=variant, config={"weeks": weeks}, seed=seed)
    return [[row["lockdown"], row["testing"], *row["gates"]] for row in episode.view(0)["history"][1:]]


@pytest.mark.parametrize(
    ("variant", "schedules"), [("standard", blind.CLEAR), ("fog", blind.FOG), ("commons", blind.LEAKY)]
)
def test_blind_plays_its_schedule_whatever_happens(variant, schedules):
    for weeks, schedule in schedules.items():
        for seed, others in enumerate(["sentinel", "idle"]):
            assert played_by_blind(variant, weeks, seed, others) == blind.dials_by_week(schedule, weeks)


def test_blind_squeezes_the_next_longer_schedule_into_another_length():
    whole = blind.dials_by_week(blind.CLEAR[40], 40)
    played = played_by_blind("standard", 27, 0, "sentinel")
    assert played[::2] == whole[::3]


def test_idle_leaves_every_dial_at_zero():
    view = spillover.play("contagion", seed=0).at(10).view(0)
    assert dials(spillover.bot("contagion", "idle")(view)) == [0] * 5
