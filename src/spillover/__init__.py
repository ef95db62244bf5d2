"""Spillover: three games in which one player's choices land on the others.

The names in `__all__` are the public interface. They are imported on first use, because Numba is slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spillover.batch import simulate
    from spillover.bots import bot
    from spillover.episode import Episode, load
    from spillover.errors import InputError, InvalidReplyError, ReplayError, SeatError, SpilloverError
    from spillover.reply_text import read_reply

__all__ = [
    "Episode",
    "InputError",
    "InvalidReplyError",
    "ReplayError",
    "SeatError",
    "SpilloverError",
    "bot",
    "load",
    "read_reply",
    "simulate",
]

_MODULES = {
    "batch": ["simulate"],
    "bots": ["bot"],
    "episode": ["Episode", "load"],
    "errors": ["InputError", "InvalidReplyError", "ReplayError", "SeatError", "SpilloverError"],
    "reply_text": ["read_reply"],
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
