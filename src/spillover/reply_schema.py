"""Parts of the JSON Schemas that constrain a model's replies."""

from collections.abc import Mapping
from typing import Any


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON Schema for an object with exactly these keys, as constrained decoding demands."""
    return {"type": "object", "properties": dict(properties), "required": [*properties], "additionalProperties": False}


def integer_schema(low: int, high: int) -> dict[str, Any]:
    """A JSON Schema for a range. A short one is listed, because more servers enforce `enum` than `minimum`."""
    if high - low < 16:
        return {"type": "integer", "enum": list(range(low, high + 1))}
    return {"type": "integer", "minimum": low, "maximum": high}
