"""Checking what comes from outside, with errors that name the key and say what it takes."""

import operator
from collections.abc import Container
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError

from spillover.errors import InputError, brief, unknown


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    """NumPy's integers are whole numbers, and True is not."""
    with suppress(TypeError):
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    raise InputError(f"{what} must be a whole number from {low} to {high}, not {brief(value)}.")


def limits_of(model: type[BaseModel], key: object) -> tuple[Any, Any]:
    """The least and greatest value that `key` takes; None where it has no such bound."""
    bounds = [
        bound for name, field in model.model_fields.items() if key in (field.alias, name) for bound in field.metadata
    ]
    low, high = (
        next((getattr(bound, side) for bound in bounds if hasattr(bound, side)), None) for side in ("ge", "le")
    )
    return low, high


def explain(
    error: ValidationError, kind: str, model: type[BaseModel] | None = None, *, secret: Container[str] = ()
) -> InputError:
    """Pydantic's chief finding as a sentence, such as "The `kind` 'weeks' must be...".

    With the `model` of what a person wrote, it says what would do instead. A `secret` key's value is not repeated.
    """
    # A misspelt key is also a missing one, and the spelling is the cause.
    finding = min(error.errors(), key=lambda finding: finding["type"] != "extra_forbidden")
    place, problem, reason = finding["loc"], finding["type"], finding["msg"].removeprefix("Value error, ")
    if not place:
        return InputError(reason)
    if model is None:
        return InputError(f"The {kind} {brief('.'.join(map(str, place)))} is malformed ({reason}).")
    key = place[0]
    value = "what was given" if key in secret else brief(finding["input"])
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    if problem in ("extra_forbidden", "invalid_key") and len(place) == 1:
        return unknown(kind, key, fields)
    if problem == "missing":
        return InputError(f"The {kind} '{key}' is missing.")
    if problem == "literal_error" and key in fields and (words := _words_of(fields[key].annotation)):
        return unknown(str(key), finding["input"], words)
    low, high = limits_of(model, key)
    if low is not None and high is not None:
        number = "a whole number" if isinstance(low, int) and "float" not in problem else "a number"
        return InputError(f"The {kind} '{key}' must be {number} from {low} to {high}, not {value}.")
    return InputError(f"The {kind} '{key}' cannot be {value}: {reason[0].lower()}{reason[1:].rstrip('.')}.")


def _words_of(annotation: Any) -> list[str]:
    options = get_args(annotation)
    if get_origin(annotation) is Literal:
        return [option for option in options if isinstance(option, str)]
    return [word for option in options for word in _words_of(option)]
