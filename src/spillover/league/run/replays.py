"""A stored episode, as a replay again."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from spillover.errors import SpilloverError
from spillover.league.run.jobs import Rules, TableJob
from spillover.league.spec import Contest, Fixture, Profile, background_name
from spillover.league.store.database import Store
from spillover.referee.transcript import Transcript
from spillover.replay import Replay, decode
from spillover.seats.base import Attempt


@dataclass(frozen=True)
class Replayed:
    replay: Replay
    encoded: bytes
    """The replay's file."""

    places: list[int]
    """By seat."""

    transcript: Transcript | None
    """None if only built-in bots played."""

    def last_try(self, turn: int, seat: int) -> Attempt:
        """Turns count from 1. A built-in bot's try is blank."""
        return self._last_tries.get((turn, seat), Attempt())

    @cached_property
    def _last_tries(self) -> dict[tuple[int, int], Attempt]:
        entries = self.transcript.entries if self.transcript else []
        return {(entry.turn, entry.seat): entry.attempts[-1] for entry in entries if entry.attempts}


def replay_of(store: Store, contest: Contest, fixture: Fixture) -> Replayed:
    """Built-in bots play again, and every seat must reach the score that the league holds."""
    stored = store.episodes(contest, fixture.lineup, np.array([fixture.seed]))
    (row,) = np.flatnonzero(stored.repeats == fixture.repeat)
    places = stored.places[row].tolist()
    if record := store.record(fixture):
        encoded, transcript = record[0], Transcript.from_lines(json.loads(record[1]))
    else:
        encoded, transcript = _played_by_bots(contest, fixture, places), None
    played = decode(encoded)
    played.raise_for_mismatch()
    if played.match.scores != stored.scores[row, places].tolist():
        raise SpilloverError(
            f"This release's bots play {contest.label} seed {fixture.seed} otherwise than the league's did. "
            "Choose a player that is a model or code, whose episodes are kept, or use the league's release."
        )
    # Replays in a store of format 1 do not say which bot a player is, and a review must know.
    seated = zip(played.match.players, _profiles(contest, fixture, places), strict=True)
    players = tuple(replace(player, bot=profile.seat if profile.kind == "bot" else "") for player, profile in seated)
    played = replace(played, match=replace(played.match, players=players))
    return Replayed(played, encoded, places, transcript if transcript and transcript.has_players else None)


def _profiles(contest: Contest, fixture: Fixture, places: list[int]) -> list[Profile]:
    """By seat."""
    names = (fixture.lineup[place] for place in places)
    return [contest.players[name] if name else contest.background[seat] for seat, name in enumerate(names)]


def _played_by_bots(contest: Contest, fixture: Fixture, places: list[int]) -> bytes:
    names = [fixture.lineup[place] for place in places]
    bots = [profile.seat for profile in _profiles(contest, fixture, places)]
    shown = [name or background_name(bot) for name, bot in zip(names, bots, strict=True)]
    return TableJob(Rules.of(contest), fixture.seed, shown, list(bots))().replay
