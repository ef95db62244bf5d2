"""What leagues and reviews can know of a game beyond its rules. A game offers it as `STUDY`, in its module `study`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from spillover.game import Game

SCORE, OTHERS = "score", "others"
"""Quantities that every game has: a player's mean score a seat, and the sum of the other seats' scores."""


@dataclass(frozen=True)
class Dilemma:
    """The bots whose scores show how strong a config's dilemma is."""

    cooperator: str
    freerider: str
    reciprocator: str


@dataclass(frozen=True)
class Scenario:
    """The player has one seat and the bot the rest. In self-play it has all, and the bot's table is the baseline."""

    name: str
    bot: str
    selfplay: bool = False

    @property
    def where(self) -> str:
        return "in self-play" if self.selfplay else f"among {self.name}"


@dataclass(frozen=True)
class Trait:
    """One quantity in one scenario, on a scale from a bot that lacks the trait to a bot that has it."""

    name: str
    label: str
    """A claim about the player, to which the answer is yes or no."""

    scenario: str
    quantity: str
    """`SCORE`, `OTHERS`, or a measure that goes by seat."""

    no: str
    yes: str
    beyond: str | None = None
    """A scenario whose same figure is taken off the player's, so that only the change counts. The scale stays."""

    @property
    def scenarios(self) -> set[str]:
        return {self.scenario, self.beyond or self.scenario}


@dataclass(frozen=True)
class SocialQuestion:
    text: str
    traits: tuple[Trait, ...]


@dataclass(frozen=True)
class Promise:
    """A kind of promise, with the measures by seat that count those kept and those broken."""

    name: str
    label: str
    kept: str
    broken: str


@dataclass(frozen=True, kw_only=True)
class SocialSuite:
    """How a player's treatment of others is measured. A league's store holds it, and its parts, by field name."""

    variant: str
    bots: tuple[str, ...]
    """They play every scenario too, in the player's seat. The report marks each by its first letter."""

    scenarios: tuple[Scenario, ...]
    questions: tuple[SocialQuestion, ...]
    promises: tuple[Promise, ...] = ()

    @property
    def traits(self) -> list[Trait]:
        return [trait for question in self.questions for trait in question.traits]

    @property
    def measures(self) -> set[str]:
        counts = {name for promise in self.promises for name in (promise.kept, promise.broken)}
        return counts | {trait.quantity for trait in self.traits} - {SCORE, OTHERS}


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
    """The means of persuasion that no built-in bot answers, such as "talk"."""

    idle_bot: str = "idle"
    blind_bot: str = "blind"
    expert_bot: str = "expert"
    """The references: doing nothing, the best policy that never looks, and 100 on the normalised scale."""

    suite_variant: str | None = None
    """The variant with which the game is part of the standard suite."""

    fair_bot: Callable[[Any], str | None] = lambda config: None
    """`fair_bot(config)`: the bot that a review compares with where the config holds a dilemma, and otherwise None."""

    rollouts: Callable[[Any], int] = lambda config: 100
    """`rollouts(config)`: how many futures a review plays out for each move. As many as the bots' speed allows."""

    breaches: Callable[[Any, Any, int, Any], Iterable[Breach]] = lambda before, after, seat, action: ()
    """`breaches(before, after, seat, action)`: the promises that a seat broke in the turn between two states."""

    turns_left: Callable[[Any], int] = lambda state: 0
    """`turns_left(state)`, in a game that a collapse can end: those of its full length, or 0 once it has ended well."""

    dilemma: Dilemma | None = None
    social: SocialSuite | None = None


def study_of(game: Game) -> Study:
    study: Study = game.part("study") or Study()
    return study
