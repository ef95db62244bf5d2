"""Regions as players name them."""

from spillover.games.contagion.constants import REGION_NAMES
from spillover.reply_values import text_in, trim

POSITION_BY_NAME = {name.lower(): position for position, name in enumerate(REGION_NAMES)}


def position_named(name: object) -> int | None:
    name = trim(text_in(name))
    return POSITION_BY_NAME.get(name.lower()) if name.isascii() else None
