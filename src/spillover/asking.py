"""Getting one decision from one seat: the clock, the one retry, and a record of each try."""

import asyncio
from dataclasses import dataclass, field, replace

from spillover.errors import CostLimitError, InvalidReplyError, SeatError
from spillover.match import Decision
from spillover.seats.base import Attempt, NoAnswerError, Request, Seat, Verdict


@dataclass
class Answer:
    """What came of asking. It is filled in as the seat works, so it holds the tries made even if it is cancelled."""

    attempts: list[Attempt] = field(default_factory=list)
    decision: Decision | None = None
    cause: str = ""
    """Why there is no decision."""

    outage: SeatError | None = None


async def ask(seat: Seat, request: Request, answer: Answer) -> None:
    """Both tries share the request's clock."""
    for tries_left in (1, 0) if seat.gets_retry else (0,):
        answer.attempts.append(attempt := Attempt())
        await _try_once(seat, request, attempt, answer)
        if attempt.verdict != "invalid" or not tries_left:
            break
        request.notify(f"{attempt.problem} Asking once more.")
        request = replace(request, rejected=attempt)
    if answer.decision and seat.kind != "bot":
        latency = answer.decision.latency_ms or sum(attempt.latency_ms for attempt in answer.attempts)
        source = "retry" if request.rejected else answer.decision.source
        answer.decision = replace(answer.decision, source=source, latency_ms=latency)


async def _try_once(seat: Seat, request: Request, attempt: Attempt, answer: Answer) -> None:
    def fail(verdict: Verdict, cause: str, problem: object) -> None:
        attempt.verdict, attempt.problem, answer.cause = verdict, str(problem), cause

    used_before = request.clock.used
    try:
        async with request.clock.running():
            answer.decision = await seat.decide(request, attempt)
    except InvalidReplyError as error:
        fail("invalid", "parse_error", error)
    except TimeoutError:
        fail("late", "timeout", "It did not answer in time.")
    except NoAnswerError as error:
        fail("error", error.cause, error)
    except SeatError as error:
        fail("error", "outage", error)
        answer.outage = error
    except (asyncio.CancelledError, CostLimitError):
        fail("error", "interrupted", "The run ended first.")
        raise
    finally:
        attempt.latency_ms = round(1000 * (request.clock.used - used_before))
