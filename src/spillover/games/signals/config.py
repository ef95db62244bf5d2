"""The settings of Signals."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, field_validator

from spillover.config import LONGEST_NAME, SEED_RANGE, BaseConfig, PlayerName
from spillover.errors import InputError, brief
from spillover.game import Clocks
from spillover.games.signals import constants as c
from spillover.games.signals.constants import ALIASES, MOST_TICKS, SEATS
from spillover.games.signals.records import OtherRules, Params, PublicRules, State
from spillover.games.signals.routes import ORIGINAL_ROUTING, ROUTES, ROUTINGS
from spillover.kernels import Record
from spillover.match import Match
from spillover.reply_values import text_in, trim
from spillover.util.validation import limits_of

FRAMES_A_SECOND = 24
MOST_SLOTS = 64

# The keys whose least or greatest value is another key's value. Each comes after those that it depends on.
BOUNDED_BY = {
    "maxTicks": ("turnTicks", None),
    "maxRedTicks": ("minGreenTicks", None),
    "demandPeakStart": (None, "maxTicks"),
    "demandPeakEnd": ("demandPeakStart", "maxTicks"),
    "demandEndTick": ("demandPeakEnd", "maxTicks"),
}
FIRST_KEYS = ("seed", "variant", "num_agents", "minPlayers")
LEFT_OUT_AT_DEFAULT = ("routes", "turnBudgetMs", "speed")
TRUTHS = dict.fromkeys(("1", "true", "on", "yes"), True) | dict.fromkeys(("0", "false", "off", "no"), False)

Slot = Annotated[int, Field(ge=SEED_RANGE[0], le=SEED_RANGE[1])]
R = TypeVar("R", bound=Record)


def _number(default: int, low: int, high: int, description: str) -> Any:
    return Field(default, ge=low, le=high, description=description)


class Config(BaseConfig):
    variants: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "grid4x4": {},
        "rushhour": {
            "demandWarmPermille": 80,
            "demandPeakStart": 24,
            "demandPeakPermille": 240,
            "demandPeakEnd": 160,
            "demandDeclinePermille": 120,
            "throughRunnerPermille": 650,
            "parThroughput": 380,
        },
        "downtown": {
            "routes": "clockwise",
            "demandWarmPermille": 80,
            "demandPeakStart": 24,
            "demandPeakPermille": 200,
            "demandPeakEnd": 160,
            "demandDeclinePermille": 100,
            "throughRunnerPermille": 300,
            "parThroughput": 300,
        },
    }

    num_agents: Literal[4] = Field(4, alias="num_agents", description="The number of seats.")
    min_players: int = _number(4, 1, SEATS, "Accepted for the original's sake. It has no effect.")
    players: list[PlayerName] = Field(list(ALIASES), max_length=SEATS, description="Display names by seat.")
    slots: list[Slot] = Field([], max_length=MOST_SLOTS, description="Written back as given. It has no effect.")
    tokens: list[str] = Field(
        [], max_length=SEATS, exclude=True, repr=False, description="A server's secret for each seat."
    )
    turn_ticks: int = _number(8, 2, c.LONGEST_TURN, "Ticks in a turn.")
    max_ticks: int = _number(
        256, 2, MOST_TICKS, "Ticks in an episode, at least turnTicks. Only whole turns are played."
    )
    ew_link_cells: int = _number(6, 2, c.LONGEST_LINK, "Cells in an east-west block.")
    ns_link_cells: int = _number(4, 2, c.LONGEST_LINK, "Cells in a north-south block.")
    ew_gate_cells: int = _number(4, 1, c.LONGEST_LINK, "Cells in a link to or from a west or east gate.")
    ns_gate_cells: int = _number(3, 1, c.LONGEST_LINK, "Cells in a link to or from a north or south gate.")
    gate_queue_cap: int = _number(12, 1, c.LONGEST_GATE_QUEUE, "Cars that can wait outside one gate.")
    min_green_ticks: int = _number(4, 1, 32, "Ticks before a phase can be left.")
    clear_ticks: int = _number(2, 0, 16, "Ticks of all-red between phases. 0 plays as 1.")
    max_red_ticks: int = _number(60, 1, 512, "Ticks of red after which a car forces its phase, at least minGreenTicks.")
    demand_warm_permille: int = _number(60, 0, 1000, "Chance of a car at each gate on each tick, before the peak.")
    demand_peak_start: int = _number(32, 0, MOST_TICKS, "The peak's first tick, at most maxTicks.")
    demand_peak_permille: int = _number(180, 0, 1000, "Chance of a car during the peak.")
    demand_peak_end: int = _number(144, 0, MOST_TICKS, "First tick after the peak, from demandPeakStart to maxTicks.")
    demand_decline_permille: int = _number(80, 0, 1000, "Chance of a car after the peak.")
    demand_end_tick: int = _number(208, 0, MOST_TICKS, "First tick with no new cars, from demandPeakEnd to maxTicks.")
    through_runner_permille: int = _number(450, 0, 1000, "Share of cars that are sent straight across.")
    routes: Literal[ROUTINGS] = Field(  # type: ignore[valid-type]
        ORIGINAL_ROUTING, description="Which way cars go. Only clockwise routes can lock in a ring."
    )
    par_throughput: int = _number(260, 0, 100_000, "Cars out that make the episode a win.")
    ring_ticks: int = _number(20, 1, 512, "Ticks that each link of a loop must be full for it to be a ring.")
    gridlock_stall_ticks: int = _number(40, 4, 512, "Ticks with no movement that end the episode.")
    wave_vehicles: int = _number(4, 2, c.LARGEST_WAVE, "Cars that make a green wave.")
    wave_window: int = _number(16, 2, 256, "Ticks within which they must pass.")
    wave_crossings: int = _number(3, 2, 16, "Crossings without a wait between them that make a car count for a wave.")
    switch_margin: int = _number(2, 0, 32, "By how many cars another phase must lead for `auto` to switch.")
    green_cap: int = _number(6, 1, 64, "The most cars of one queue that `auto` counts.")
    turn_budget_ms: int = _number(14_000, 1000, 240_000, "Time for a decision, under the game's clocks.")
    wall_clock_budget_seconds: int = _number(660, 30, 660, "No turn starts after this, under the game's clocks.")
    lobby_join_timeout_ticks: int = _number(2400, 1, 100_000, "A live game's wait for players, in 24ths of a second.")
    game_over_ticks: int = _number(48, 0, 1000, "The original server's pause after the end, in 24ths of a second.")
    fast_mode: bool = Field(True, description="Accepted for the original's sake. It has no effect.")
    show_player_labels: bool = Field(False, description="A flag for the original's viewer.")
    speed: int = _number(1, 1, 16, "Accepted for the original's sake. It has no effect.")

    @field_validator("players")
    @classmethod
    def _fill_with_aliases(cls, players: list[str]) -> list[str]:
        return [*players, *ALIASES[len(players) :]]

    @classmethod
    def resolve(
        cls, values: Mapping[str, Any] | None = None, *, variant: str | None = None, seed: int | None = None
    ) -> Self:
        """A resolved config may carry any label as its variant, and is whole without `routes`."""
        if isinstance(values, Mapping) and values.get("variant", variant) not in (None, *cls.variants):
            values = {"routes": ORIGINAL_ROUTING, **values}
        return super().resolve(values, variant=variant, seed=seed)

    @classmethod
    def check(cls, values: Mapping[str, Any]) -> Self:
        return cls.with_variant({}, values)

    @classmethod
    def with_variant(cls, changes: Mapping[str, Any], given: Mapping[str, Any]) -> Self:
        """A value that was given must be within its bounds. One that was not is brought within them."""
        values = {"num_agents" if key == "numAgents" else key: value for key, value in {**changes, **given}.items()}
        unbounded = super().check({key: value for key, value in values.items() if key not in BOUNDED_BY})
        values = unbounded.model_dump(by_alias=True) | values
        for key, bounding_keys in BOUNDED_BY.items():
            value, (low, high) = values[key], cls._range(key, values)
            if key not in given:
                values[key] = max(low, min(value, high))
            elif type(value) is not int or not low <= value <= high:
                least, most = (
                    f"{name} ({bound})" if name else bound
                    for name, bound in zip(bounding_keys, (low, high), strict=True)
                )
                raise InputError(
                    f"The config key '{key}' must be a whole number from {least} to {most}, not {brief(value)}."
                )
        return super().check(values)

    @classmethod
    def _range(cls, key: str, values: Mapping[str, Any]) -> tuple[int, int]:
        (low, high), (low_key, high_key) = limits_of(cls, key), BOUNDED_BY.get(key, (None, None))
        return values[low_key] if low_key else low, values[high_key] if high_key else high

    @classmethod
    def loosely(cls, values: Mapping[str, Any]) -> Self:
        """Numbers are clamped, what is unusable is ignored, and the variant is only a label."""
        fitted: dict[str, Any] = {
            "variant": fitted_name(values.get("variant"), next(iter(cls.variants))),
            "players": list(map(fitted_name, _list_in(values.get("players")), ALIASES)),
            "slots": [slot for slot in _list_in(values.get("slots"))[:MOST_SLOTS] if _is_64_bit(slot)],
            "tokens": [text_in(token) for token in _list_in(values.get("tokens"))[:SEATS]],
        }
        if values.get("routes") in ROUTINGS:
            fitted["routes"] = values["routes"]
        if _is_64_bit(seed := _integer_in(values.get("seed"))):
            fitted["seed"] = seed
        for name, field in cls.model_fields.items():
            key = field.alias or name
            if field.annotation is bool:
                fitted[key] = _truth_in(values.get(key), field.default)
            elif field.annotation is int and key != "seed":
                number, (low, high) = _integer_in(values.get(key)), cls._range(key, fitted)
                fitted[key] = max(low, min(field.default if number is None else number, high))
        return cls.check(fitted)

    def resolved(self) -> dict[str, Any]:
        """Some keys are left out at their defaults, unless the variant would then change them."""
        values = super().resolved()
        changed = {*self.model_dump(by_alias=True, exclude_defaults=True), *self.variants.get(self.variant, ())}
        kept = [key for key in values if key in changed or key not in LEFT_OUT_AT_DEFAULT]
        return {key: values[key] for key in (*FIRST_KEYS, *kept)}

    def params(self) -> Params:
        rules, other_rules = self._part(PublicRules), self._part(OtherRules)
        return Params(rules=rules.raw, other_rules=other_rules.raw, routes=ROUTES[self.routes])

    def _part(self, kind: type[R]) -> R:
        return kind(**{name: getattr(self, name) for name in kind.dtype.names or ()})


def fitted_name(value: object, default: str) -> str:
    """A name as another program gave it, alone or as `{"name": ...}`, cut to the length that Spillover takes."""
    return text_in(value.get("name") if isinstance(value, Mapping) else value)[:LONGEST_NAME] or default


def _list_in(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _is_64_bit(value: object) -> bool:
    return type(value) is int and SEED_RANGE[0] <= value <= SEED_RANGE[1]


def _integer_in(value: object) -> int | None:
    if isinstance(value, str):
        return int(trim(value)) if re.fullmatch(r"[+-]?[0-9]{1,19}", trim(value)) else None
    if isinstance(value, float):
        return int(value) if math.isfinite(value) else None
    return value if type(value) is int else None


def _truth_in(value: object, default: bool) -> bool:
    return bool(value) if isinstance(value, int) else TRUTHS.get(trim(text_in(value)).lower(), default)


def rules_version(config: Config) -> str:
    """The original knows only its own routes."""
    return "1" if config.routes == ORIGINAL_ROUTING else "2"


def clocks(config: Config) -> Clocks:
    return Clocks(
        decision=config.turn_budget_ms / 1000,
        last_turn_start=config.wall_clock_budget_seconds,
        lobby=config.lobby_join_timeout_ticks / FRAMES_A_SECOND,
    )


SignalsMatch = Match[Config, State]
