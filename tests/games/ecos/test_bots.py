import pytest

import spillover
from spillover.games.ecos.bots import blind
from spillover.games.ecos.constants import GRASS, GRAZERS, HIGHEST, LOWEST, PREDATORS, ROLES

UNSEEN = range(1_000_000, 1_002_000)


def mean_alone(bot, role, seeds, variant="standard", **config):
    config["roleOffset"] = role
    return spillover.simulate("ecos", [bot], seeds=seeds, variant=variant, config=config)[:, 0].mean()


def view_of(role, turn, **config):
    return spillover.play("ecos", ["expert"], seed=0, config={"roleOffset": role, **config}).at(turn).view(0)


def doctrine(view, bot="expert"):
    return spillover.bot("ecos", bot)(view)["doctrine"]


def doctrines_at(view, species, populations):
    for population in populations:
        view["species"][species]["population"] = population
        yield doctrine(view)


@pytest.mark.parametrize(
    ("role", "expert", "blind"), [(GRASS, 13.62, 13.64), (GRAZERS, 19.63, 19.60), (PREDATORS, 9.55, 9.20)], ids=ROLES
)
def test_the_reference_bots_score_what_the_benchmark_measured(role, expert, blind):
    """The goldens hold their moves exactly. It takes the benchmark's 10,000 seeds to tell the two apart."""
    for bot, measured in ("expert", expert), ("blind", blind):
        scores = spillover.simulate("ecos", [bot], seeds=UNSEEN[:100], config={"roleOffset": role})[:, 0]
        assert abs(scores.mean() - measured) < 3 * scores.std() / 10 < 1


@pytest.mark.parametrize("role", range(3), ids=ROLES)
@pytest.mark.parametrize("bot", ["expert", "blind"])
def test_the_reference_bots_leave_the_steward_far_behind_in_a_harsh_spring(bot, role):
    scores = [mean_alone(name, role, UNSEEN[:12], "harsh-spring") for name in (bot, "steward")]
    assert scores[0] > scores[1] + 2.5


@pytest.mark.parametrize("role", range(3), ids=ROLES)
@pytest.mark.parametrize(
    "config", [{"generations": 3}, {"grassGain": 4}, {"initGrass": 60}, {"fieldW": 1600, "fieldH": 900}], ids=str
)
def test_the_expert_beats_the_steward_in_meadows_that_it_was_not_tuned_for(config, role):
    assert mean_alone("expert", role, UNSEEN[:8], **config) > mean_alone("steward", role, UNSEEN[:8], **config)


def test_three_experts_keep_the_meadow_alive_and_the_animals_thrive():
    setting = {"seeds": UNSEEN[:30], "config": {"roleOffset": 0}}
    scores, measures = spillover.simulate("ecos", fill="expert", measures=True, **setting)
    assert measures["collapse"].sum() <= 1
    assert (scores.mean(axis=0) > [8.5, 19, 17]).all()


@pytest.mark.parametrize(
    ("config", "weeds"),
    [({}, True), ({"generations": 3}, False), ({"initGrass": 60}, False), ({"grassGain": 9}, False)],
)
def test_the_grass_opens_by_weeding_only_where_that_pays(config, weeds):
    assert (doctrine(view_of(GRASS, 0, **config))["crowd_limit"] == 1) == weeds


def test_the_grass_sows_early_and_cheaply_on_bare_ground_and_hoards_in_a_full_meadow():
    full, bare = doctrines_at(view_of(GRASS, 4), GRASS, populations=(220, 80))
    assert bare["seed_threshold"] < 150 < 195 < full["seed_threshold"]
    assert bare["seed_cost"] < 30 < 70 < full["seed_cost"]


def test_the_grazers_stop_running_after_the_opening_and_breed_sooner_as_predators_multiply():
    safe, hunted = doctrines_at(view_of(GRAZERS, 2), PREDATORS, populations=(5, 30))
    assert hunted["birth_threshold"] < safe["birth_threshold"] - 30
    assert doctrine(view_of(GRAZERS, 0))["flee_range"] > hunted["flee_range"] == 0


def test_the_predators_spare_a_herd_that_has_shrunk_to_a_corner():
    view = view_of(PREDATORS, 3)
    wide = doctrine(view)
    view["density"]["grazers"] = [view["species"][GRAZERS]["population"]] + [0] * 59
    assert doctrine(view)["rest_energy"] < wide["rest_energy"] - 50


def test_the_predators_fan_out_and_feast_when_the_end_is_near():
    view = view_of(PREDATORS, 3)
    early, last = doctrine(view), doctrine(view | {"generations": view["generation"]})
    assert last["rest_energy"] > early["rest_energy"] + 50
    assert last["spread"] > early["spread"] == 0


@pytest.mark.parametrize("role", range(3), ids=ROLES)
def test_the_expert_keeps_its_dials_in_range_in_an_empty_meadow(role):
    view = view_of(role, 1)
    for species in view["species"]:
        species["population"] = species["biomass"] = view["you"]["meanEnergy"] = 0
        view["density"][species["role"]] = [0] * 60
    dials = [*doctrine(view).values()]
    assert (LOWEST[role] <= dials).all()
    assert (dials <= HIGHEST[role]).all()


@pytest.mark.parametrize("role", range(3), ids=ROLES)
@pytest.mark.parametrize("stages", [[4], [0, 3, 4], [0, 1, 2, 2, 3, 4]], ids=str)
def test_blind_plays_its_schedule_whatever_happens(role, stages):
    for seed, others in enumerate(["steward", "expert"]):
        config = {"roleOffset": role, "generations": len(stages)}
        episode = spillover.play("ecos", ["blind"], fill=others, seed=seed, config=config)
        played = [[*episode.at(turn + 1).view(0)["you"]["doctrine"].values()] for turn in range(len(stages))]
        assert played == blind.SCHEDULES[role, stages].tolist()
