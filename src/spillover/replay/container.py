"""The binary container that all games' replays share: a header, then joins, JSON chats and a hash for each tick."""

import json
import re
import struct
from dataclasses import dataclass
from typing import Any

from spillover.errors import ReplayError
from spillover.match import Json

MAGIC_LENGTH = 8
CONTAINER_VERSION = 1
HASH, INPUT, JOIN, LEAVE, CHAT, DEBUG = range(1, 7)
NOBODY = 255
TICKS_A_SECOND = 24
MOST_RECORDS = 200_000
_CUT_CHARACTER = re.compile(rb'(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})(?=")')


def header(magic: bytes, game_name: str, game_version: str, created_ms: int, config: Json) -> bytes:
    names = _string(game_name) + _string(game_version)
    return magic + struct.pack("<H", CONTAINER_VERSION) + names + struct.pack("<Q", created_ms) + _json(config)


def join_record(seat: int, name: str) -> bytes:
    """The last field is where the original writes the seat's secret token."""
    return struct.pack("<BIB", JOIN, 0, seat) + _string(name) + struct.pack("<h", seat) + _string("")


def chat_record(tick: int, message: Json) -> bytes:
    return struct.pack("<BIB", CHAT, tick * 1000 // TICKS_A_SECOND, NOBODY) + _json(message)


def hash_record(tick: int, value: int) -> bytes:
    return struct.pack("<BIQ", HASH, tick, value)


def _json(value: Json) -> bytes:
    return _string(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _string(text: str) -> bytes:
    data = text.encode()
    return struct.pack("<H", len(data)) + data


@dataclass(frozen=True)
class Chat:
    message: Json
    start: int
    end: int


@dataclass(frozen=True)
class Container:
    magic: bytes
    game_name: str
    game_version: str
    config: Json
    chats: list[Chat]
    hashes: list[int]


def parse(data: bytes) -> Container:
    cursor = _Cursor(data)
    magic, version = cursor.unpack(f"<{MAGIC_LENGTH}sH")
    if version != CONTAINER_VERSION:
        raise ReplayError(
            f"its container format is {version}, but this Spillover reads {CONTAINER_VERSION}: "
            "it is damaged, or needs a newer Spillover"
        )
    game_name, game_version, _, config = cursor.string(), cursor.string(), cursor.unpack("<Q"), cursor.string()
    if (settings := json_object(config)) is None:
        raise ReplayError("its config is not a JSON object")
    container = Container(magic, game_name, game_version, settings, [], [])
    _read_records(cursor, container)
    return container


def _read_records(cursor: "_Cursor", container: Container) -> None:
    latest_time: dict[int, int] = {}
    for _ in range(MOST_RECORDS):
        start = cursor.position
        if start == len(cursor.data):
            return
        (kind,) = cursor.unpack("<B")
        if kind == HASH:
            tick, value = cursor.unpack("<IQ")
            if tick != len(container.hashes) + 1:
                raise ReplayError(f"the hash of tick {len(container.hashes) + 1} is marked as tick {tick}")
            container.hashes.append(value)
            continue
        if kind not in (INPUT, JOIN, LEAVE, CHAT, DEBUG):
            raise ReplayError(f"it has a record of unknown type {kind} at byte {start}")
        time, _ = cursor.unpack("<IB")
        if time < latest_time.get(kind, 0):
            raise ReplayError(f"its clock runs backwards at byte {start}")
        latest_time[kind] = time
        if kind == CHAT and (message := json_object(cursor.string())) is not None:
            container.chats.append(Chat(message, start, cursor.position))
        elif kind == JOIN:
            _name, _seat, _token = cursor.counted(), cursor.take(2), cursor.counted()
        elif kind == INPUT:
            cursor.take(1)
        elif kind == DEBUG:
            cursor.take(*cursor.unpack("<I"))
    raise ReplayError(f"it has more than {MOST_RECORDS:,} records")


def text_of(data: bytes) -> str:
    """Strict UTF-8, but for a character at the end of a JSON string, which the originals can cut in half."""
    return _CUT_CHARACTER.sub("\ufffd".encode(), data).decode("utf-8-sig")


def json_object(text: str | bytes) -> Json | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, 0

    def take(self, size: int) -> bytes:
        if self.position + size > len(self.data):
            raise ReplayError(f"it is cut short, in the middle of a record at byte {self.position}")
        self.position += size
        return self.data[self.position - size : self.position]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def counted(self) -> bytes:
        return self.take(*self.unpack("<H"))

    def string(self) -> str:
        try:
            return text_of(self.counted())
        except UnicodeDecodeError:
            raise ReplayError(f"the text that ends at byte {self.position} is not UTF-8") from None
