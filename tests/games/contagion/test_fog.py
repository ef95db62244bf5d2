import hashlib
import json

import numpy as np
import pytest

import spillover
from spillover.episode import match_of
from spillover.games.contagion import GAME
from spillover.games.contagion.config import FOG
from spillover.replay import container


def weeks_of(episode):
    return [event["regions"] for event in episode.events() if event["kind"] == "week"]


def fills(values, ends, slack):
    """Whether the values reach both ends of a range, and pass neither, give or take the slack."""
    return [min(values), max(values)] == pytest.approx(ends, abs=slack)


@pytest.mark.parametrize(
    ("variant", "digest"),
    [("standard", "6fed1ffd993b6b96"), ("sprint", "486d57ef7a05c549"), ("certification", "20fecaf5cf99b0bd")],
)
def test_the_originals_variants_show_no_trace_of_fog(variant, digest):
    episode = spillover.play("contagion", fill="random", variant=variant, seed=5)
    views = [episode.at(week).view(1) for week in range(episode.turn + 1)]
    briefing = spillover.briefing("contagion", variant=variant)
    shown = json.dumps([episode.hashes, episode.config, episode.constants, briefing, views, episode.events()])
    assert hashlib.sha256(shown.encode()).hexdigest()[:16] == digest


def test_seeds_differ_in_fog_and_repeat_without_it():
    def outcomes(variant):
        return len(np.unique(np.sort(spillover.simulate("contagion", variant=variant, seeds=range(500))), axis=0))

    assert (outcomes("standard"), outcomes("fog")) == (5, 500)


def test_the_epidemic_is_drawn_from_the_ranges_that_the_constants_give():
    episodes = [spillover.Episode("contagion", variant="fog", seed=seed) for seed in range(400)]
    states, ranges = [match_of(episode).state for episode in episodes], episodes[0].constants["fog"]
    assert fills([state.outbreak_week for state in states], ranges["outbreakWeek"], 0)
    assert fills([state.outbreak_size for state in states], ranges["outbreakInfected"], 100)
    factors = [factor / 1e6 for state in states for factor in state.luck.transmission]
    assert fills(factors, np.square(ranges["transmissionFactor"]), 0.05)


def test_the_outbreak_adds_its_cases_once_in_its_week():
    for seed in range(20):
        episode = spillover.play("contagion", variant="fog", seed=seed)
        state, before, added = match_of(episode).state, [999_960] * 6, {}
        for week, regions in enumerate(weeks_of(episode)):
            for position, region in enumerate(regions):
                assert sum(region[key] for key in ("susceptible", "infected", "recovered", "dead")) == 1_000_000
                if extra := before[position] - region["susceptible"] - region["newInfections"]:
                    added[week, position] = extra
                before[position] = region["susceptible"]
        assert added == {(state.outbreak_week, state.outbreak): state.outbreak_size}


def test_an_outbreak_infects_no_more_than_are_left():
    config = {"weeks": 40, "outbreakDelay": 40, "outbreakSpread": 100_000, "transmissionSpread": 50}
    episodes = [spillover.play("contagion", fill="idle", config=config, seed=seed) for seed in range(30)]
    assert min(region["susceptible"] for episode in episodes for region in weeks_of(episode)[-1]) == 0


def test_a_regions_factor_scales_its_own_transmission():
    episode = spillover.Episode("contagion", config={"transmissionSpread": 30}, seed=0)
    state = match_of(episode).state
    state.susceptible, state.infected = 1_000_000, 0
    state.susceptible[0], state.infected[0], state.luck.transmission[0] = 900_000, 100_000, 1_200_000
    episode.step([{"lockdown": 0, "testing": 0}] * 6)
    assert [region["newInfections"] for region in weeks_of(episode)[-1][:2]] == [124_200, 17_500]


