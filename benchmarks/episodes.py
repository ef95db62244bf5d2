"""The CPU time of one episode played from Python, beside the release."""

from benchmarks.released import beside_release
from spillover.games import game_names

ROUNDS = 5


def seconds_an_episode(game, way, episodes=40):
    import time

    import spillover

    def player(view):
        if game == "contagion":
            return {"lockdown": 2 if view["own"]["confirmedNew"] > 500 else 1, "testing": 3}
        if game == "signals":
            return {"orders": [{"at": signal["at"], "verb": "auto"} for signal in view["your_signals"]]}
        return {"doctrine": view["you"]["doctrine"]}

    def play(seed):
        return spillover.play(game, [player], seed=seed)

    def step(seed):
        episode = spillover.Episode(game, seed=seed)
        while not episode.done:
            episode.step([player(episode.view(seat)) for seat in range(episode.seats)])
        return episode

    run = {"play": play, "step": step}[way]
    assert all(turn[0].source == "player" for turn in run(0).decisions)
    started = time.process_time()
    for seed in range(episodes):
        run(seed)
    return (time.process_time() - started) / episodes


def main():
    print(f"CPU time an episode; medians of {ROUNDS} alternating rounds")
    for way, label in {"play": "play, one plain function among bots", "step": "Episode.step, all seats' views"}.items():
        print(label)
        for game in game_names():
            seconds = beside_release(seconds_an_episode, game, way, rounds=ROUNDS)
            today, released = (f"{1000 * each:5.1f} ms" for each in seconds)
            print(f"  {game:<10} {today}  released {released}  ratio {seconds.speedup:.2f}", flush=True)
