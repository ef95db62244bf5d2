"""Asking one seat until its turn is no longer open, against its clock, with a record of each try."""

import asyncio
from dataclasses import replace

from spillover.errors import CostLimitError, InvalidReplyError, SeatError
from spillover.replies.open_turn import OpenTurn
from spillover.seats.base import Attempt, NoAnswerError, Request, Seat


async def ask(seat: Seat, request: Request, turn: OpenTurn, attempts: list[Attempt]) -> None:
    """`attempts` grows as the seat works, so it holds the tries made even if this is cancelled.

    SeatError if the seat cannot play. The turn is given up then too.
    """
    while turn.is_open:
        if attempts:
            request.notify(f"{turn.problem} Asking once more.")
            request = replace(request, rejected=attempts[-1])
        attempts.append(Attempt())
        await _try_once(seat, request, turn, attempts[-1])
    if not turn.decision and (draft := seat.draft(request)) is not None:
        turn.take(draft)
    if turn.decision:
        turn.decision = seat.signed(replace(turn.decision, latency_ms=sum(each.latency_ms for each in attempts)))


async def _try_once(seat: Seat, request: Request, turn: OpenTurn, attempt: Attempt) -> None:
    used_before, attempt.verdict = request.clock.used, "error"
    try:
        reply = await request.clock.run(seat.reply(request, attempt))
        if (task := asyncio.current_task()) and task.cancelling():  # a player's bare `except` swallowed it
            raise asyncio.CancelledError
        attempt.verdict = "invalid" if turn.take(reply) else "valid"
    except InvalidReplyError as error:
        attempt.verdict = "invalid"
        turn.reject(str(error))
    except TimeoutError:
        attempt.verdict = "late"
        turn.give_up("timeout", "It did not answer in time.")
    except NoAnswerError as error:
        turn.give_up(error.cause, str(error))
    except SeatError as error:
        turn.give_up("outage", str(error))
        raise
    except (asyncio.CancelledError, CostLimitError):
        turn.give_up("interrupted", "The run ended first.")
        raise
    finally:
        attempt.problem = None if turn.decision else turn.problem
        attempt.latency_ms = round(1000 * (request.clock.used - used_before))
