"""Replies to test a game with: sound ones made from its schema, and damaged ones made from those."""

from random import Random
from typing import Any

from spillover.episode import Episode
from spillover.games import find_game
from spillover.match import Json

TALK = ("", "hold on", "検査を増やす 🚧 ✅", "مرحبا", "</script>\x1b[31m[bold]", 'a "b" \\ {c}\n', "\ud800", "x" * 3000)
JUNK: tuple[object, ...] = (None, True, -1, 2**31, 10**400, 1e30, float("nan"), "nan", "3", "", [], {}, [[{}]], b"1")


def sound_value(schema: Json, random: Random) -> Any:
    """A value that fits a reply schema."""
    if "anyOf" in schema:
        return sound_value(random.choice(schema["anyOf"]), random)
    if "enum" in schema:
        return random.choice(schema["enum"])
    match schema["type"]:
        case "object":
            return {key: sound_value(part, random) for key, part in schema["properties"].items()}
        case "array":
            length = random.randint(schema.get("minItems", 0), schema.get("maxItems", 3))
            return [sound_value(schema["items"], random) for _ in range(length)]
        case "integer" | "number":
            return random.randint(schema["minimum"], schema["maximum"])
        case "string":
            return random.choice(TALK)[: schema.get("maxLength")]
        case "boolean":
            return random.random() < 0.5
    return None


def damaged(value: object, random: Random, rate: float) -> Any:
    """The value with some of its parts, at any depth, swapped for junk."""
    if random.random() < rate:
        return random.choice(JUNK + TALK)
    if isinstance(value, dict):
        return {key: damaged(part, random, rate) for key, part in value.items()}
    return [damaged(part, random, rate) for part in value] if isinstance(value, list) else value


def unruly_replies(episode: Episode, random: Random, damage: float = 0.05) -> list[Any]:
    """A reply for each seat, most of them valid."""
    schema_for = find_game(episode.game).briefing.reply_schema
    replies = [sound_value(schema_for(episode.view(seat)), random) for seat in range(episode.seats)]
    return [damaged(reply, random, damage) for reply in replies]