@pytest.mark.parametrize("testing", range(4))
def test_every_figure_that_follows_the_true_cases_has_noise_of_its_own(testing):
    """Each column is a figure that a seat sees, over the true quantity behind it."""
    ratios = []
    for seed in range(100):
        episode = spillover.Episode("contagion", variant="fog", seed=seed, config={"outbreakDelay": 0})
        state = match_of(episode).state
        state.susceptible, state.infected = 940_000, 60_000  # hospitals overwhelmed, sickness uncapped
        episode.step([{"lockdown": 0, "testing": testing}] * 6)
        ratios += [
            [
                region["confirmed"] / region["infected"],
                region["confirmedNew"] / region["newInfections"],
                region["deathsWeek"] / (60_000 * 0.35 * 0.032),
                (1 - region["grossGdp"] / 1000) / (1.5 * (60_000 + region["newInfections"]) / 1e6),
            ]
            for region in weeks_of(episode)[-1]
        ]
    confirmed, new, deaths, sickness = columns = np.transpose(ratios)
    ranges = episode.constants["fog"]
    assert fills(confirmed, ranges["detection"][testing], 0.005)
    assert fills(new, ranges["detection"][testing], 0.005)
    assert fills(deaths, ranges["outcomeFactor"], 0.02)
    assert fills(sickness, ranges["outcomeFactor"], 0.05)
    assert np.abs(np.corrcoef(columns) - np.eye(4)).max() < 0.15


def test_the_noise_is_new_each_week():
    episode = spillover.play("contagion", fill="idle", variant="fog", seed=0)
    shares = [week[0]["confirmed"] / week[0]["infected"] for week in weeks_of(episode)[8:]]
    assert np.std(shares) > 0.03


def test_the_briefing_gives_the_ranges_in_force():
    text = spillover.briefing("contagion", variant="fog", config={"outbreakDelay": 3, "reportNoise": 100})
    assert "adds 1200 to 7200 infected to one region, as a week from 0 to 3 begins" in text
    assert "from 0 to 0.3, 0 to 0.7, 0.3 to 1, 0.8 to 1." in text
    assert "one has 1200 more" not in text


@pytest.mark.parametrize("key", FOG)
def test_any_one_fog_key_shows_in_the_config_the_view_the_hash_and_the_replay(key, tmp_path):
    clear, foggy, foggier = (spillover.play("contagion", config={key: value}, seed=1) for value in (0, 20, 40))
    assert foggy.config == clear.config | {key: 20}
    assert foggy.view(0)["fog"] == dict.fromkeys(FOG, 0) | {key: 20}
    assert len({match_of(episode).opening.hash for episode in (clear, foggy, foggier)}) == 3
    files = [episode.save(tmp_path / f"{index}.replay") for index, episode in enumerate((clear, foggy))]
    assert [container.parse(file.read_bytes()).game_version for file in files] == ["1", "2"]
    assert spillover.load(files[1]).hashes == foggy.hashes


def test_the_hash_covers_the_draws_to_come():
    state = match_of(spillover.Episode("contagion", variant="fog", seed=1)).state
    before = state.hash
    state.stream[1] ^= 1
    GAME.engine.update_hash(state)
    assert state.hash != before


@pytest.mark.parametrize("config", [{"variant": "fog", "reportNoise": 0}, {"variant": "fog"} | dict.fromkeys(FOG, 0)])
def test_a_fog_key_turned_off_stays_off_in_the_resolved_config(config):
    resolved = spillover.Episode("contagion", config=config).config
    assert resolved["reportNoise"] == 0
    assert spillover.Episode("contagion", config=resolved).config == resolved


@pytest.mark.parametrize("variant", ["standard", "fog"])
def test_a_resolved_config_passes_under_any_label(variant):
    resolved = spillover.Episode("contagion", variant=variant).config | {"variant": "my-league"}
    assert spillover.Episode("contagion", config=resolved).config == resolved
    with pytest.raises(spillover.InputError, match="fog"):
        spillover.Episode("contagion", config={"variant": "fogg"})


def test_a_bot_given_only_a_foggy_view_plays_as_it_does_in_a_batch():
    for name in ("blind", "expert"):
        episode = spillover.play("contagion", [spillover.bot("contagion", name)] * 6, variant="fog", seed=3)
        assert episode.scores == spillover.simulate("contagion", fill=name, variant="fog", seeds=[3])[0].tolist()
