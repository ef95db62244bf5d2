"""A plan that was written in Python, put in the terms of a plan's file. Only functions and classes stay as they are."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from spillover.errors import InputError, brief
from spillover.league.plan.schema import MOST_SEEDS, TomlTable
from spillover.seats.model.options import Model


def as_document(plan: object) -> TomlTable:
    if not isinstance(plan, Mapping):
        raise InputError(f"A plan is a dict with the keys of a plan's file, not {brief(plan)}.")
    try:
        document: TomlTable = _plain(plan)
    except RecursionError:
        raise InputError("A value in the plan is too deeply nested.") from None
    return document


def _plain(value: Any, key: object = None) -> Any:
    """`key` is the one that the value stands under."""
    if _is_object(value):
        return _plain({"seat": value})
    if isinstance(value, Mapping):
        seat = value.get("seat") if key != "players" else None
        table = {
            name: item if item is seat and _is_object(item) else _plain(item, name) for name, item in value.items()
        }
        return _options_of(seat) | table | {"seat": seat.model} if isinstance(seat, Model) else table
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, range):
        return list(value[: MOST_SEEDS + 1])  # one too many is refused as well as a billion
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _is_object(seat: object) -> bool:
    return isinstance(seat, Model) or callable(seat)


def _options_of(model: Model) -> TomlTable:
    """The player's name is its key in the plan, and the model has read its files."""
    return model.model_dump(exclude={"model", "name", "prompt_file", "briefing_file"}, exclude_unset=True)
