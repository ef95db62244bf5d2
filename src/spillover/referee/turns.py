"""The turn loop: ask every seat at once, keep the clocks, and put the fallback in for a seat with no decision."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

from spillover.bots.fallback import fallback_decision
from spillover.errors import CostLimitError, InputError, SeatError, brief
from spillover.game import Clocks, Game
from spillover.match import AnyMatch, Decision, Player, Stop
from spillover.referee.files import RecordFiles, is_finished
from spillover.referee.transcript import Transcript
from spillover.replies.open_turn import OpenTurn
from spillover.seats.ask import ask
from spillover.seats.base import Attempt, Request, Seat
from spillover.seats.clock import Clock
from spillover.seats.model.connections import Connections
from spillover.seats.spec import DEFAULT_WAIT, SeatChoice, SeatSpec, cannot_play
from spillover.util.terminal import one_line

log = logging.getLogger("spillover")

Question = Callable[[], Coroutine[Any, Any, Decision]]


class Watcher:
    """Follows a game as it is played. An exception from any of these ends the run."""

    def turn_opened(self, match: AnyMatch) -> None:
        pass

    def decided(self, seat: int, decision: Decision) -> None:
        pass

    def turn_played(self, match: AnyMatch) -> None:
        pass

    def notice(self, text: str) -> None:
        """Something went wrong at a seat. The text may quote a player."""
        log.warning("%s", one_line(text))


class Referee:
    """Plays an episode on from a match. `match` is always the episode so far, whatever ends the run.

    With `clocks`, a seat that is late gets the fallback. Without, only code does, after `wait` seconds. A seat that
    cannot play at all raises SeatError, unless the game is `live`: there, nothing that one seat does may end it.
    """

    def __init__(
        self,
        game: Game,
        match: AnyMatch,
        choices: Sequence[SeatChoice | Seat],
        connections: Connections,
        *,
        clocks: Clocks | None = None,
        wait: float = DEFAULT_WAIT,
        live: bool = False,
        files: RecordFiles | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        if not isinstance(wait, int | float) or not 0 < wait < math.inf:
            raise InputError(f"The wait must be a number of seconds above 0, not {brief(wait)}.")
        self.game, self.connections, self.files, config = game, connections, files, match.config
        specs = [choice if isinstance(choice, Seat) else SeatSpec.of(choice, game) for choice in choices]
        self.seats = seats = [
            spec if isinstance(spec, Seat) else spec.seat(game, config, number, connections, wait)
            for number, spec in enumerate(specs)
        ]
        is_named = config.names_its_players and not match.turns
        names = config.players if is_named else [seat.name for seat in seats]
        self.match: AnyMatch = match.taken_over(
            [Player(name, seat.kind, bot=seat.bot) for name, seat in zip(names, seats, strict=True)]
        )
        earlier = files.entries_leading_to(match) if files and match.turns else []
        has_transcript = earlier or any(seat.kind != "bot" for seat in seats)
        self.match = replace(self.match, run=secrets.token_hex(8) if has_transcript else "")
        self.transcript = Transcript.start(game, self.match, [seat.system_prompt for seat in seats], earlier)
        self._clocks, self._wait, self._live, self._watcher = clocks, wait, live, watcher or Watcher()
        if clocks:
            self.compile_kernels()

    async def run(self, started: float | None = None) -> None:
        """Play to the end. The episode's clock runs from `started`, by `time.monotonic`, or else from now."""
        try:
            await self._play_turns(time.monotonic() if started is None else started)
        finally:
            for seat in self.seats:
                seat.close()

    async def _play_turns(self, started: float) -> None:
        clocks = self._clocks or Clocks(decision=math.inf, last_turn_start=math.inf, lobby=0)
        while not self.match.done:
            opened = time.monotonic()
            if opened - started >= clocks.last_turn_start:
                self.match = replace(self.match, stop=Stop())
                return
            started += await self._play_turn()
            pause = max(clocks.pause_after_turn, clocks.shortest_turn - (time.monotonic() - opened))
            await asyncio.sleep(pause if self._live and not self.match.done else 0)

    async def _play_turn(self) -> float:
        """Returns the seconds by which our own queue held the turn up."""
        self._watcher.turn_opened(self.match)
        turn, played = len(self.match.turns) + 1, False
        decisions = self._decisions_at_once()
        asked = {number: seat for number, seat in enumerate(self.seats) if number not in decisions}
        clocks = {number: Clock(self._seconds_for(seat)) for number, seat in asked.items()}
        attempts = {number: list[Attempt]() for number in asked}
        try:
            questions = [partial(self._decide, number, clocks[number], attempts[number]) for number in asked]
            decisions |= zip(asked, await _together(questions, asked.values()), strict=True)
            self.match, played = self.match.after([decisions[number] for number in sorted(decisions)]), True
        finally:
            for number in asked:
                self.transcript.add(turn, number, decisions[number] if played else None, attempts[number])
        try:
            if self.files:
                self.files.keep_up(self.match, self.transcript)
        except (InputError, OSError) as error:
            self._watcher.notice(f"{error} The game goes on.")
        self._watcher.turn_played(self.match)
        slowest = max((clock.used for clock in clocks.values()), default=0)
        return max((clock.used + clock.queued for clock in clocks.values()), default=0) - slowest

    def stop(self, cause: str) -> None:
        if not self.match.done:
            self.match = replace(self.match, stop=Stop(cause=cause))

    def save(self) -> None:
        """Write the files a last time, unless the run ended before anything was played or paid for."""
        paid = any(attempt.cost or attempt.unsettled for entry in self.transcript.entries for attempt in entry.attempts)
        if self.files and (self.match.turns or is_finished(self.match) or paid):
            self.files.save(self.match, self.transcript)

    def _decisions_at_once(self) -> dict[int, Decision]:
        decisions = {}
        for number, seat in enumerate(self.seats):
            if decision := seat.decide_at_once(self.match):
                decisions[number] = decision
                self._watcher.decided(number, decision)
        return decisions

    async def _decide(self, number: int, clock: Clock, attempts: list[Attempt]) -> Decision:
        seat, match = self.seats[number], self.match
        turn = OpenTurn.of(self.game, match, number, seat.tries)
        turn_number = len(match.turns) + 1
        request = Request(
            turn=turn_number,
            view=partial(self.game.view, match, number),
            read=turn.read,
            notify=lambda text: self._watcher.notice(f"Turn {turn_number}, seat {number} ({seat.name}): {text}"),
            clock=clock,
            match=match,
        )
        try:
            await ask(seat, request, turn, attempts)
        except SeatError as error:
            if not self._live:
                raise cannot_play(number, seat.name, error) from None
        if not turn.decision:
            request.notify(f"{turn.problem.rstrip('.')}. The fallback bot, {self.game.fallback_bot}, plays this turn.")
        decision = turn.decision or fallback_decision(self.game, match, number, turn.cause)
        self._watcher.decided(number, decision)
        return decision

    def _seconds_for(self, seat: Seat) -> float:
        return self._clocks.decision if self._clocks else seat.time_allowed(self._wait)

    def compile_kernels(self) -> None:
        """Play a turn that does not count, so that compiling uses up nobody's time."""
        seats = range(self.game.seats)
        for player in self.seats:
            player.decide_at_once(self.match)
        self.game.view(self.match.after([fallback_decision(self.game, self.match, seat, "") for seat in seats]), 0)


async def _together(questions: Sequence[Question], seats: Iterable[Seat]) -> list[Decision]:
    """If one fails the others are cancelled, but for those of seats that keep their answers."""
    if len(questions) < 2:  # tasks would cost more than a quick player's move
        return [await question() for question in questions]
    tasks = [asyncio.create_task(question()) for question in questions]
    try:
        return await asyncio.gather(*tasks)
    except (SeatError, CostLimitError):
        await asyncio.gather(*compress(tasks, (seat.keeps_answers for seat in seats)), return_exceptions=True)
        raise
    finally:
        for task in tasks:
            task.cancel()
        if not all(task.done() for task in tasks):
            await asyncio.wait(tasks)
