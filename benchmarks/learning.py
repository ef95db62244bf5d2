"""The environments: beside the release, the yardsticks and mpe2, on two threads, and as they grow."""

import multiprocessing
import os
import statistics
import tempfile
import time
import tracemalloc
from itertools import cycle

import numpy as np
from mpe2 import simple_spread_v4

import spillover
from benchmarks.engines import yardstick_speed
from benchmarks.released import beside_release
from spillover import rl

ENVS = {"contagion": 4096, "signals": 256, "ecos": 32}
BATCH = {"contagion": 100_000, "signals": 6000, "ecos": 128}  # about half a second's episodes
SIZES = {"contagion": (256, 4096, 65_536), "signals": (64, 512, 4096), "ecos": (64, 512, 4096)}
EPISODE_STEPS = {"contagion": 20, "signals": 32, "ecos": 10}
SECONDS, ROUNDS = 0.5, 5
THREAD_ROUNDS = 11  # the wall clock of a shared machine is the noisier

# Random doctrines soon empty the meadow, and an empty meadow is cheap. So in ecos, learners stay near the steward's.
ECOS_CONFIG, ECOS_ACTIONS = {"roleOffset": 0}, np.array([[6, 6, 7, 10], [1, 13, 3, 4], [20, 6, 10, 8]])


def rate(work, clock=time.process_time):
    """What `work()` says it got done, per second."""
    done, started = 0, clock()
    while clock() - started < SECONDS:
        done += work()
    return done / (clock() - started)


def medians(*measures):
    return map(statistics.median, zip(*([measure() for measure in measures] for _ in range(ROUNDS)), strict=True))


def vector_work(game, count, threads=1, seat=0):
    """A function that plays an episode's worth of steps. Every step is a turn, and restarts are paid for."""
    config = ECOS_CONFIG if game == "ecos" else None
    envs = spillover.vector_env(game, count, threads=threads, seat=seat, config=config, autoreset_mode="SameStep")
    envs.reset(seed=0)
    if game == "ecos":
        actions = cycle([np.broadcast_to(ECOS_ACTIONS if seat else ECOS_ACTIONS[0], envs.action_space.shape)])
    else:
        actions = cycle([envs.action_space.sample() for _ in range(2)])

    def work():
        for _ in range(EPISODE_STEPS[game]):
            envs.step(next(actions))
        return count * EPISODE_STEPS[game]

    return work


def simulate_work(game, count, threads=1):
    return lambda: len(spillover.simulate(game, seeds=range(count), threads=threads))


def parallel_work(env, fixed=None):
    env.reset(seed=0)
    samples = [{agent: env.action_space(agent).sample() for agent in env.agents} for _ in range(50)]
    actions = samples if fixed is None else [dict(zip(env.agents, fixed, strict=True))] * len(samples)

    def work():
        for joint in actions:
            env.step(joint)
            if not env.agents:
                env.reset()
        return len(actions)

    return work


def against_yardstick(game, cache):
    work, self_play = vector_work(game, ENVS[game]), vector_work(game, ENVS[game], seat="all")
    has_yardsticks = "SPILLOVER_YARDSTICK_DIR" in os.environ
    ours, all_seats, episodes = medians(
        lambda: rate(work), lambda: rate(self_play), lambda: has_yardsticks and yardstick_speed(game, cache)
    )
    theirs = episodes * statistics.mean(spillover.play(game, seed=seed).turn for seed in range(30))
    beside = f"yardstick {theirs:>10,.0f}  ratio {ours / theirs:.2f}" if theirs else "(no SPILLOVER_YARDSTICK_DIR)"
    return f"{ours:>10,.0f}  {beside}  every seat learning {all_seats:>8,.0f}"


def seconds_a_turn(game, count, seat, config, fixed, steps):
    import time

    import numpy as np

    import spillover

    envs = spillover.vector_env(game, count, seat=seat, config=config, autoreset_mode="SameStep")
    envs.reset(seed=0)
    actions = np.broadcast_to(fixed, envs.action_space.shape) if fixed else envs.action_space.sample()
    envs.step(actions)
    started = time.process_time()
    for _ in range(steps):
        envs.step(actions)
    return (time.process_time() - started) / (steps * count)


