"""How a run is going, for whoever shows it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from spillover.league.spec import Fixture


@dataclass
class Progress:
    tell: Callable[[str], None] = lambda text: None
    show: Callable[[Self], None] = lambda progress: None
    """Called a few times a second, and at the end."""

    references: int = 0
    """Episodes of reference bots that have to be played first."""

    references_played: int = 0
    episodes: int = 0
    """Those that the league lacked when the run began."""

    played: int = 0
    spent: float | None = None
    """Dollars over all runs, with what is held for calls that never returned. None if no model plays."""

    waiting_requests: int = 0
    retried_requests: int = 0
    failed: dict[Fixture, str] = field(default_factory=dict)

    out_of_budget: str = ""
    """Why the limit of cost stopped the run."""
