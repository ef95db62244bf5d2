from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from fishery.rules import BOATS, Params
from spillover.config import BaseConfig, PlayerName

BOAT_NAMES = ["Tern", "Gannet", "Petrel", "Skua"]


class Config(BaseConfig):
    variants: ClassVar[Mapping[str, Mapping[str, Any]]] = {"standard": {}, "short": {"seasons": 4}}

    players: list[PlayerName] = Field(BOAT_NAMES, min_length=BOATS, max_length=BOATS)
    seasons: int = Field(12, ge=1, le=100, description="Seasons in an episode.")

    def params(self) -> Params:
        return Params(seasons=self.seasons)
