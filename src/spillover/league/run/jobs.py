"""Playing a league's episodes. A job holds plain data only, so that it can be sent to another process or machine."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from spillover import replay
from spillover.bots.batch import Batch
from spillover.config import BaseConfig
from spillover.errors import SeatError, SpilloverError
from spillover.game import Game
from spillover.games import find_game
from spillover.league.spec import Contest, Lineup, Seeds, Values
from spillover.league.store.results import Conduct, Places, Played, Scored
from spillover.match import AnyMatch, Decision, Json, Match
from spillover.referee.turns import Referee, Watcher
from spillover.seats.base import Seat
from spillover.seats.code.importer import Code
from spillover.seats.model.connections import Connections
from spillover.seats.model.options import Model
from spillover.seats.spec import DEFAULT_WAIT
from spillover.study import study_of
from spillover.util.terminal import one_line
from spillover.util.threads import in_daemon_thread, run_to_end


@dataclass(frozen=True)
class Rules:
    game: str
    config: Json
    version: str

    @classmethod
    def of(cls, contest: Contest) -> Self:
        return cls(contest.game, contest.config, contest.rules_version)

    def load(self, **given: object) -> tuple[Game, BaseConfig]:
        game = find_game(self.game)
        config = game.config.resolve(self.config | {"seed": 0} | given)
        if (version := game.rules_version(config)) != self.version:
            raise SpilloverError(f"The league plays {self.game} by rules version {self.version}, not {version}.")
        return game, config


def places_for(game: Game, config: BaseConfig, seeds: Sequence[int]) -> Places:
    places = np.tile(np.arange(game.seats, dtype=np.uint8), (len(seeds), 1))
    if dealt := study_of(game).places:
        state, params = game.engine.state(), config.params()
        for row, seed in zip(places, seeds, strict=True):
            game.engine.reset(state, params, seed)
            row[:] = list(dealt(state))
    return places


@dataclass(frozen=True)
class BotJob:
    """Episodes of built-in bots, for the batch kernels. The lineups name bots, not players."""

    rules: Rules
    background: Lineup
    """By seat. A seat that no lineup here leaves to the background may be None."""

    lineups: list[Lineup]
    lineup_numbers: NDArray[np.intp]
    seeds: Seeds

    def __call__(self) -> Scored:
        game, config = self.rules.load()
        seeds, seed_numbers = np.unique(self.seeds, return_inverse=True)
        places = places_for(game, config, seeds.tolist())[seed_numbers]
        scores, measures = np.zeros(places.shape), game.engine.measures.array(len(places))
        bots, tables = list(game.bots), self._tables(game, places)
        distinct, table_numbers = np.unique(tables, axis=0, return_inverse=True)
        for number, table in enumerate(distinct):
            rows = np.flatnonzero(table_numbers.ravel() == number)
            # Repeats, and a player that is the background's own bot, give the same episode many times.
            once, spread = np.unique(self.seeds[rows], return_inverse=True)
            batch = Batch(game, config, [bots[bot] for bot in table], once, measures=True)
            batch.run(1, None)
            scores[rows], measures[rows] = batch.scores[spread], batch.measures[spread]
        return _by_place(places, scores, measures[game.measure_names(config)])

    def _tables(self, game: Game, places: Places) -> NDArray[np.intp]:
        """Episodes by seats: the number of the bot that sits there."""
        number = {None: -1} | {name: index for index, name in enumerate(game.bots)}
        by_place = np.array([[number[bot] for bot in lineup] for lineup in self.lineups])
        by_seat = np.take_along_axis(by_place[self.lineup_numbers], places, axis=1)
        return np.where(by_seat < 0, [number[bot] for bot in self.background], by_seat)


def _by_place(places: Places, scores: Values, measures: NDArray[np.void]) -> Scored:
    seat_at = np.argsort(places, axis=1)
    fields: list[NDArray[Any]] = [measures[name] for name in measures.dtype.names or ()]
    columns = [np.take_along_axis(field, seat_at, axis=1) if field.ndim > 1 else field[:, None] for field in fields]
    return Scored(
        places, np.take_along_axis(scores, seat_at, axis=1), np.hstack([np.zeros((len(places), 0)), *columns])
    )


@dataclass
class Timekeeper(Watcher):
    """Ends an episode in which a seat ran out of time, unless the game's clocks are part of the test."""

    names: Sequence[str]
    timed: bool

    def decided(self, seat: int, decision: Decision) -> None:
        if decision.cause == "timeout" and not self.timed:
            raise SeatError(f"Seat {seat} ({self.names[seat]}) did not answer in time. --wait allows more.")

    def notice(self, text: str) -> None:
        """A league counts what goes wrong at a seat, and does not log each case."""


@dataclass(frozen=True)
class TableJob:
    """One episode under a referee. Names and choices go by seat."""

    rules: Rules
    seed: int
    names: list[str]
    choices: list[str | Model | Code] = field(repr=False)
    timed: bool = False
    wait: float = DEFAULT_WAIT

    def __call__(self) -> Played:
        return played_from(run_to_end(self.play(Connections())))

    async def play(self, connections: Connections, wrap: Callable[[int, Seat], Seat] = lambda _, seat: seat) -> Referee:
        game, config = self.rules.load(seed=self.seed, players=self.names)
        match: AnyMatch = Match.start(game.engine, config)
        clocks, watcher = game.clocks(config) if self.timed else None, Timekeeper(self.names, self.timed)
        make = partial(Referee, game, match, self.choices, connections, clocks=clocks, wait=self.wait, watcher=watcher)
        is_slow_to_start = any(isinstance(choice, Code) for choice in self.choices)
        referee = await in_daemon_thread(make) if is_slow_to_start else make()
        for number, (name, seat) in enumerate(zip(self.names, referee.seats, strict=True)):
            seat.name = seat.name if seat.kind == "bot" else name
            referee.seats[number] = wrap(number, seat)
        await referee.run()
        return referee


def played_from(referee: Referee) -> Played:
    game, match = referee.game, referee.match
    places, measures = places_for(game, match.config, [match.config.seed]), game.engine.measures.array(1)
    game.engine.measure(match.state, game.engine.measures(measures[0]))
    conduct = [
        _conduct(referee, match, seat, place)
        for seat, place in enumerate(places[0].tolist())
        if match.players[seat].kind != "bot"
    ]
    scored = _by_place(places, np.array([match.scores], float), measures[game.measure_names(match.config)])
    return Played(scored, conduct, replay.encode(game, match, {}), json.dumps(referee.transcript.lines()).encode())


def _conduct(referee: Referee, match: AnyMatch, seat: int, place: int) -> Conduct:
    decisions, attempts = match.decisions_of(seat), referee.transcript.attempts(seat)
    own = [decision for decision in decisions if decision.source != "fallback"]
    served_by = dict.fromkeys(one_line(attempt.model) for attempt in attempts if attempt.model)
    failed = (entry for entry in referee.transcript.of_seat(seat) if entry.source == "fallback")
    problem = next((entry.attempts[-1].problem for entry in failed), None)
    return Conduct(
        place=place,
        player=match.players[seat].name,
        decisions=len(decisions),
        retried=len(attempts) - len(decisions),
        fallback=len(decisions) - len(own),
        corrected=sum(decision.corrected for decision in own),
        idle=sum(decision.idle for decision in own),
        **vars(referee.transcript.usage(seat)),
        served_by="\n".join(served_by) or None,
        problem=problem and one_line(problem),
    )
