import pytest

from tests.golden.playthrough import CASES, path_of, playthrough


@pytest.mark.parametrize(("game", "variant"), CASES)
def test_the_game_plays_as_it_did(game, variant):
    assert playthrough(game, variant).splitlines() == path_of(game, variant).read_text().splitlines()