def against_release(game):
    def speedup(seat):
        options = (
            (ECOS_CONFIG, (ECOS_ACTIONS if seat else ECOS_ACTIONS[0]).tolist()) if game == "ecos" else (None, None)
        )
        return beside_release(seconds_a_turn, game, ENVS[game], seat, *options, 10 * EPISODE_STEPS[game]).speedup

    return f"one learner {speedup(0):.2f}  every seat learning {speedup('all'):.2f}"


def against_mpe2(game):
    options, fixed = ({"config": ECOS_CONFIG}, ECOS_ACTIONS) if game == "ecos" else ({}, None)
    work = parallel_work(spillover.parallel_env(game, **options), fixed)
    spread = parallel_work(simple_spread_v4.parallel_env())
    ours, theirs = medians(lambda: rate(work), lambda: rate(spread))
    return f"{ours:>10,.0f}  simple_spread {theirs:>6,.0f}  ratio {ours / theirs:.1f}"


def evaluate_against_stepping(game):
    """Every table that it plays counts, the opponents' own included."""
    count, config = ENVS[game], ECOS_CONFIG if game == "ecos" else None
    envs = spillover.vector_env(game, count, config=config)
    actions = np.tile(ECOS_ACTIONS[0], (count, 1)) if game == "ecos" else envs.action_space.sample()

    def evaluating():
        rl.evaluate(game, lambda observations: actions, seeds=range(count), seat=0, config=config, num_envs=count)
        return 2 * count

    stepping = vector_work(game, count)
    evaluating()
    ours, turns = medians(lambda: rate(evaluating), lambda: rate(stepping))
    return f"{ours:>10,.0f}  against vector_env {ours * EPISODE_STEPS[game] / turns:.2f}"


def in_two_processes(work):
    context = multiprocessing.get_context("fork")
    ready, rates = context.Barrier(2), context.SimpleQueue()

    def measure():
        work()  # takes its own copy of the memory
        ready.wait()
        rates.put(rate(work, time.perf_counter))

    processes = [context.Process(target=measure) for _ in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
        assert process.exitcode == 0
    return rates.get() + rates.get()


def two_against_one(make_work, game, count):
    alone, shared = make_work(game, count), make_work(game, count, threads=2)
    alone()
    shared()
    rounds = [
        (rate(alone, time.perf_counter), rate(shared, time.perf_counter), in_two_processes(alone))
        for _ in range(THREAD_ROUNDS)
    ]
    threads, processes = np.median([(threads / one, processes / one) for one, threads, processes in rounds], axis=0)
    return f"two threads {threads:.2f}  two processes {processes:.2f}"


def growth(game, count):
    tracemalloc.start()
    work = vector_work(game, count)
    started = time.process_time()
    turns = work()
    seconds = time.process_time() - started
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    speed = turns / seconds if seconds > SECONDS else rate(work)
    return f"{count:>6,} envs  {1e6 / speed:>7.2f} us a turn  {peak / count / 1024:>5.1f} KiB an env"


def table(title, row):
    print(title)
    for game in ENVS:
        print(f"  {game:<10} {row(game)}", flush=True)


def main():
    print(f"Medians of {ROUNDS} alternating rounds, and of {THREAD_ROUNDS} for threads")
    with tempfile.TemporaryDirectory() as cache:
        table("vector_env, turns per CPU second on one thread", lambda game: against_yardstick(game, cache))
    table("vector_env, against the release", against_release)
    table("parallel_env, joint steps per CPU second", against_mpe2)
    table("rl.evaluate, episodes per CPU second", evaluate_against_stepping)
    table(
        "vector_env, against one thread, by the wall clock",
        lambda game: two_against_one(vector_work, game, 4 * ENVS[game]),
    )
    table("simulate, likewise", lambda game: two_against_one(simulate_work, game, BATCH[game]))
    table("vector_env as it grows", lambda game: f"\n{'':13}".join(growth(game, count) for count in SIZES[game]))
