"""What a replay file says happened, whichever format it came in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from spillover.config import BaseConfig
from spillover.errors import brief
from spillover.match import AnyMatch, Decision, Json, Player, Stint, Stop


@dataclass(frozen=True)
class Mismatch:
    """The first place where a replay and its re-simulation part."""

    problem: str
    tick: int | None = None

    def __str__(self) -> str:
        return self.problem if self.tick is None else f"tick {self.tick} differs: {self.problem}"


@dataclass(frozen=True, kw_only=True)
class Recording:
    config: BaseConfig
    players: Sequence[Player]
    turns: Sequence[Sequence[Decision]]
    stop: Stop | None
    results: Json
    run: str = ""
    earlier: tuple[Stint, ...] = ()

    hashes: Sequence[int] | None = None
    """One for each tick from the first, in a format that has them."""

    audit: Callable[[AnyMatch], Mismatch | None] = lambda match: None
    """Compares whatever else the format holds with the re-simulated match."""

    as_recorded: Json = field(default_factory=dict)
    """The keys of the results that an original's file does not let us recompute."""


def difference(recorded: object, recomputed: object, path: str) -> str | None:
    """Where two JSON values first differ, in words; None if they are equal."""
    if recorded == recomputed:
        return None
    if isinstance(recorded, dict) and isinstance(recomputed, dict):
        for key in recomputed | recorded:
            if key not in recorded or key not in recomputed:
                return f"{path} {'should not have' if key in recorded else 'lacks'} the key {brief(key)}"
            if found := difference(recorded[key], recomputed[key], f"{path}.{key}"):
                return found
    if isinstance(recorded, list) and isinstance(recomputed, list):
        for index, pair in enumerate(zip(recorded, recomputed, strict=False)):
            if found := difference(*pair, f"{path}[{index}]"):
                return found
        return f"{path} has {len(recorded)} entries, but should have {len(recomputed)}"
    return f"{path} is recorded as {brief(recorded)}, but recomputed as {brief(recomputed)}"
