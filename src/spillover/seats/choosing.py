"""From what a user writes for a seat to the seat itself."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from spillover.bots import BotPlayer
from spillover.config import LONGEST_NAME, BaseConfig
from spillover.errors import InputError, SeatError, brief, unknown
from spillover.game import Game
from spillover.reply_values import text_in
from spillover.seats.base import Seat
from spillover.seats.bot import BotSeat
from spillover.seats.code import CodeSeat
from spillover.seats.human import HumanSeat
from spillover.seats.loading import Code
from spillover.seats.model.connections import Connections
from spillover.seats.model.options import MODEL_FORMS, Model, is_model

SeatChoice = str | Model | Code | Callable[..., Any]
"""A bot's name, a model such as `openai:MODEL`, `file.py:name`, `module:name`, `human`, a Model, or code."""

HUMAN = "human"
DEFAULT_WAIT = 600.0  # Anthropic's own library allows 450 s for the default output limit


def as_model(choice: SeatChoice) -> Model | None:
    if isinstance(choice, str) and is_model(choice):
        return Model(choice)
    return choice if isinstance(choice, Model) else None


def name_of(choice: SeatChoice) -> str:
    """What results call a player. A file goes by its last part, because replays are published."""
    if isinstance(choice, Model):
        name = choice.name or choice.model
    elif isinstance(choice, str):
        source, colon, attribute = choice.rpartition(":")
        name = choice if is_model(choice) else PurePath(source).name + colon + attribute
    elif isinstance(choice, BotPlayer | Code):
        name = choice.name
    else:
        name = getattr(choice, "__name__", type(choice).__name__)
    return text_in(name)[:LONGEST_NAME] or "player"


def make_seat(
    choice: SeatChoice, game: Game, config: BaseConfig, seat: int, connections: Connections, wait: float = DEFAULT_WAIT
) -> Seat:
    """`wait` is how long a model may take over one answer before its server counts as silent."""
    if model := as_model(choice):
        from spillover.seats.model.seat import ModelSeat

        try:
            return ModelSeat(model, game, config, connections, wait)
        except SeatError as error:
            raise cannot_play(seat, name_of(choice), error) from None
    if isinstance(choice, str):
        if choice == HUMAN:
            return HumanSeat(game)
        if choice in game.bots:
            return BotSeat(game, choice, seat, config.seed)
        source, _, attribute = choice.rpartition(":")
        if not source or not attribute.isidentifier():
            known = [*game.bots, HUMAN, *MODEL_FORMS, "path/to/file.py:name"]
            raise unknown(f"{game.name} bot or seat", choice, known)
        code: Code | Callable[..., Any] = Code(source, attribute)
    elif isinstance(choice, Code) or callable(choice):
        code = choice
    else:
        raise InputError(f"A seat is a name, a Model, a function or a class, not {brief(choice)}.")
    try:
        return CodeSeat(name_of(choice), code, game.briefing.constants(config), wait)
    except SeatError as error:
        raise cannot_play(seat, name_of(choice), error) from None


def cannot_play(seat: int, name: str, error: SeatError) -> SeatError:
    return SeatError(f"Seat {seat} ({name}) cannot play: {error}.")
