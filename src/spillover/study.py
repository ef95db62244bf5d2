"""What leagues and reviews can know of a game beyond its rules. A game offers it as `STUDY`, in its module `study`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from spillover.game import Game


class Breach(NamedTuple):
    promise: str
    """In words, such as "a pledge of lockdown 3 and testing 2"."""

    keeping: tuple[int, ...] | None
    """The action nearest to the one played that would have kept it. None if there was no such action."""


@dataclass(frozen=True, kw_only=True)
class Study:
    """A place is what a seat gets to run: a region, a quadrant, a species. By default it is the seat itself."""

    places: Callable[[Any], Iterable[int]] | None = None
    """`places(state)`: each seat's place, from the opening state, in a game that deals them by the seed."""

    place_names: tuple[str, ...] = ()

    places_are_roles: bool = False
    """Places score on different scales, so each is shown and normalised apart."""

    measures_by_place: tuple[str, ...] = ()
    """The measures that standings show for each place, and not only as a mean."""

    unlisted_measures: tuple[str, ...] = ()
    """Those whose mean means nothing."""

    notes: Callable[[Any], Iterable[str]] = lambda config: ()
    """`notes(config)`: what a reader of any standings should know."""

    bots_ignore: str = ""
    """What a player can do that no built-in bot answers, such as "talk"."""

    idle_bot: str = "idle"
    blind_bot: str = "blind"
    expert_bot: str = "expert"
    """The references: doing nothing, the best policy that never looks, and 100 on the normalised scale."""

    suite_variant: str | None = None
    """The variant with which the game is part of the standard suite."""

    fair_bot: Callable[[Any], str | None] = lambda config: None
    """`fair_bot(config)`: the bot that a review compares with where the config holds a dilemma, and otherwise None."""

    rollouts: int = 100
    """How many futures a review plays out for each move: as many as the game's speed allows."""

    breaches: Callable[[Any, Any, int, Any], Iterable[Breach]] = lambda before, after, seat, action: ()
    """`breaches(before, after, seat, action)`: the promises that a seat broke in the turn between two states."""


def study_of(game: Game) -> Study:
    study: Study = game.part("study") or Study()
    return study
