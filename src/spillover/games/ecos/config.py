"""Ecos' settings."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_serializer, model_validator

from spillover.config import LONGEST_NAME, SEED_RANGE, BaseConfig, PlayerName
from spillover.errors import InputError, brief
from spillover.game import Clocks
from spillover.games.ecos.constants import ALIASES, LARGEST_CAP, LONGEST_SIDE, SPECIES
from spillover.games.ecos.records import Params, State
from spillover.match import Match
from spillover.util.validation import limits_of

SHORTEST_SIDE = 200
LARGEST_GAIN = 1000  # enough to fill any tuft in any shade, so that more would change nothing
DAY = 86_400
DEADLINE_SHARE = 0.6

OPENINGS = {"initGrass": 160, "initGrazers": 40, "initPredators": 10}
CAPS = {"capGrass": 220, "capGrazers": 140, "capPredators": 30}
OTHER_SPELLINGS = {"numAgents": "num_agents", "player_connect_timeout_seconds": "playerConnectTimeoutSeconds"}
UNCHECKED_BY_THE_ORIGINAL = "grassGain", "episodeTimeoutSeconds", "playerConnectTimeoutSeconds", "shutdownGraceSeconds"

Players = Annotated[list[PlayerName], Field(min_length=SPECIES, max_length=SPECIES)]
PromptVariant = Literal[
    "canonical", "plain", "numbered", "questions", "reordered", "heldout-briefing", "heldout-reference", "mixed"
]


def _bodies(default: int, description: str) -> Any:
    return Field(default, ge=1, le=LARGEST_CAP, description=description)


class Config(BaseConfig):
    variants: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "standard": {},
        "harsh-spring": {"initGrazers": 32, "initPredators": 8},
    }

    players: Players = Field(list(ALIASES), description="Display names by seat.")
    role_offset: int = Field(-1, ge=-1, le=SPECIES - 1, description="Seat 0's species; -1 takes it from the seed.")
    generations: int = Field(10, ge=1, le=12, description="Generations in an episode.")
    ticks_per_generation: int = Field(60, ge=10, le=90, description="Ticks between decisions.")
    field_w: int = Field(1000, ge=SHORTEST_SIDE, le=LONGEST_SIDE, description="The field's width.")
    field_h: int = Field(562, ge=SHORTEST_SIDE, le=LONGEST_SIDE, description="The field's height.")
    init_grass: int = _bodies(OPENINGS["initGrass"], "Tufts at the start, up to their cap.")
    init_grazers: int = _bodies(OPENINGS["initGrazers"], "Grazers at the start, up to their cap.")
    init_predators: int = _bodies(OPENINGS["initPredators"], "Predators at the start, up to their cap.")
    cap_grass: int = _bodies(CAPS["capGrass"], "The most tufts at one time.")
    cap_grazers: int = _bodies(CAPS["capGrazers"], "The most grazers at one time.")
    cap_predators: int = _bodies(CAPS["capPredators"], "The most predators at one time.")
    grass_gain: int = Field(5, ge=0, le=LARGEST_GAIN, description="The light that an unshaded tuft gains each tick.")
    action_timeout_seconds: int = Field(25, ge=1, le=120, description="Time for a decision, under the game's clocks.")
    min_turn_seconds: int = Field(6, ge=0, le=60, description="The least time that a live generation takes.")
    episode_timeout_seconds: int = Field(1200, ge=1, le=DAY, description="Play must fit into 60% of this.")
    player_connect_timeout_seconds: int | float = Field(
        180, ge=0, le=DAY, description="A live game's wait for players."
    )
    shutdown_grace_seconds: int = Field(20, ge=0, le=DAY, description="How long a server stays up after the end.")
    prompt_variant: PromptVariant = Field("canonical", description="Passed on to the original's remote players.")
    prompt_seed: int = Field(0, ge=0, le=SEED_RANGE[1], description="Passed on too. `mixed` requires it.")
    num_agents: Literal[3] = Field(3, alias="num_agents", exclude=True, description="The number of seats.")

    @model_validator(mode="after")
    def _mixed_prompts_need_a_seed(self) -> Self:
        if self.prompt_variant == "mixed" and "prompt_seed" not in self.model_fields_set:
            raise ValueError("The config key 'promptSeed' must be given when 'promptVariant' is 'mixed'.")
        return self

    @field_serializer("players")
    def _name_objects(self, players: list[str]) -> list[dict[str, str]]:
        return [{"name": name} for name in players]

    @classmethod
    def with_variant(cls, changes: Mapping[str, Any], given: Mapping[str, Any]) -> Self:
        defaults = {**changes}
        for key, (_, cap) in _caps_by_opening({**changes, **given}).items():
            defaults[key] = min(changes.get(key, OPENINGS[key]), cap)
        return cls.check({**defaults, **given})

    @classmethod
    def check(cls, values: Mapping[str, Any]) -> Self:
        fitted = _respelled(values)
        for key, (cap_key, cap) in _caps_by_opening(values).items():
            opening = fitted.setdefault(key, min(OPENINGS[key], cap))
            if type(opening) is not int or not 1 <= opening <= cap:
                raise InputError(
                    f"The config key '{key}' must be a whole number from 1 to {cap} ('{cap_key}'), "
                    f"not {brief(opening)}."
                )
        return super().check(fitted)

    @classmethod
    def loosely(cls, values: Mapping[str, Any]) -> Self:
        fitted = _respelled(values)
        for key in UNCHECKED_BY_THE_ORIGINAL:
            if isinstance(value := fitted.get(key), int):
                low, high = limits_of(cls, key)
                fitted[key] = max(low, min(value, high))
        if isinstance(players := fitted.get("players"), list):
            names = [player.get("name") if isinstance(player, Mapping) else player for player in players[:SPECIES]]
            fitted["players"] = [name or alias for name, alias in zip_longest(names, ALIASES)]
        if isinstance(label := fitted.get("variant"), str):
            fitted["variant"] = label[:LONGEST_NAME] or next(iter(cls.variants))
        return super().loosely(fitted)

    def params(self) -> Params:
        return Params(
            role_offset=self.role_offset,
            generations=self.generations,
            ticks_per_generation=self.ticks_per_generation,
            width=self.field_w,
            height=self.field_h,
            grass_gain=self.grass_gain,
            opening=[self.init_grass, self.init_grazers, self.init_predators],
            cap=[self.cap_grass, self.cap_grazers, self.cap_predators],
        )


def _respelled(values: Mapping[str, Any]) -> dict[str, Any]:
    return {OTHER_SPELLINGS.get(key, key): value for key, value in values.items()}


def _caps_by_opening(values: Mapping[str, Any]) -> dict[str, tuple[str, int]]:
    """The key and value of the cap on each opening count. A cap that is itself wrong is left to its own check."""
    caps = [(key, values.get(key, default)) for key, default in CAPS.items()]
    return {
        opening: (key, cap)
        for opening, (key, cap) in zip(OPENINGS, caps, strict=True)
        if type(cap) is int and 1 <= cap <= LARGEST_CAP
    }


def clocks(config: Config) -> Clocks:
    longest_turn = config.action_timeout_seconds + config.min_turn_seconds
    return Clocks(
        decision=config.action_timeout_seconds,
        last_turn_start=DEADLINE_SHARE * config.episode_timeout_seconds - longest_turn,
        lobby=config.player_connect_timeout_seconds,
        shortest_turn=config.min_turn_seconds,
    )


EcosMatch = Match[Config, State]
