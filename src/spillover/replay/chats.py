"""The chat records that Spillover adds to the container. An original's reader skips them."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from pydantic.alias_generators import to_camel

from spillover.config import Name
from spillover.match import Decision, Json, Player, PlayerKind, Source, Stint

FORMAT_VERSION = 1

Text = Annotated[str, StringConstraints(max_length=4000)]


class JsonRecord(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, strict=True, defer_build=True)


class OwnChat(JsonRecord):
    k: Any

    def message(self) -> Json:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


class Seated(JsonRecord):
    name: Name
    kind: PlayerKind
    absent: bool = False
    bot: Text = ""

    def player(self) -> Player:
        return Player(**self.model_dump())


class Earlier(JsonRecord):
    last_turn: int
    players: list[Seated]

    @classmethod
    def of(cls, stint: Stint) -> Self:
        return cls(last_turn=stint.last_turn, players=[Seated(**vars(player)) for player in stint.players])

    def stint(self) -> Stint:
        return Stint(self.last_turn, tuple(seated.player() for seated in self.players))


class Preamble(OwnChat):
    k: Literal["spillover"]
    format: int
    game: str
    run: Text = ""
    players: list[Seated]
    earlier: list[Earlier] = []
    params: list[int]
    """The config as the engine takes it, so that a page can play the replay with no Python."""

    as_recorded: Json = Field(default_factory=dict)


class Decided(OwnChat):
    k: Literal["decision"]
    turn: int
    slot: int
    action: list[int]
    source: Source
    say: Text = ""
    notes: Text = ""
    corrected: bool = False
    idle: bool = False
    cause: Text = ""
    latency_ms: int = Field(0, ge=0)

    @classmethod
    def of(cls, turn: int, seat: int, decision: Decision) -> Self:
        fields: Json = vars(decision) | {"action": list(decision.action)}
        return cls(k="decision", turn=turn, slot=seat, **fields)

    def decision(self) -> Decision:
        return Decision(tuple(self.action), **self.model_dump(exclude={"k", "turn", "slot", "action"}))


class Halted(OwnChat):
    k: Literal["halt"]
    ending: str
    cause: Text = ""


class Result(OwnChat):
    k: Literal["result"]
    results: Json
