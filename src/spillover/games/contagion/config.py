"""Contagion's settings."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_serializer, field_validator
from pydantic.alias_generators import to_snake

from spillover.config import BaseConfig, PlayerName, seed_field
from spillover.game import Clocks
from spillover.games.contagion.constants import LONGEST_EPISODE, REGIONS, USUAL_LEAK
from spillover.games.contagion.records import DEAL_MEASURES, Params, State
from spillover.match import Match
from spillover.util.validation import limits_of

LARGEST_SEED = 1_164_714_236_248_866  # seeding multiplies by 7919 in 64 bits
ALL_PAUSES_MS = 90_000
DEADLINE_SHARE = 0.6

FOG = {"reportNoise": 60, "outcomeNoise": 50, "transmissionSpread": 30, "outbreakSpread": 6000, "outbreakDelay": 8}
FOG_FIELDS = {key: to_snake(key) for key in FOG}
COMMONS = {**FOG, "leak": 60, "deals": True}
ADDED_KEYS = {**dict.fromkeys(FOG, 0), "leak": USUAL_LEAK, "deals": False}
"""The keys that the original lacks, with the values that give its rules."""

Players = Annotated[list[PlayerName], Field(min_length=REGIONS, max_length=REGIONS)]


class Config(BaseConfig):
    variants: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "standard": {},
        "sprint": {"weeks": 12, "turnDelayMs": 200},
        "certification": {
            "weeks": 6,
            "turnDelayMs": 0,
            "seed": 7,
            "players": ["Sprocket", "Gizmo", "Ratchet", "Widget", "Bolt", "Piston"],
        },
        "fog": FOG,
        "commons": COMMONS,
    }

    seed: int = seed_field(-LARGEST_SEED, LARGEST_SEED)
    players: Players = Field([f"Player{seat + 1}" for seat in range(REGIONS)], description="Display names by seat.")
    weeks: int = Field(20, ge=4, le=LONGEST_EPISODE, description="Weeks in an episode.")
    talk: bool = Field(True, description="Whether governors hear what the others say.")
    announce_variant: bool = Field(False, description="Whether a view's `variant` flag shows the new strain.")
    report_noise: int = Field(0, ge=0, le=100, description="Fog: how far, in percent, the share detected strays.")
    outcome_noise: int = Field(0, ge=0, le=100, description="Fog: how far, in percent, sickness and fatality stray.")
    transmission_spread: int = Field(0, ge=0, le=50, description="Fog: how far, in percent, transmission strays.")
    outbreak_spread: int = Field(0, ge=0, le=100_000, description="Fog: the most cases added to the outbreak.")
    outbreak_delay: int = Field(0, ge=0, le=40, description="Fog: the latest week in which the outbreak starts.")
    leak: int = Field(USUAL_LEAK, ge=0, le=100, description="The percentage of traffic that passes a closed gate.")
    deals: bool = Field(False, description="Whether governors can make pledges and offers.")
    turn_budget_seconds: int = Field(35, ge=5, le=120, description="Time for a decision, under the game's clocks.")
    turn_delay_ms: int = Field(300, ge=0, le=10_000, description="A live game's pause after each week.")
    episode_timeout_seconds: int = Field(1200, ge=60, le=6000, description="No week starts after 60% of this.")
    player_connect_timeout_seconds: int | float = Field(
        180, ge=0, le=86_400, alias="player_connect_timeout_seconds", description="A live game's wait for players."
    )
    num_agents: Literal[6] = Field(6, alias="num_agents", exclude=True, description="The number of seats.")
    sampled: bool = Field(False, exclude=True, description="Accepted for the original's sake. It has no effect.")

    @field_validator("turn_delay_ms")
    @classmethod
    def _fit_pauses(cls, delay: int, info: ValidationInfo) -> int:
        return min(delay, ALL_PAUSES_MS // int(info.data.get("weeks", 1)))

    @field_serializer("players")
    def _name_objects(self, players: list[str]) -> list[dict[str, str]]:
        return [{"name": name} for name in players]

    @classmethod
    def loosely(cls, values: Mapping[str, Any]) -> Self:
        fitted = {"announceVariant": True, **values}
        for key in ("weeks", "turnBudgetSeconds", "turnDelayMs", "episodeTimeoutSeconds"):
            if isinstance(value := fitted.get(key), int):
                low, high = limits_of(cls, key)
                fitted[key] = max(low, min(value, high))
        fitted.pop("num_agents", None)
        return super().loosely(fitted)

    @classmethod
    def resolve(
        cls, values: Mapping[str, Any] | None = None, *, variant: str | None = None, seed: int | None = None
    ) -> Self:
        """A resolved config may carry any label as its variant, and is whole without the added keys."""
        if isinstance(values, Mapping) and values.get("variant", variant) not in (None, *cls.variants):
            values = {**ADDED_KEYS, **values}
        return super().resolve(values, variant=variant, seed=seed)

    def fog(self) -> dict[str, int]:
        """Fog's keys with their values; empty if all are 0."""
        values = {key: getattr(self, field) for key, field in FOG_FIELDS.items()}
        return values if any(values.values()) else {}

    def resolved(self) -> dict[str, Any]:
        """An added key at its default is left out, unless the variant would then set it."""
        changes = self.variants.get(self.variant, {})
        values = super().resolved()
        unused = {key for key, default in ADDED_KEYS.items() if values[key] == default and key not in changes}
        return {key: value for key, value in values.items() if key not in unused}

    def params(self) -> Params:
        fog = {FOG_FIELDS[key]: value for key, value in self.fog().items()}
        added = {"extra_leak": self.leak - USUAL_LEAK, "deals": self.deals, **fog}
        return Params(weeks=self.weeks, announce_strain=self.announce_variant, **added)


def rules_version(config: Config) -> str:
    """The original knows nothing of fog, and version 2 nothing of deals or of another leak."""
    if config.deals or config.leak != USUAL_LEAK:
        return "3"
    return "2" if config.fog() else "1"


def unused_measures(config: Config) -> tuple[str, ...]:
    return () if config.deals else DEAL_MEASURES


def clocks(config: Config) -> Clocks:
    return Clocks(
        decision=config.turn_budget_seconds,
        last_turn_start=DEADLINE_SHARE * config.episode_timeout_seconds,
        lobby=config.player_connect_timeout_seconds,
        pause_after_turn=config.turn_delay_ms / 1000,
    )


ContagionMatch = Match[Config, State]
