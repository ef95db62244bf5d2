"""An episode so far, as an immutable value: who plays, what they decided, and the state after each turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Generic, Literal, Self, TypeVar

from spillover.config import BaseConfig
from spillover.engine import LONGEST_STRETCH, BaseState, Engine, Stretch
from spillover.kernels import EventLog
from spillover.kernels.events import FULL_LOG

Json = dict[str, Any]
Source = Literal["bot", "player", "retry", "fallback"]
PlayerKind = Literal["bot", "code", "model", "human", "remote"]

ConfigT = TypeVar("ConfigT", bound=BaseConfig)
StateT = TypeVar("StateT", bound=BaseState)


@dataclass(frozen=True)
class Player:
    name: str
    kind: PlayerKind = "code"
    absent: bool = False
    """It never connected, or dropped out for good."""

    bot: str = ""
    """The built-in bot that it is, whatever it is called."""


@dataclass(frozen=True)
class Stint:
    """Who played a match before others took it over."""

    last_turn: int
    players: tuple[Player, ...]


@dataclass(frozen=True)
class Decision:
    """What one seat did in one turn."""

    action: tuple[int, ...]
    """The game's action record, as flat integers."""

    say: str = ""
    notes: str = ""

    corrected: bool = False
    """Part of the reply was clamped, dropped or repaired."""

    idle: bool = False
    """The reply was valid, but ordered nothing."""

    source: Source = "player"
    """A built-in bot; a player at the first try or at the second; or the fallback bot in a player's stead."""

    cause: str = ""
    """Why the fallback played: a word such as `timeout`, `parse_error` or `disconnected`."""

    latency_ms: int = 0


@dataclass(frozen=True)
class Stop:
    """An ending from outside the rules, between two turns."""

    ending: str = "deadline"
    cause: str = ""


@dataclass(frozen=True)
class Turn(Generic[StateT]):
    decisions: tuple[Decision, ...]
    hashes: tuple[int, ...]
    state: StateT
    """As the turn left it. Nothing writes to it again, so copies of a match share it."""


@dataclass(frozen=True)
class Match(Generic[ConfigT, StateT]):
    engine: Engine
    config: ConfigT
    players: tuple[Player, ...]
    opening: StateT
    turns: tuple[Turn[StateT], ...] = ()
    stop: Stop | None = None

    earlier: tuple[Stint, ...] = ()

    run: str = ""
    """A random name that its replay and its transcript share. Empty where there is no transcript."""

    @classmethod
    def start(cls, engine: Engine, config: ConfigT, players: Sequence[Player] | None = None) -> Self:
        state: Any = engine.state()
        engine.reset(state, config.params(), config.seed)
        engine.update_hash(state)
        return cls(engine, config, tuple(players or map(Player, config.players)), state)

    @property
    def state(self) -> StateT:
        return self.turns[-1].state if self.turns else self.opening

    @property
    def states(self) -> list[StateT]:
        """The opening state, and the one after each turn."""
        return [self.opening, *(turn.state for turn in self.turns)]

    @property
    def done(self) -> bool:
        return self.stop is not None or bool(self.state.done)

    @property
    def reason(self) -> str:
        """`complete`, or the ending that stopped it from outside; empty while it runs."""
        if self.stop:
            return self.stop.ending
        return "complete" if self.done else ""

    @property
    def hashes(self) -> list[int]:
        return [value for turn in self.turns for value in turn.hashes]

    @property
    def scores(self) -> list[float]:
        return [self.engine.score(self.state, seat) for seat in range(self.engine.seats)]

    def players_in(self, turn: int) -> tuple[Player, ...]:
        """Turns count from 1."""
        return next((stint.players for stint in self.earlier if turn <= stint.last_turn), self.players)

    def at(self, turn: int) -> Self:
        """The match as it stood after that many turns."""
        earlier = tuple(stint for stint in self.earlier if stint.last_turn < turn)
        return replace(self, turns=self.turns[:turn], stop=None, players=self.players_in(turn), earlier=earlier)

    def taken_over(self, players: Sequence[Player]) -> Self:
        """The match with these players from its next turn on."""
        so_far = self.at(len(self.turns))
        stints = [Stint(len(self.turns), so_far.players)] if self.turns else []
        return replace(so_far, players=tuple(players), earlier=(*so_far.earlier, *stints))

    def decisions_of(self, seat: int) -> list[Decision]:
        return [turn.decisions[seat] for turn in self.turns]

    def latest_notes(self, seat: int) -> str:
        """The last notes that were not empty."""
        return next((notes for turn in reversed(self.turns) if (notes := turn.decisions[seat].notes)), "")

    def after(self, decisions: Sequence[Decision]) -> Self:
        """The match one turn on. The actions must be within the engine's limits."""
        state = self.state.copy()
        corrections = self.engine.install(state, [decision.action for decision in decisions])
        installed = tuple(
            replace(decision, corrected=True) if corrected else decision
            for decision, corrected in zip(decisions, corrections, strict=True)
        )
        hashes = tuple(chain(*self._run_turn(state, FULL_LOG, LONGEST_STRETCH)))
        return replace(self, turns=(*self.turns, Turn(installed, hashes, state)))

    def ticks(self) -> Iterator[tuple[StateT, list[list[int]]]]:
        """Play the match again, and yield the state and the event rows of each tick. The next tick reuses the state."""
        state, log = self.opening.copy(), EventLog()
        for turn in self.turns:
            self.engine.install(state, [decision.action for decision in turn.decisions])
            for _ in self._run_turn(state, log, 1):
                yield state, log.drain()

    def _run_turn(self, state: StateT, log: EventLog, ticks_at_once: int) -> Iterator[list[int]]:
        """Yields the hashes of each stretch of ticks."""
        stretch, turn_is_over = Stretch(), False
        while not turn_is_over:
            turn_is_over = self.engine.run_ticks(state, log, ticks_at_once, stretch)
            yield stretch.hashes.tolist()[: stretch.count]
        state.turn += 1


AnyMatch = Match[Any, Any]
