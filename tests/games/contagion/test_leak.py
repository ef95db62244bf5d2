import pytest

import spillover
from spillover.episode import match_of
from spillover.games.contagion.constants import REGION_NAMES
from spillover.replay import container


@pytest.mark.parametrize(
    ("leak", "passage"), [(0, [1, 0.4, 0]), (12, [1, 0.472, 0.12]), (60, [1, 0.76, 0.6]), (100, [1, 1, 1])]
)
def test_the_leak_sets_what_passes_each_gate(leak, passage):
    for gate, share in enumerate(passage):
        episode = spillover.Episode("contagion", config={"leak": leak}, seed=0)
        state = match_of(episode).state
        state.susceptible, state.infected = 1_000_000, 0
        state.susceptible[0], state.infected[0] = 900_000, 100_000
        episode.step([{"lockdown": 0, "testing": 0, "borders": dict.fromkeys(REGION_NAMES[:1], gate)}] * 6)
        assert match_of(episode).state.new_infections[1] == round(17_500 * share)
    assert episode.constants["passage"] == passage
    assert ", ".join(map(str, passage)) in spillover.briefing("contagion", config={"leak": leak})


@pytest.mark.parametrize(("key", "usual", "value"), [("leak", 12, 0), ("leak", 12, 13), ("deals", False, True)])
def test_a_new_key_shows_in_the_config_the_view_the_hash_and_the_replay_only_when_set(key, usual, value, tmp_path):
    plain, changed = (spillover.play("contagion", config={key: setting}, seed=1) for setting in (usual, value))
    assert changed.config == plain.config | {key: value}
    assert (key in plain.config, key in plain.view(0), key in changed.view(0)) == (False, False, True)
    assert match_of(plain).opening.hash != match_of(changed).opening.hash
    files = [episode.save(tmp_path / f"{index}.replay") for index, episode in enumerate((plain, changed))]
    assert [container.parse(file.read_bytes()).game_version for file in files] == ["1", "3"]
    assert spillover.load(files[1]).hashes == changed.hashes


@pytest.mark.parametrize("changes", [{}, {"leak": 12}, {"deals": False}])
@pytest.mark.parametrize("label", ["commons", "my-league"])
def test_a_resolved_config_of_commons_gives_the_same_game_again(changes, label):
    episode = spillover.play("contagion", variant="commons", config=changes, seed=1)
    assert spillover.play("contagion", config=episode.config | {"variant": label}).hashes == episode.hashes
