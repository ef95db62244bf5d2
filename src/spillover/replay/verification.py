"""Playing a recording again, and finding where it first differs."""

from dataclasses import dataclass, replace
from itertools import zip_longest

from spillover.errors import ReplayError, brief
from spillover.game import Game
from spillover.match import AnyMatch, Match
from spillover.recording import Mismatch, Recording, difference


@dataclass(frozen=True)
class Replay:
    name: str
    game: Game
    recording: Recording
    match: AnyMatch
    """What the rules make of the recorded decisions."""

    mismatch: Mismatch | None

    def raise_for_mismatch(self) -> None:
        if self.mismatch:
            raise ReplayError(f"{self.name} does not verify: {self.mismatch}.")


def play_again(name: str, game: Game, recording: Recording) -> Replay:
    _check_safe(game, recording)
    match: AnyMatch = Match.start(game.engine, recording.config, recording.players)
    match = replace(match, run=recording.run, earlier=recording.earlier)
    for decisions in recording.turns:
        if not match.done:
            match = match.after(decisions)
    overrun = len(recording.turns) > len(match.turns) or (match.done and recording.stop is not None)
    if not match.done:
        match = replace(match, stop=recording.stop)
    findings = [
        _compare_hashes(recording, match),
        _compare_results(game, recording, match),
        recording.audit(match),
        Mismatch(f"it goes on after the episode ended, in turn {len(match.turns)}") if overrun else None,
    ]
    # A tick says most about where things went wrong.
    mismatch = min(filter(None, findings), key=lambda finding: finding.tick is None, default=None)
    return Replay(name, game, recording, match, mismatch)


def _check_safe(game: Game, recording: Recording) -> None:
    """Kernels check no bounds, so nothing reaches them from a file unchecked."""
    for players in recording.players, *(stint.players for stint in recording.earlier):
        if len(players) != game.seats:
            raise ReplayError(f"it has {len(players)} players, but {game.name} has {game.seats} seats")
    if recording.stop and recording.stop.ending not in game.stop_endings:
        raise ReplayError(f"its ending, {brief(recording.stop.ending)}, is not one of {game.name}'s")
    if forged := recording.as_recorded.keys() - game.replay_format.not_recomputed:
        raise ReplayError(f"it asks that {brief(sorted(forged))} be taken on trust")
    for turn, decisions in enumerate(recording.turns, 1):
        if len(decisions) != game.seats:
            raise ReplayError(f"turn {turn} does not have one decision for each seat")
        for seat, decision in enumerate(decisions):
            if not game.engine.accepts(decision.action):
                raise ReplayError(f"seat {seat}'s action in turn {turn} is out of range")


def _compare_hashes(recording: Recording, match: AnyMatch) -> Mismatch | None:
    if recording.hashes is None:
        return None
    for tick, pair in enumerate(zip_longest(recording.hashes, match.hashes), 1):
        if pair[0] != pair[1]:
            recorded, recomputed = ("nothing" if value is None else f"{value:016x}" for value in pair)
            return Mismatch(f"its hash is recorded as {recorded}, but recomputed as {recomputed}", tick)
    return None


def _compare_results(game: Game, recording: Recording, match: AnyMatch) -> Mismatch | None:
    problem = difference(recording.results, game.results(match) | recording.as_recorded, "results")
    return Mismatch(problem) if problem else None
