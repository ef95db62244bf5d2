#!/usr/bin/env python3
"""Print a replay as one JSON object, with nothing but the standard library.

It reads Spillover's replays and the original games', plain or compressed. It does not verify them.
"""

import argparse
import json
import re
import struct
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LARGEST_REPLAY = 32 * 2**20
GZIP_OR_ZLIB = (b"\x1f\x8b", b"\x78")
HASH, INPUT, JOIN, LEAVE, CHAT, DEBUG = range(1, 7)
SIGNALS_MAGIC = b"COWLDSIG"
SIGNALS_ALIASES = ["Alpha", "Beta", "Gamma", "Delta"]
DECISION_EVENTS = {"contagion.replay.v1": "dial", "ecos.replay.v1": "doctrine"}


class BadReplayError(Exception):
    pass


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, 0

    def take(self, size: int) -> bytes:
        if self.position + size > len(self.data):
            raise BadReplayError("it is cut short")
        self.position += size
        return self.data[self.position - size : self.position]

    def number(self, layout: str) -> int:
        return int(struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))[0])

    def string(self) -> str:
        return self.take(self.number("H")).decode(errors="replace")


class Container:
    """The binary format: a header, then records, of which the JSON chats and the last hashed tick matter here."""

    def __init__(self, data: bytes) -> None:
        cursor = Cursor(data)
        self.magic = cursor.take(len(SIGNALS_MAGIC))
        if cursor.number("H") != 1:
            raise BadReplayError("it is neither JSON nor a replay container of format 1")
        self.game_name, self.game_version = cursor.string(), cursor.string()
        cursor.number("Q")  # when it was written
        self.config: Json = json.loads(cursor.string())
        self.last_tick = 0
        self.chats = [chat for chat in map(json_object, self._chat_texts(cursor)) if chat is not None]

    def _chat_texts(self, cursor: Cursor) -> Iterator[str]:
        while cursor.position < len(cursor.data):
            kind, tick_or_time = cursor.number("B"), cursor.number("I")
            if kind == HASH:
                self.last_tick = tick_or_time
                cursor.number("Q")
                continue
            cursor.number("B")  # the player
            if kind == CHAT:
                yield cursor.string()
            elif kind == JOIN:
                _name, _seat, _token = cursor.string(), cursor.number("h"), cursor.string()
            elif kind == INPUT:
                cursor.number("B")
            elif kind == DEBUG:
                cursor.take(cursor.number("I"))
            elif kind != LEAVE:
                raise BadReplayError(f"it has a record of unknown type {kind}")

    def records(self, kind: str) -> list[Json]:
        return [chat for chat in self.chats if chat.get("k") == kind]

    def last(self, kind: str) -> Json:
        return next(reversed(self.records(kind)), {})


def json_object(text: str) -> Json | None:
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def signals_summary(file: Container) -> Json:
    """As the original game's own script prints it."""
    directives, stop, results = file.records("directive"), file.last("stop"), file.last("result").get("results", {})
    return {
        "protocol": "signals/v1",
        "gameName": file.game_name,
        "gameVersion": file.game_version,
        "seed": file.config["seed"],
        "variant": file.config["variant"],
        "names": file.config["players"],
        "aliases": SIGNALS_ALIASES,
        "policyKinds": [chat["kind"] for chat in file.records("register")],
        "tickCount": max(results.get("finalTick", 0), stop.get("tick", 0)),
        "orders": [order for chat in file.chats for order in signals_orders(chat)],
        "radio": [chat["say"] for chat in directives if chat["say"]],
        "directives": directives,
        "fallbacks": len(file.records("fallback")),
        "budgetGuards": len(file.records("budget_guard")),
        "stop": stop,
        "results": results,
    }


def signals_orders(chat: Json) -> list[Json]:
    if chat.get("k") == "orders":
        return [order | {"source": "applied", "turn": chat["turn"]} for order in chat["orders"]]
    if chat.get("k") == "directive":
        return [order | {key: chat[key] for key in ("source", "turn", "slot")} for order in chat["orders"]]
    return []


def container_summary(file: Container) -> Json:
    """Spillover's replay of any other game."""
    if not file.records("spillover") or not file.records("result"):
        raise BadReplayError("it is cut short, or Spillover did not write it")
    preamble, decisions = file.last("spillover"), file.records("decision")
    if preamble["format"] != 1:
        raise BadReplayError("its format is newer than this script")
    return {
        "protocol": f"{preamble['game']}/v1",
        "gameName": file.game_name,
        "gameVersion": file.game_version,
        "seed": file.config["seed"],
        "variant": file.config["variant"],
        "names": [player["name"] for player in preamble["players"]],
        "tickCount": file.last_tick,
        "decisions": decisions,
        "radio": [decision["say"] for decision in decisions if decision.get("say")],
        "fallbacks": sum(decision["source"] == "fallback" for decision in decisions),
        "stop": file.last("halt"),
        "results": file.last("result")["results"],
    }


def json_summary(replay: Json) -> Json:
    """The original contagion's or ecos' replay. A key that its format cannot answer is null."""
    if replay.get("protocol") not in DECISION_EVENTS:
        raise BadReplayError("its protocol is not that of a known game")
    game, config, results = replay["protocol"].partition(".")[0], replay["config"], replay["results"]
    kind = DECISION_EVENTS[replay["protocol"]]
    decisions = [event for event in replay["events"] if event.get("kind", event.get("k")) == kind]
    is_ecos = game == "ecos"
    return {
        "protocol": replay["protocol"],
        "gameName": game,
        "gameVersion": replay.get("gameVersion", "1"),
        "seed": replay["seed"] if is_ecos else config.get("seed", 0),
        "variant": config.get("variant"),
        "names": replay["policyNames"],
        "tickCount": replay["frames"][-1]["t"] if is_ecos else results["weeks"],
        "decisions": decisions,
        "radio": [decision["say"] for decision in decisions if decision.get("say")],
        "fallbacks": sum(decision.get("source") == "fallback" for decision in decisions) if is_ecos else None,
        "stop": None,
        "results": results,
    }


def read_unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(LARGEST_REPLAY + 1)
    if data.startswith(GZIP_OR_ZLIB):
        stream = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS)
        data = stream.decompress(data, LARGEST_REPLAY + 1)
        if not stream.eof and len(data) <= LARGEST_REPLAY:
            raise BadReplayError("it is cut short")
    if len(data) > LARGEST_REPLAY:
        raise BadReplayError(f"it is larger than the limit of {LARGEST_REPLAY // 2**20} MiB")
    if not data:
        raise BadReplayError("it is empty")
    return data


def summary_line(path: Path) -> bytes:
    data = read_unpacked(path)
    if re.match(rb"(\xef\xbb\xbf)?\s*\{", data):
        summary = json_summary(json.loads(data))
    else:
        file = Container(data)
        summary = signals_summary(file) if file.magic == SIGNALS_MAGIC else container_summary(file)
    return json.dumps(summary, ensure_ascii=False, allow_nan=False).encode(errors="replace") + b"\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replay", type=Path)
    path = parser.parse_args().replay
    try:
        line = summary_line(path)
    except BadReplayError as error:
        problem = str(error)
    except OSError as error:
        problem = str(error.strerror)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error) as error:
        problem = f"it is damaged ({type(error).__name__}: {error})"
    else:
        sys.stdout.buffer.write(line)
        return 0
    print(f"Cannot summarise {path}: {problem}.", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
