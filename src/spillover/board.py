"""What a game's `board` module gives the viewer. A game without one is shown as plates, a feed and a score chart."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spillover.kernels import Record


@dataclass(frozen=True, kw_only=True)
class Board:
    scripts: Path
    """A folder of ES modules, each imported as `games/GAME/FILE.js`.

    `board.js` exports a `board`, which draws, and `story.js` a `story`, which reads a replay. The viewer's
    `types.js` describes both.
    """

    snapshot: type[Record] | None = None
    """What the browser keeps of each tick, where the state itself is too large or too tightly packed to draw from."""

    take_snapshot: Callable[[Any, Any], None] | None = None
    """The kernel `take_snapshot(state, snapshot)` fills in a snapshot that starts as zeros."""

    param_limits: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """The range of each field of the engine's params that has no config key of the same name to take it from."""
