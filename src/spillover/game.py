"""What a game must provide. Nothing outside a game's own package knows more about it than this."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol, TypeVar

from spillover.config import BaseConfig
from spillover.engine import BaseAction, BaseSeen, Engine
from spillover.errors import InputError, brief
from spillover.match import AnyMatch, Decision, Json
from spillover.recording import Recording


@dataclass(frozen=True)
class Bot:
    summary: str

    choose: Callable[[Any, Any, int], None]
    """The kernel `choose(seen, action, dice)` fills in an action that starts as zeros. `dice` is for `draw`."""

    reads: int = 0
    """The optional parts of `seen` that it needs, as the bits that the engine's observe kernels take."""

    say: Callable[[Any, Any], str] | None = None
    """`say(seen, action)`: what it tells the table of its choice, as its reply's `say`. A batch never asks."""

    large: bool = False
    """It is slow to compile, so only a table that seats a large bot has them compiled in."""


@dataclass(frozen=True)
class Clocks:
    """A game's own time limits, in seconds."""

    decision: float
    last_turn_start: float
    """No turn starts later than this. The episode ends on its deadline instead."""

    lobby: float
    pause_after_turn: float = 0
    shortest_turn: float = 0


class Prompter(Protocol):
    """Asks a person for one value, until it is valid."""

    def number(self, label: str, low: int, high: int, default: int) -> int: ...
    def choice(self, label: str, options: Sequence[str], default: str) -> str: ...
    def text(self, label: str) -> str: ...


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """How the game is explained to whoever plays it. None of it may depend on the seed or on a player's name."""

    version: int
    """Goes up whenever the wording changes, because a model's scores depend on it."""

    text: Callable[[Any], str]
    """`text(config)`: the goal, the rules, what a seat sees and how it replies. The same for every seat and turn."""

    constants: Callable[[Any], Json]
    """`constants(config)`: every public number of the rules, as data."""

    reply_schema: Callable[[Json], Json]
    """`reply_schema(view)`: a JSON Schema, strict in OpenAI's sense, that only valid replies fit."""

    describe: Callable[[Json], str]
    """`describe(view)`: the view as plain text for a terminal."""

    interview: Callable[[Json, Prompter], Json]
    """`interview(view, prompter)`: a person's reply, asked for dial by dial."""

    rulebook: Callable[[Any], str] | None = None
    """`rulebook(config)`: the rules for a person, in Markdown with tables. Without it, the page shows `text`."""

    variants: Mapping[str, str] = field(default_factory=dict)
    """A sentence on each variant, for a person who is choosing one."""


@dataclass(frozen=True, kw_only=True)
class ReplayFormat:
    magic: bytes
    """The eight bytes that start this game's replay files."""

    game_name: str

    short_action: int | None = None
    """How many integers an action had before fields were added to it. While those are 0, it is stored without them."""

    original_records: Callable[[AnyMatch], Iterable[tuple[int, Json]]] = lambda match: ()
    """Chat records that the original's reader needs in our files, each with the number of ticks run before it.

    While a game is played, the match may open at a later turn than the first, so number a turn by its state.
    """

    not_recomputed: frozenset[str] = frozenset()
    """The keys of the results that are taken as recorded, in an original's file."""

    read_original: Callable[[Json], Recording | None] = lambda document: None
    """Read a replay that the original wrote; None if it is another game's. It may raise pydantic's ValidationError.

    The document is the file's JSON or, for the binary container, `{"magic", "gameName", "gameVersion", "config",
    "chats", "hashes"}`, with the chats that are JSON objects and the hash of each tick from the first.
    """


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str
    summary: str

    package: str
    """The game's Python package, in which `part` looks."""

    config: type[BaseConfig]
    engine: Engine
    briefing: Briefing
    replay_format: ReplayFormat

    rules_version: Callable[[Any], str] = lambda config: "1"
    """Changes only with behaviour. A replay of another version is refused."""

    unused_measures: Callable[[Any], Collection[str]] = lambda config: ()
    """`unused_measures(config)`: those of rules that the config turns off. Batches and leagues leave them out."""

    shared_score: bool = False
    """All seats win or lose together."""

    bots: Mapping[str, Bot]
    fallback_bot: str

    fallback: Callable[[AnyMatch, int], Decision] | None = None
    """`fallback(match, seat)`, where that is recorded otherwise than the fallback bot's reply would be."""

    stop_endings: tuple[str, ...] = ("deadline",)
    """The ways in which an episode can be ended from outside."""

    clocks: Callable[[Any], Clocks]

    view: Callable[[AnyMatch, int], Json]
    """`view(match, seat)`: all that the seat is shown, as JSON that shares nothing with any other view."""

    read_view: Callable[[Json], BaseSeen]
    """The record that the observe kernels would have filled, from the view alone."""

    read_reply: Callable[[AnyMatch, int, Mapping[Any, Any]], Decision]
    """`read_reply(match, seat, reply)`, for an object of any content. It raises InvalidReplyError and nothing else."""

    write_reply: Callable[[Any, Any], Json]
    """`write_reply(seen, action)`: the reply that has the effect of this action."""

    read_bot_action: Callable[[Any], Decision] | None = None
    """`read_bot_action(action)`: the decision that a silent bot's reply would be read as. It spares writing one."""

    results: Callable[[AnyMatch], Json]
    """The results document, with `names`, `scores` and `reason`. The reason is empty until the end."""

    events: Callable[[AnyMatch], list[Json]]

    aliases: Callable[[AnyMatch], list[str]]
    """What each seat is called inside the game, in words that a spectator understands."""

    headline: Callable[[AnyMatch], str]
    """One line on where the last turn left things. It holds only what every seat knows."""

    @property
    def seats(self) -> int:
        return self.engine.seats

    def measure_names(self, config: BaseConfig) -> list[str]:
        unused = self.unused_measures(config)
        return [name for name in self.engine.measures.dtype.names or () if name not in unused]

    def part(self, name: str) -> Any:
        """What the game offers one feature, loaded only when that is used; None if the game has no such module.

        `board` (for the viewer), `dialect` (for the server), `learning` (for the environments) and `study` (for leagues
        and reviews) are modules of the game's package. Each holds one object, named as the module is but in capitals.
        """
        module = f"{self.package}.{name}"
        return getattr(import_module(module), name.upper()) if find_spec(module) else None


def as_chosen(action: BaseAction) -> Decision:
    """A game's `read_bot_action`, if its bots' replies are read back as the very same actions."""
    return Decision(action.to_integers(), source="bot")


T = TypeVar("T")


def fill_table(game: Game, seats: Iterable[T] | None, fill: T | None) -> list[T | str]:
    """`seats` in order, then `fill` or the game's fallback bot in every seat left."""
    if seats is not None and (isinstance(seats, str) or not isinstance(seats, Iterable)):
        raise InputError(f"Seats are given as a list, such as [{brief(seats)}].")
    taken: list[T | str] = [] if seats is None else list(seats)
    if len(taken) > game.seats:
        raise InputError(f"Too many seats: {game.name} has {game.seats}, but {len(taken)} were given.")
    return taken + [game.fallback_bot if fill is None else fill] * (game.seats - len(taken))
