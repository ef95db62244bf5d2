"""One whole episode, with anyone in its seats."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spillover.config import BaseConfig
from spillover.episode import Episode, episode_of
from spillover.errors import CostLimitError, InputError, brief
from spillover.game import Game
from spillover.loops import run_to_end
from spillover.record_files import RecordFiles
from spillover.referee import Referee, Watcher
from spillover.registry import find_game
from spillover.seating import fill_table
from spillover.seats.choosing import DEFAULT_WAIT, SeatChoice, make_seat
from spillover.seats.model.account import Account
from spillover.seats.model.connections import Connections


def play(
    game: str,
    seats: Sequence[SeatChoice] | None = None,
    *,
    fill: SeatChoice | None = None,
    variant: str | None = None,
    seed: int | None = None,
    config: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    timed: bool = False,
    wait: float = DEFAULT_WAIT,
    max_cost: float | None = None,
) -> Episode:
    """Play one episode and return it, finished.

    `seats` are filled in order, and the rest by `fill` or the game's fallback bot. With `out`, the replay is written
    there and the transcript beside it, as the game goes on. A seat that cannot play raises SeatError.
    """
    rules = find_game(game)
    settings = rules.config.resolve(config, variant=variant, seed=seed)
    files = None if out is None else RecordFiles(rules, Path(out))
    sitting = Sitting(rules, settings, fill_table(rules, seats, fill), timed, wait, max_cost, files)
    try:
        return sitting.play()
    finally:
        sitting.save()


@dataclass
class Sitting:
    """A table with its seats chosen. It keeps what was played, however the run ends."""

    game: Game
    config: BaseConfig
    choices: Sequence[SeatChoice]
    timed: bool = False
    wait: float = DEFAULT_WAIT
    max_cost: float | None = None
    files: RecordFiles | None = None
    watcher: Watcher | None = None
    referee: Referee = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.wait, int | float) or not 0 < self.wait < math.inf:
            raise InputError(f"The wait must be a number of seconds above 0, not {brief(self.wait)}.")

    def play(self) -> Episode:
        try:
            run_to_end(self._play())
        except (KeyboardInterrupt, CostLimitError) as reason:
            if hasattr(self, "referee"):
                self.referee.stop("cost limit" if isinstance(reason, CostLimitError) else "interrupted")
            raise
        return episode_of(self.game, self.referee.match)

    def save(self) -> None:
        if hasattr(self, "referee"):
            self.referee.save()

    async def _play(self) -> None:
        async with Connections(Account(self.max_cost), seats=self.game.seats) as connections:
            seats = [
                make_seat(choice, self.game, self.config, seat, connections, self.wait)
                for seat, choice in enumerate(self.choices)
            ]
            clocks = self.game.clocks(self.config) if self.timed else None
            options: Any = {"clocks": clocks, "wait": self.wait, "files": self.files, "watcher": self.watcher}
            self.referee = Referee(self.game, self.config, seats, **options)
            await self.referee.run()
