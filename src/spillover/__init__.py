"""Spillover: three games in which one player's choices land on the others.

The names in `__all__` are the public interface. They are imported on first use, because Numba is slow to load.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spillover.analysis.reviewing import review as review
    from spillover.bots.batch import simulate as simulate
    from spillover.bots.builtin import bot as bot
    from spillover.episode import Episode as Episode
    from spillover.episode import load as load
    from spillover.errors import CostLimitError as CostLimitError
    from spillover.errors import InputError as InputError
    from spillover.errors import InvalidReplyError as InvalidReplyError
    from spillover.errors import ReplayError as ReplayError
    from spillover.errors import SeatError as SeatError
    from spillover.errors import SpilloverError as SpilloverError
    from spillover.league.folder import open_league as open_league
    from spillover.league.launch import run_league as run_league
    from spillover.referee.play import play as play
    from spillover.referee.question import ask as ask
    from spillover.replies.reading import read_reply as read_reply
    from spillover.rl import parallel_env as parallel_env
    from spillover.rl import vector_env as vector_env
    from spillover.seats.model.options import Model as Model
    from spillover.seats.prompts import briefing as briefing
    from spillover.seats.prompts import messages as messages
    from spillover.text.environment import text_env as text_env
    from spillover.text.position_rows import grade as grade
    from spillover.text.position_rows import positions as positions

_NAMES_BY_MODULE = {
    "analysis.reviewing": ["review"],
    "bots.batch": ["simulate"],
    "bots.builtin": ["bot"],
    "episode": ["Episode", "load"],
    "errors": ["CostLimitError", "InputError", "InvalidReplyError", "ReplayError", "SeatError", "SpilloverError"],
    "league.folder": ["open_league"],
    "league.launch": ["run_league"],
    "referee.play": ["play"],
    "referee.question": ["ask"],
    "replies.reading": ["read_reply"],
    "rl": ["parallel_env", "vector_env"],
    "seats.model.options": ["Model"],
    "seats.prompts": ["briefing", "messages"],
    "text.environment": ["text_env"],
    "text.position_rows": ["grade", "positions"],
}
_MODULE_BY_NAME = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

__all__ = sorted(_MODULE_BY_NAME)


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = f"{__name__}.{_MODULE_BY_NAME[name]}"
    if name in _NAMES_BY_MODULE["rl"] and not (find_spec("gymnasium") and find_spec("pettingzoo")):
        # Without the extra, `import *` and `help` must still work. The call says what to install.
        return lambda *arguments, **options: import_module(module)
    globals()[name] = getattr(import_module(module), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
