"""Giving a fork the random generators that a new process would have: as seeded, or else with new entropy."""

import copy
import gc
import random
import secrets
import sys
from typing import Any
from weakref import WeakSet


class Generators:
    """Made before a player's code loads, to see which of its generators are seeded by the system."""

    def __init__(self) -> None:
        self._global: random.Random = random.seed.__self__  # type: ignore[attr-defined]
        self._global_state = random.getstate()
        self._unseeded = WeakSet([self._global])
        self._entropy: set[int] = set()
        self._unseeded_in_numpy: list[Any] = []
        seed, randbits = random.Random.seed, secrets.randbits

        def watched_seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            (self._unseeded.add if a is None else self._unseeded.discard)(generator)
            seed(generator, a, version)

        def watched_randbits(count: int) -> int:
            self._entropy.add(bits := randbits(count))
            return bits

        random.Random.seed = watched_seed  # type: ignore[assignment]
        random.seed = self._global.seed
        secrets.randbits = watched_randbits  # type: ignore[assignment]  # NumPy's source of entropy

    def note_loaded(self) -> bool:
        """Returns whether loading was repeatable. A draw from an unseeded generator would be the same in all forks."""
        drew = self._global in self._unseeded and random.getstate() != self._global_state
        self._global_state, self._found_unseeded = random.getstate(), list(self._unseeded)
        if numpy := sys.modules.get("numpy.random"):
            for found in gc.get_objects():
                if issubclass(type(found), numpy.BitGenerator) and self._is_entropy(found.seed_seq):
                    self._unseeded_in_numpy.append(found)
                    drew |= copy.deepcopy(found).random_raw() != type(found)(found.seed_seq).random_raw()
        return not drew

    def renew(self) -> None:
        """In the fork."""
        random.setstate(self._global_state)  # forking reseeds it
        for generator in self._found_unseeded:
            generator.seed()
        for bits in self._unseeded_in_numpy:
            bits.state = type(bits)().state
        if (torch := sys.modules.get("torch")) and torch.initial_seed() >= 2**32:  # wider than a seed that is typed
            torch.seed()

    def _is_entropy(self, seed_sequence: object) -> bool:
        entropy = getattr(seed_sequence, "entropy", None)
        return isinstance(entropy, int) and entropy in self._entropy
