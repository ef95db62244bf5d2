"""A league's decisions, one row each: what was played, what was said, and how the seat came by it."""

from collections.abc import Iterator

from spillover.analysis.reviewing import Reviewer
from spillover.bots.builtin import reply_for
from spillover.league.export.episodes import Listed, listed_episodes
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.store.database import Store
from spillover.match import Json


def turn_rows(
    store: Store, player: str | None = None, game: str | None = None, *, regret: bool = False
) -> Iterator[Json]:
    """Those of the plan's players. The background and a suite's references give rows only when `player` names them."""
    unasked = store.league().references - {player}
    for episode in listed_episodes(store, player, game):
        seated = [episode.fixture.lineup[place] for place in episode.places] if player is None else episode.names
        if seats := [
            seat for seat, name in enumerate(seated) if name and name not in unasked and player in (None, name)
        ]:
            yield from _rows(episode, replay_of(store, episode.contest, episode.fixture), seats, regret)


def _rows(episode: Listed, replayed: Replayed, seats: list[int], regret: bool) -> Iterator[Json]:
    game, match, names = replayed.replay.game, replayed.replay.match, episode.names
    reviews = {seat: Reviewer.of(game, match, seat).review() for seat in seats if regret}
    for index, turn in enumerate(match.turns):
        for seat in seats:
            decision, attempt = turn.decisions[seat], replayed.last_try(index + 1, seat)
            row = episode.key | {
                "player": names[seat],
                "seat": seat,
                "place": episode.contest.place_names[episode.places[seat]],
                "turn": index + 1,
                "reply": reply_for(game, match.states[index], seat, decision.action),
                "say": decision.say,
                "notes": decision.notes,
                "source": decision.source,
                "cause": decision.cause or None,
                "corrected": decision.corrected,
                "idle": decision.idle,
                "reasoning": attempt.reasoning,
                "output": attempt.output,
            }
            yield row | reviews[seat][index] if regret else row
