"""From what a user writes for a seat to who that is, and on to the seat itself."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Self

from spillover.bots.builtin import BotPlayer
from spillover.config import LONGEST_NAME, BaseConfig
from spillover.errors import InputError, SeatError, brief, unknown
from spillover.game import Game
from spillover.match import PlayerKind
from spillover.reply_values import text_in
from spillover.seats.base import Seat
from spillover.seats.bot import BotSeat
from spillover.seats.code.importer import Code
from spillover.seats.code.seat import CodeSeat
from spillover.seats.human import HumanSeat
from spillover.seats.model.connections import Connections
from spillover.seats.model.options import MODEL_FORMS, Model, is_model

SeatChoice = str | Model | Code | Callable[..., Any]
"""A bot's name, `openai:MODEL`, `anthropic:MODEL`, `file.py:name`, `module:name`, `human`, a Model, or code."""

HUMAN = "human"
DEFAULT_WAIT = 600.0  # Anthropic's own library allows 450 s for the default output limit


@dataclass(frozen=True)
class SeatSpec:
    kind: PlayerKind
    player: SeatChoice
    """A Model, Code or a callable. Only a bot and a person are still a string."""

    @classmethod
    def of(cls, choice: SeatChoice, game: Game | None = None) -> Self:
        """With a game, a name that is no other kind of seat must be one of its bots."""
        if isinstance(choice, Model | Code) or callable(choice):
            return cls("model" if isinstance(choice, Model) else "code", choice)
        if not isinstance(choice, str):
            raise InputError(f"A seat is a name, a Model, a function or a class, not {brief(choice)}.")
        if is_model(choice):
            return cls("model", Model(choice))
        if choice == HUMAN:
            return cls("human", choice)
        source, _, attribute = choice.rpartition(":")
        if source and attribute.isidentifier():
            return cls("code", Code(source, attribute))
        if game and choice not in game.bots:
            raise unknown(f"{game.name} bot or seat", choice, [*game.bots, HUMAN, *MODEL_FORMS, "path/to/file.py:name"])
        return cls("bot", choice)

    @property
    def name(self) -> str:
        """What results call the player. A file goes by its last part, because replays are published."""
        match self.player:
            case Model() as model:
                name = model.name or model.model
            case Code() as code:
                name = f"{PurePath(code.source).name}:{code.name}"
            case str(name) | BotPlayer(name=name):
                pass
            case function:
                name = getattr(function, "__name__", type(function).__name__)
        return text_in(name)[:LONGEST_NAME] or "player"

    def seat(
        self, game: Game, config: BaseConfig, number: int, connections: Connections, wait: float = DEFAULT_WAIT
    ) -> Seat:
        """`wait` is how long a model may take over one answer, and code to load."""
        try:
            if isinstance(self.player, Model):
                from spillover.seats.model.seat import ModelSeat

                return ModelSeat(self.player, game, config, connections, wait)
            if isinstance(self.player, str):
                return HumanSeat(game) if self.kind == "human" else BotSeat(game, self.player, number, config.seed)
            return CodeSeat(self.name, self.player, game.briefing.constants(config), wait)
        except SeatError as error:
            raise cannot_play(number, self.name, error) from None


def cannot_play(seat: int, name: str, error: SeatError) -> SeatError:
    return SeatError(f"Seat {seat} ({name}) cannot play: {error}.")
