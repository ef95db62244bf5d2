"""A suite as a plan, for players named on a command line."""

from collections.abc import Sequence

from spillover.league.plan.schema import TomlTable
from spillover.league.spec import LONGEST_LABEL
from spillover.seats.spec import SeatChoice, SeatSpec


def suite_document(seats: Sequence[SeatChoice], seeds: int, suite: str) -> TomlTable:
    players: dict[str, SeatChoice] = {}
    for number, seat in enumerate(seats):
        name = SeatSpec.of(seat).name[: LONGEST_LABEL - 10]
        players[f"{name} #{number}" if name in players else name] = seat
    return {"suite": suite, "split": "test", "seeds": seeds, "players": players}
