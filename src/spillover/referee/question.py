"""Asking one player about one position, with no game played."""

import json

from spillover.bots.builtin import reply_for
from spillover.episode import Episode, match_of
from spillover.errors import InputError, SeatError
from spillover.games import find_game
from spillover.match import Json
from spillover.referee.turns import Watcher
from spillover.replies.open_turn import OpenTurn
from spillover.seats import ask as asking
from spillover.seats.base import Attempt, Request
from spillover.seats.clock import Clock
from spillover.seats.model.connections import Connections
from spillover.seats.spec import DEFAULT_WAIT, SeatChoice, SeatSpec, cannot_play
from spillover.seats.usage import Usage
from spillover.util.threads import run_to_end


def ask(player: SeatChoice, episode: Episode, seat: int = 0, *, view: Json | None = None) -> Json:
    """What the player would do in that seat now, with its retry. `view` is shown in place of the seat's own.

    `reply` is None if it gave no valid one, and `problem` says why. The episode is not changed.
    """
    match, game, own_view = match_of(episode), find_game(episode.game), episode.view(seat)
    if episode.done:
        raise InputError("This episode is finished. `at(turn)` gives an earlier position.")
    shown, connections = json.dumps(own_view if view is None else view), Connections()
    seated = SeatSpec.of(player, game).seat(game, match.config, seat, connections)
    turn, attempts = OpenTurn.of(game, match, seat, seated.tries), list[Attempt]()
    request = Request(
        turn=episode.turn + 1,
        view=lambda: json.loads(shown),
        read=turn.read,
        notify=Watcher().notice,
        clock=Clock(seated.time_allowed(DEFAULT_WAIT)),
    )

    async def run() -> None:
        async with connections:
            await asking.ask(seated, request, turn, attempts)

    try:
        run_to_end(run())
    except SeatError as error:
        raise cannot_play(seat, seated.name, error) from None
    finally:
        seated.close()
    made, last = turn.decision, attempts[-1]
    return {
        "reply": made and reply_for(game, match.state, seat, made.action),
        "say": made.say if made else "",
        "notes": made.notes if made else "",
        "problem": last.problem,
        "reasoning": last.reasoning,
        "output": last.output,
        "cost": sum((attempt.usage for attempt in attempts), Usage()).cost,
    }
