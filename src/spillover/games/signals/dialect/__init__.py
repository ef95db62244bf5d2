"""The original's wire protocol, `signals.player.v2`."""

import struct
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import ClassVar

from spillover.dialect import (
    Dialect,
    Farewell,
    Frame,
    Question,
    Registration,
    Reply,
    compact,
    declared_fallback,
    latency_in,
    milliseconds,
    object_in,
    only,
)
from spillover.games.signals import GAME
from spillover.games.signals.config import FRAMES_A_SECOND, Config, SignalsMatch
from spillover.games.signals.original.writing import LONGEST_LABEL
from spillover.games.signals.routes import ORIGINAL_ROUTING
from spillover.games.signals.view import LINK_CELLS, TIMING
from spillover.match import Json
from spillover.reply_values import text_in

CHAT = b"\x81"
MOST_PACKETS = 64  # read from one frame
BLANK_PIXEL = b"\x04\x0c\0\0\0\0"  # in Snappy: four bytes, as one literal
HEARTBEAT_HEAD = struct.pack("<BHHHI", 0x01, 4090, 1, 1, len(BLANK_PIXEL)) + BLANK_PIXEL
PLACEHOLDER_SEED = 679_961

PUBLIC_KEYS = "controllers turn of tick turn_ticks ticks_left city detectors"
PUBLIC_STATUS = "throughput demand rejected wait_ticks spillback gridlock waves"


class SignalsDialect(Dialect):
    protocol = "signals.player.v2"
    refusal_status = 403
    health = "healthy"
    first_reply_is_final = True
    announces_end = False
    scripts = Path(__file__).parent
    tags = ("traffic", "cooperative")
    fixture: ClassVar[Json] = {"seed": 42, "gameOverTicks": 12}
    older_variables: ClassVar[Json] = {"COGAME_HOST": "HOST", "COGAME_PORT": "PORT"}
    event_keys: ClassVar[Json] = {"type": "kind", "ticks": "tick"}

    def on_connection(self, match: SignalsMatch, seat: int) -> list[Frame]:
        return [self.heartbeat(match)]

    def on_question(self, match: SignalsMatch, seat: int, question: Question) -> list[Frame]:
        asked = {"turn": question.turn, "deadline_ms": milliseconds(question.seconds), "observation": question.view}
        return [{"protocol": self.protocol, "type": "decision", **asked}]

    def on_rejection(self, question: Question) -> list[Frame]:
        return []

    def on_turn_played(self, match: SignalsMatch, seat: int, answered: bool) -> list[Frame]:
        return [self.heartbeat(match)]

    def on_end(self, match: SignalsMatch, seat: int) -> list[Frame]:
        return [self.heartbeat(match)]

    def heartbeat(self, match: SignalsMatch) -> bytes:
        state = match.state
        public = {"turn": state.turn, "tick": state.tick, "throughput": state.throughput, "done": match.done}
        return HEARTBEAT_HEAD + _with_length(public)

    def read_player(self, frame: str | bytes) -> list[Reply | Registration]:
        messages: list[Reply | Registration] = []
        for chat in islice(_chats_in(frame), MOST_PACKETS) if isinstance(frame, bytes) else ():
            match chat:
                case {"type": "register"}:
                    messages.append(_registration_in(chat))
                case {"type": "action", "turn": turn} if type(turn) is int:
                    if chat.get("source") == "fallback":
                        messages.append(declared_fallback(turn, chat.get("action"), chat))
                    else:
                        messages.append(Reply(turn, chat.get("action"), latency_ms=latency_in(chat)))
        return messages

    def public_view(self, match: SignalsMatch) -> Json:
        first, second = GAME.view(match, 0), GAME.view(match, 1)
        radio = [line for line in second["radio"] if line["from"] == first["you"]] + first["radio"]
        return only(first, PUBLIC_KEYS) | {
            "radio": radio,
            "network_status": only(first["network_status"], PUBLIC_STATUS),
        }

    def recognises(self, frame: str | bytes) -> bool:
        return isinstance(frame, bytes) or object_in(frame).get("protocol") == self.protocol

    def introduction(self, registration: Registration) -> list[Frame]:
        scripted = registration.name if registration.name in GAME.bots else GAME.fallback_bot
        kind = "prompt" if registration.kind == "model" else "scripted"
        return [self._packet("register", kind=kind, scripted=scripted, policy=registration.name[:LONGEST_LABEL])]

    def read_game(self, frame: str | bytes) -> Question | Farewell | None:
        if isinstance(frame, bytes):
            state = object_in(frame[len(HEARTBEAT_HEAD) + 2 :].decode(errors="replace"))
            return Farewell(state) if state.get("done") is True else None
        match object_in(frame):
            case {"type": "decision", "turn": int(turn), "deadline_ms": int(limit), "observation": dict(view)}:
                return Question(turn, view, limit / 1000)
        return None

    def write(self, reply: Reply) -> Frame:
        source = {"bot": "scripted", "fallback": "fallback"}.get(reply.source, "llm")
        details = {"source": source, "cause": reply.cause, "latency_ms": reply.latency_ms}
        return self._packet("action", turn=reply.turn, action=reply.content, **details)

    def settings_in(self, view: Json) -> Json:
        city = view["city"]
        fields = {name: city["link_cells"][key] for key, name in LINK_CELLS.items()}
        fields |= {name: city[key] for key, name in TIMING.items()}
        fields |= only(city, "gate_queue_cap") | only(view, "green_cap switch_margin")
        fields["routes"] = city.get("routes", ORIGINAL_ROUTING)
        return {Config.model_fields[name].alias or name: value for name, value in fields.items()}

    def hosted_config(self, values: Json) -> Json:
        return {key: value for key, value in values.items() if (key, value) != ("seed", PLACEHOLDER_SEED)}

    def linger(self, config: Config) -> float:
        return config.game_over_ticks / FRAMES_A_SECOND

    def scripted_bot(self, variables: Mapping[str, str]) -> str | None:
        if variables.get("PLAYER_PROMPT", "").strip():
            return None
        return super().scripted_bot(variables) or GAME.fallback_bot

    def _packet(self, kind_of_message: str, /, **fields: object) -> bytes:
        return CHAT + _with_length({"type": kind_of_message, "protocol": self.protocol, **fields})


def _with_length(message: Json) -> bytes:
    text = compact(message).encode()
    return struct.pack("<H", len(text)) + text


def _chats_in(frame: bytes) -> Iterator[Json]:
    start = 0
    while start := frame.find(CHAT, start) + 1:
        end = start + 2 + int.from_bytes(frame[start : start + 2], "little")
        yield object_in(frame[start + 2 : end].decode(errors="replace"))
        start = end


def _registration_in(chat: Json) -> Registration:
    is_model, bot = chat.get("kind") in ("prompt", "jev"), text_in(chat.get("scripted")).strip().lower()
    unlabelled = "prompt" if is_model else bot if bot in GAME.bots else GAME.fallback_bot
    return Registration(text_in(chat.get("policy"))[:LONGEST_LABEL] or unlabelled, "model" if is_model else "remote")


DIALECT = SignalsDialect(GAME)
