"""Environments for reinforcement learning. Importing this registers a Gymnasium id for every installed game."""

import re

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"Spillover's environments need {error.name}. Install the extra `rl`: pip install 'spillover[rl]'",
        name=error.name,
    ) from error

from spillover.games import game_names
from spillover.rl.encoding import as_seat
from spillover.rl.evaluation import evaluate
from spillover.rl.parallel import parallel_env
from spillover.rl.vector import vector_env

__all__ = ["as_seat", "evaluate", "parallel_env", "vector_env"]

for _game in game_names():
    gymnasium.register(
        re.sub(r"[\W_]", "", _game.title()) + "-v0",
        entry_point="spillover.rl.single:SingleEnv",
        vector_entry_point="spillover.rl.vector:vector_env",
        kwargs={"game": _game},
    )
