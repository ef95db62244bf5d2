import spillover


def test_a_random_bot_follows_its_seed_and_differs_by_seat_and_turn():
    episode = spillover.play("contagion", fill="random", seed=3)
    assert len({decision.action for turn in episode.decisions for decision in turn}) > 90
    view = episode.at(2).view(0)
    replies = [str(spillover.bot("contagion", "random", seed=seed)(view)) for seed in (1, 1, 2)]
    assert replies[0] == replies[1] != replies[2]


def test_simulate_reports_progress_and_takes_any_iterable_of_seeds():
    steps = []
    scores = spillover.simulate("contagion", seeds=(seed for seed in range(500)), threads=2, progress=steps.append)
    assert (scores.shape, sum(steps)) == ((500, 6), 500)
    assert spillover.simulate("contagion", seeds=[]).shape == (0, 6)
