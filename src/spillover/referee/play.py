"""One whole episode, with anyone in its seats."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spillover.episode import Episode, episode_of, file_of
from spillover.errors import CostLimitError, SpilloverError
from spillover.games import find_game
from spillover.referee.files import RecordFiles
from spillover.referee.start import seats_from, starting_match
from spillover.referee.turns import Referee, Watcher
from spillover.seats.model.account import Account
from spillover.seats.model.connections import Connections
from spillover.seats.spec import DEFAULT_WAIT, SeatChoice
from spillover.util.threads import run_to_end


def play(
    game: str,
    seats: Sequence[SeatChoice] | None = None,
    *,
    fill: SeatChoice | None = None,
    variant: str | None = None,
    seed: int | None = None,
    config: Mapping[str, Any] | None = None,
    start: Episode | None = None,
    out: str | os.PathLike[str] | None = None,
    timed: bool = False,
    wait: float = DEFAULT_WAIT,
    max_cost: float | None = None,
) -> Episode:
    """Play one episode and return it, finished.

    `seats` are filled in order, and the rest by `fill` or the game's fallback bot. With `out`, the replay is written
    there and the transcript beside it, as the game goes on. With `start`, that episode is played on, and its built-in
    bots keep the seats that are left. A seat that cannot play raises SeatError. That error, and that of a limit of cost
    or a failed write, holds what was played as its `episode`.
    """
    rules = find_game(game)
    match = starting_match(rules, start, config, variant, seed)
    source = None if start is None else file_of(start)
    referee = Referee(
        rules,
        match,
        seats_from(rules, match, seats, fill, Watcher().notice),
        Connections(Account(max_cost), seats=rules.seats),
        clocks=rules.clocks(match.config) if timed else None,
        wait=wait,
        files=None if out is None else RecordFiles(rules, Path(out), source),
    )
    try:
        try:
            play_alone(referee)
        finally:
            referee.save()
    except (SpilloverError, OSError) as error:
        vars(error)["episode"] = _episode_of(referee, source)
        raise
    return _episode_of(referee, source)


def _episode_of(referee: Referee, source: Path | None) -> Episode:
    return episode_of(referee.game, referee.match, file=referee.files.replay if referee.files else source)


def play_alone(referee: Referee) -> None:
    """Run a referee that shares its connections with no other, from ordinary code."""

    async def run() -> None:
        async with referee.connections:
            await referee.run()

    try:
        run_to_end(run())
    except (KeyboardInterrupt, CostLimitError) as reason:
        referee.stop("cost limit" if isinstance(reason, CostLimitError) else "interrupted")
        raise
