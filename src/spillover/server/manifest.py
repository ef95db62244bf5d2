"""Each game's Coworld manifest template, from its config model. Run as `python -m spillover.server.manifest FOLDER`."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spillover.dialect import dialect_of
from spillover.game import Game
from spillover.games import find_game, game_names
from spillover.match import Json, Match
from spillover.util.files import write_atomically

IMAGE = "{{SPILLOVER_IMAGE}}"
PLAYER_RESOURCES = {"requests": {"cpu": "250m", "memory": "512Mi"}}  # Numba and a model's client need over 256Mi
_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}


def manifest_template(game: Game) -> Json:
    dialect = dialect_of(game)
    # Each declared player must hold a seat of the fixture.
    bots = sorted(game.bots, key=lambda bot: bot != game.fallback_bot)[: game.seats]
    variants = {name: changes for name, changes in game.config.variants.items() if "seed" not in changes}
    return {
        "tags": ["multi-agent", "simultaneous-moves", "language-models", *dialect.tags],
        "game": {
            "name": game.name,
            "description": game.summary,
            "owner": "Spillover",
            "runnable": {"type": "game", "image": IMAGE, "run": ["spillover", "serve", game.name]},
            "replay_viewer": {"bundle": "replay-viewer"},
            "config_schema": _config_schema(game),
            "results_schema": _results_schema(game),
            "protocols": {
                "player": _text(f"{dialect.protocol}, on the WebSocket /player. See docs/protocols.md in Spillover."),
                "global": _text("JSON snapshots of what all seats know, on the WebSocket /global."),
            },
            "docs": {"readme": _text(game.briefing.text(game.config.resolve(dialect.hosted_settings)))},
        },
        "player": [_player(game, bot) for bot in bots],
        "variants": [
            {
                "id": name,
                "name": name,
                "description": ", ".join(f"{key} {json.dumps(value)}" for key, value in changes.items()) or "Defaults",
                "game_config": _game_config(game, name, changes),
            }
            for name, changes in variants.items()
        ],
        "certification": {
            "game_config": _game_config(game, next(iter(variants)), dialect.fixture),
            "players": [{"player_id": bots[seat % len(bots)]} for seat in range(game.seats)],
        },
    }


def _text(value: str) -> Json:
    return {"type": "text", "value": value}


def _player(game: Game, bot: str) -> Json:
    return {
        "type": "player",
        "id": bot,
        "name": bot,
        "description": game.bots[bot].summary,
        "image": IMAGE,
        "run": ["spillover", "join"],
        "env": {"PLAYER_SCRIPTED": bot},
        "resources": PLAYER_RESOURCES,
    }


def _game_config(game: Game, variant: str, changes: Mapping[str, Any]) -> Json:
    """A hosted game takes `variant` as a label, so its values are spelt out."""
    settings = {"variant": variant, **dialect_of(game).hosted_settings, **changes}
    players = [{"name": name} for name in game.config.resolve(settings).players]
    return settings | {"num_agents": game.seats, "players": players}


def _config_schema(game: Game) -> Json:
    schema = game.config.model_json_schema()
    name = {"type": "object", "properties": {"name": {"type": "string", "minLength": 1}}, "required": ["name"]}
    defaults = {key: {"default": value} for key, value in dialect_of(game).hosted_settings.items()}
    properties = {key: rule | defaults.get(key, {}) for key, rule in schema["properties"].items()} | {
        "tokens": _one_per_seat(game, {"type": "string", "minLength": 1}),
        "players": _one_per_seat(game, name),
        "num_agents": {"type": "integer", "const": game.seats},
    }
    return schema | {"title": f"The config of {game.name}", "properties": properties, "required": ["tokens"]}


def _results_schema(game: Game) -> Json:
    sample = game.results(Match.start(game.engine, game.config.resolve(seed=0)))
    properties: Json = {
        key: {} if value is None else {"type": _JSON_TYPES[type(value)]} for key, value in sample.items()
    }
    properties["scores"] = _one_per_seat(game, {"type": "number"})
    return {"type": "object", "properties": properties, "required": list(sample)}


def _one_per_seat(game: Game, item: Json) -> Json:
    return {"type": "array", "items": item, "minItems": game.seats, "maxItems": game.seats}


if __name__ == "__main__":
    for game_name in game_names():
        text = json.dumps(manifest_template(find_game(game_name)), indent=2, ensure_ascii=False)
        write_atomically(Path(sys.argv[1], f"{game_name}.template.json"), f"{text}\n".encode())
