"""Where a referee starts: at a new match, or at one that is played on, and with whom."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from spillover.bots.builtin import bot_of
from spillover.episode import Episode, match_of
from spillover.errors import InputError
from spillover.game import Game, fill_table
from spillover.match import AnyMatch, Match
from spillover.referee.files import is_finished

T = TypeVar("T")
SAME = "same"


def starting_match(
    game: Game, start: Episode | None, config: Mapping[str, Any] | None, variant: str | None, seed: int | None
) -> AnyMatch:
    if start is None:
        return Match.start(game.engine, game.config.resolve(config, variant=variant, seed=seed))
    match = match_of(start)
    if start.game != game.name:
        raise InputError(f"That is an episode of {start.game}, not of {game.name}.")
    if config or variant is not None or seed is not None:
        raise InputError("An episode that is played on keeps its variant, seed and config, so give none of them.")
    if is_finished(match):
        last = len(match.turns) - (match.stop is None)
        raise InputError(f"That episode is finished. Play on from one of its turns, 0 to {last}.")
    return match.at(len(match.turns))


def seats_from(
    game: Game,
    match: AnyMatch,
    seats: Sequence[T] | None,
    fill: T | None,
    tell: Callable[[str], None],
    stand_in: str | None = None,
) -> list[T | str]:
    """`seats`, then `fill`. In any seat left, or given as `same`, a built-in bot plays on, and otherwise `stand_in`."""
    choices: list[Any] = fill_table(game, seats, SAME if fill is None else fill)
    for seat, player in enumerate(match.players):
        if isinstance(choices[seat], str) and choices[seat] == SAME:
            choices[seat] = bot_of(game, player) or stand_in or game.fallback_bot
            if match.turns and not bot_of(game, player) and not stand_in:
                tell(f"Seat {seat} was {player.name}'s. The fallback bot, {game.fallback_bot}, plays on in it.")
    return choices
