"""A stored episode, as a replay again."""

import json
from typing import NamedTuple

from spillover.errors import SpilloverError
from spillover.league.episodes import Rules, TableJob, places_for
from spillover.league.store import Store
from spillover.league.terms import Contest, Fixture, background_name
from spillover.match import Json
from spillover.replay import Replay, decode


class Relived(NamedTuple):
    replay: Replay
    seat: int
    transcript: list[Json] | None


def relive(store: Store, contest: Contest, fixture: Fixture, place: int, score: float) -> Relived:
    """With the seat that had the place. Built-in bots play again, and that seat must reach the same score."""
    rules = Rules.of(contest)
    places = places_for(*rules.load(), [fixture.seed])[0].tolist()
    if record := store.record(fixture):
        data, transcript = record[0], json.loads(record[1])
    else:
        names = [fixture.lineup[at] for at in places]
        bots = [
            contest.players[name].seat if name else contest.background[seat].seat for seat, name in enumerate(names)
        ]
        shown = [name or background_name(bot) for name, bot in zip(names, bots, strict=True)]
        data, transcript = TableJob(rules, fixture.seed, shown, list(bots))().replay, None
    played, seat = decode(data), places.index(place)
    played.raise_for_mismatch()
    if played.match.scores[seat] != score:
        raise SpilloverError(
            f"This release's bots play {contest.label} seed {fixture.seed} otherwise than the league's did."
        )
    return Relived(played, seat, transcript)
