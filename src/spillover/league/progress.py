"""How a run is going, for whoever shows it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from spillover.league.terms import Fixture


@dataclass
class Progress:
    tell: Callable[[str], None] = lambda text: None
    references: int = 0
    """Episodes of reference bots that have to be played first."""

    references_played: int = 0
    played: int = 0
    retried_requests: int = 0
    failed: dict[Fixture, str] = field(default_factory=dict)

    out_of_budget: str = ""
    """Why the limit of cost stopped the run."""
