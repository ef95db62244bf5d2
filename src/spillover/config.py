"""Configs: what every game's settings share, and errors that say how to put one right."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError
from pydantic.alias_generators import to_camel

from spillover.errors import InputError, brief, unknown
from spillover.kernels import Record
from spillover.util.validation import explain

SEED_RANGE = (-(2**63), 2**63 - 1)
RANDOM_SEEDS = 2**50  # too many for a player to scan for the one that gives its view
LONGEST_NAME = 200


def _name_of(player: object) -> object:
    return player.get("name") if isinstance(player, Mapping) else player


Name = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_NAME)]
PlayerName = Annotated[Name, BeforeValidator(_name_of)]
"""A player's name, given as a string or as `{"name": ...}`."""


def seed_field(low: int, high: int) -> Any:
    description = "Decides all that is left to chance. Random if not given."
    count = min(RANDOM_SEEDS, high + 1)
    return Field(default_factory=lambda: secrets.randbelow(count), ge=low, le=high, description=description)


class BaseConfig(BaseModel):
    """A game's settings, checked. Fields are written in snake case and given in camel case."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", frozen=True, strict=True, defer_build=True)

    variants: ClassVar[Mapping[str, Mapping[str, Any]]]
    """Named sets of changes to the defaults. The first is the default variant."""

    seed: int = seed_field(*SEED_RANGE)
    variant: Name = Field(description="The named set of values that the other keys change.")
    players: list[PlayerName] = Field(description="Display names by seat. No seat sees them.")
    tokens: list[str] = Field([], exclude=True, repr=False, description="A server's secret for each seat.")

    @property
    def names_its_players(self) -> bool:
        """Whether `players` holds names that somebody chose."""
        return bool(self.players != type(self).model_fields["players"].get_default(call_default_factory=True))

    def params(self) -> Record:
        """What the engine's `reset` needs, as a record whose fields are all `int64`."""
        raise NotImplementedError

    def resolved(self) -> dict[str, Any]:
        """Every setting as JSON, with no secret. It gives this config again."""
        return self.model_dump(mode="json", by_alias=True)

    @classmethod
    def loosely(cls, values: Mapping[str, Any]) -> Self:
        """Read a config that another program wrote, forgiving what the original game forgives."""
        return cls.check({"variant": next(iter(cls.variants))} | cls.known_part(values))

    @classmethod
    def resolve(
        cls, values: Mapping[str, Any] | None = None, *, variant: str | None = None, seed: int | None = None
    ) -> Self:
        """The defaults, changed by the variant, then by `values`, then by `seed`."""
        if values is not None and not isinstance(values, Mapping):
            raise InputError(f"A config is a mapping of keys to values, not {brief(values)}.")
        given = {key: _plain(value) for key, value in (values or {}).items()}
        if seed is not None:
            given["seed"] = _plain(seed)
        named = given.setdefault("variant", next(iter(cls.variants)) if variant is None else variant)
        if variant is not None and named != variant:
            raise InputError(f"The variant is given twice, as {brief(variant)} and as {brief(named)}.")
        if isinstance(named, str) and named in cls.variants:
            return cls.with_variant(cls.variants[named], given)
        if all(key in given for changes in cls.variants.values() for key in ("seed", "players", *changes)):
            return cls.check(given)  # a resolved config, in which the variant is only a label
        raise unknown("variant", named, cls.variants)

    @classmethod
    def with_variant(cls, changes: Mapping[str, Any], given: Mapping[str, Any]) -> Self:
        """Lay what the user gave over a variant. A game whose limits depend on other keys fits its defaults here."""
        return cls.check({**changes, **given})

    @classmethod
    def check(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise explain(error, "config key", cls, secret=["tokens"]) from None

    @classmethod
    def known_part(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        keys = {field.alias for field in cls.model_fields.values()}
        return {key: value for key, value in values.items() if key in keys}


def _plain(value: Any) -> Any:
    """NumPy's numbers and Python's tuples, as the JSON values that they stand for."""
    if isinstance(value, tuple):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else value
