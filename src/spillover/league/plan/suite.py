"""A suite as a plan, for players named on a command line."""

from collections.abc import Sequence

from spillover.league.plan.schema import TomlTable
from spillover.league.spec import LONGEST_LABEL
from spillover.seats.model.options import Model
from spillover.seats.spec import SeatChoice, SeatSpec


def suite_document(seats: Sequence[SeatChoice], seeds: int, suite: str) -> TomlTable:
    players: dict[str, TomlTable] = {}
    for number, seat in enumerate(seats):
        table: TomlTable = {"seat": seat}
        if isinstance(seat, Model):
            table = {"seat": seat.model} | seat.model_dump(exclude_defaults=True, exclude={"model", "name"})
        name = SeatSpec.of(seat).name[: LONGEST_LABEL - 10]
        players[f"{name} #{number}" if name in players else name] = table
    return {"suite": suite, "split": "test", "seeds": seeds, "players": players}
