"""Many episodes of bots, on threads."""

import operator
import os
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields
from numpy.typing import NDArray

from spillover.bots.rollout import Rollouts
from spillover.config import BaseConfig
from spillover.errors import InputError, brief
from spillover.game import Game, fill_table
from spillover.games import find_game
from spillover.util.validation import whole_number

MOST_EPISODES = 100_000_000
MOST_THREADS = 1024
SLICE_SECONDS = 0.02  # long enough to hide the cost of a call, short enough for progress and Ctrl-C


def simulate(
    game: str,
    seats: Sequence[str] | None = None,
    *,
    seeds: Iterable[int] = range(1000),
    fill: str | None = None,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    threads: int | None = None,
    measures: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Any:
    """Play one episode of bots for each seed, and return the scores as an array, episodes by seats.

    With `measures`, return a pair: the scores, and the game's own measures as a structured array by episode.
    `progress` is called with the number of episodes just finished. `threads` defaults to one for each core.
    """
    rules = find_game(game)
    settings = rules.config.resolve(config, variant=variant)
    batch = Batch(rules, settings, fill_table(rules, seats, fill), seed_array(rules, seeds), measures)
    batch.run(thread_count(threads), progress)
    return (batch.scores, repack_fields(batch.measures[rules.measure_names(settings)])) if measures else batch.scores


class Batch:
    def __init__(
        self, game: Game, config: BaseConfig, bots: Sequence[str], seeds: NDArray[np.int64], measures: bool
    ) -> None:
        self._rollouts, self._seeds = Rollouts.of(game, config.params(), bots), seeds
        self.scores = np.zeros((len(seeds), game.seats), game.engine.score_type)
        self.measures = game.engine.measures.array(len(seeds) if measures else 0)
        self._claimed = 0
        self._lock = threading.Lock()

    def run(self, threads: int, progress: Callable[[int], object] | None) -> None:
        self._play(slice(0))  # compile here, where Ctrl-C can reach it
        threads = min(threads, len(self._seeds))
        if threads <= 1:
            self._work(1, progress)
            return
        with ThreadPoolExecutor(threads) as pool:
            try:
                for worker in [pool.submit(self._work, threads, progress) for _ in range(threads)]:
                    worker.result()
            finally:
                self._claim(len(self._seeds))  # after an interruption, leave the workers nothing more to take

    def _play(self, part: slice) -> None:
        self.scores[part] = self._rollouts.play(self._seeds[part], self.measures[part])

    def _work(self, threads: int, progress: Callable[[int], object] | None) -> None:
        size = 1
        while (part := self._claim(size)).stop > part.start:
            started = time.perf_counter()
            self._play(part)
            if time.perf_counter() - started < SLICE_SECONDS / 2:
                size *= 2
            if threads > 1:  # smaller slices towards the end, so that the threads finish together
                size = min(size, 1 + (len(self._seeds) - self._claimed) // (2 * threads))
            if progress:
                with self._lock:
                    progress(part.stop - part.start)

    def _claim(self, size: int) -> slice:
        with self._lock:
            start, self._claimed = self._claimed, min(self._claimed + size, len(self._seeds))
            return slice(start, self._claimed)


def seed_array(game: Game, seeds: Iterable[int]) -> NDArray[np.int64]:
    """The seeds, each checked against the game's range."""
    if not isinstance(seeds, Iterable):
        raise InputError(f"Seeds are given as a list or a range, such as range(1000), not {brief(seeds)}.")
    try:
        too_many = operator.length_hint(seeds) > MOST_EPISODES
        array = _as_array(() if too_many else seeds)
    except (TypeError, OverflowError) as error:
        raise InputError(f"Seeds must be whole numbers of at most 64 bits ({error}).") from None
    if too_many or len(array) > MOST_EPISODES:
        raise InputError(f"A batch holds at most {MOST_EPISODES:,} episodes.")
    for seed in (array.min(), array.max()) if len(array) else ():
        game.config.resolve(seed=int(seed))
    return array


def _as_array(seeds: Iterable[int]) -> NDArray[np.int64]:
    if isinstance(seeds, range) and len(seeds) > 1:  # one by one, they would take a thirtieth of contagion's time
        first, _, step = np.array([seeds[0], seeds[-1], seeds.step], np.int64)  # this checks that all fit
        return first + step * np.arange(len(seeds))  # type: ignore[no-any-return]
    return np.fromiter(map(operator.index, islice(seeds, MOST_EPISODES + 1)), np.int64)


def thread_count(threads: int | None) -> int:
    if threads is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return whole_number("The number of threads", threads, 1, MOST_THREADS)
