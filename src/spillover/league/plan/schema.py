"""What may stand in a plan, and errors that name the key where something else does."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

import tomli
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from spillover.errors import InputError
from spillover.league.spec import Format, PlacesASeed, Split
from spillover.seats.model.connections import REQUESTS_PER_SERVER
from spillover.util.files import read_text
from spillover.util.validation import explain

LONGEST_PLAN = 10_000_000
MOST_SEEDS = 1_000_000
MOST_PLAYERS = 200

TomlTable = dict[str, Any]


def read_document(path: Path) -> TomlTable:
    text = read_text(path, LONGEST_PLAN)
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_odd_character(text[error.pos :][:1])}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} is not a plan: a value in it is too deeply nested or too long.") from None


def _odd_character(character: str) -> str:
    """Word processors put in quotes and spaces that look like the plain ones."""
    return "" if character.isascii() else f" There stands a {unicodedata.name(character, 'control character').lower()}."


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where in the plan an error lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    @classmethod
    def read(cls, table: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise explain(error, "key", cls) from None


class GameSection(Section):
    game: str | None = None
    variant: str | None = None
    config: TomlTable = {}
    format: Format | None = None
    places: PlacesASeed = "every"
    background: list[TomlTable] | None = Field(None, min_length=1)
    repeats: int = Field(1, ge=1, le=1000)
    references: bool = True

    @field_validator("background", mode="before")
    @classmethod
    def _as_tables(cls, given: object) -> object:
        seats = given if isinstance(given, list) else [given]
        return [{"seat": seat} if isinstance(seat, str) else seat for seat in seats]


class PlanSection(GameSection):
    suite: Literal["standard", "social"] | None = None
    games: dict[str, TomlTable] = {}
    seeds: int | list[int]
    split: Split = "dev"
    max_cost: float | None = Field(None, ge=0.0, le=1e9)
    concurrency: int = Field(REQUESTS_PER_SERVER, ge=1, le=4096)
    players: dict[str, TomlTable] = Field(min_length=1, max_length=MOST_PLAYERS)

    @field_validator("seeds", mode="before")
    @classmethod
    def _a_count_or_a_list(cls, seeds: object) -> object:
        is_list = isinstance(seeds, list) and all(type(seed) is int for seed in seeds)
        count = len(seeds) if isinstance(seeds, list) and is_list else seeds
        if type(count) is not int or not 1 <= count <= MOST_SEEDS:
            raise ValueError(f"give a count from 1 to {MOST_SEEDS:,}, or a list of whole numbers")
        if isinstance(seeds, list) and len(set(seeds)) < count:
            raise ValueError("a seed is listed twice; to play each more than once, set 'repeats'")
        return seeds

    @field_validator("players", mode="before")
    @classmethod
    def _as_player_tables(cls, players: object) -> object:
        if not isinstance(players, dict):
            raise ValueError("give each player a table of its own, such as [players.mine]")
        return {name: {"seat": seat} if isinstance(seat, str) else seat for name, seat in players.items()}


class SeatSection(Section):
    """A model's options stand beside these."""

    seat: str
    files: list[str] = []
    revision: str | int | None = None


class PlayerSection(Section):
    """A seat's keys stand beside these."""

    games: dict[str, TomlTable] = {}
    skip: list[str] = []
