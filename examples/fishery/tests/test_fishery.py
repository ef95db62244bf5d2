import spillover
from spillover.testing import GameSuite


class TestFishery(GameSuite):
    game = "fishery"


def test_greed_pays_one_boat_and_ruins_four():
    def mean_score(seats):
        return spillover.simulate("fishery", seats, seeds=range(100))[:, 0].mean()

    assert mean_score(["greedy"]) > mean_score(["warden"]) > mean_score(["greedy"] * 4)
