"""What a game's `dialect` module gives the server: how frames are built and read. A dialect knows no sockets.

`Dialect` itself is the plain one, which serves any game that has no such module. A game overrides what differs.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import pyjson5

from spillover.game import Game
from spillover.match import AnyMatch, Json, PlayerKind, Source
from spillover.reply_values import DEEPEST_REPLY, text_in

Frame = Json | bytes
"""An object travels as a text frame, and bytes as a binary one."""

LONGEST_CAUSE = 64
LONGEST_WAIT_MS = 86_400_000


@dataclass(frozen=True)
class Question:
    turn: int
    """From 1, whatever the wire counts from."""

    view: Json
    seconds: float | None = None
    problem: str = ""
    """What was wrong with the last answer to this same question."""


@dataclass(frozen=True)
class Reply:
    turn: int
    content: object
    source: Source = "player"
    cause: str = ""
    latency_ms: int = 0


@dataclass(frozen=True)
class Registration:
    name: str
    kind: PlayerKind


@dataclass(frozen=True)
class Farewell:
    results: Json


class Dialect:
    protocol: ClassVar[str] = "spillover.player.v1"

    refusal_status: ClassVar[int] = 401
    """What a wrong slot or token gets."""

    health: ClassVar[str | Json] = {"ok": True}

    first_reply_is_final: ClassVar[bool] = False
    """Even an invalid one. Otherwise a player may try again until its time is up."""

    announces_end: ClassVar[bool] = True

    scripts: ClassVar[Path | None] = None
    """A folder of ES modules, each imported as `controls/FILE.js`. The server's `types.js` describes `controls.js`."""

    tags: ClassVar[tuple[str, ...]] = ()
    hosted_settings: ClassVar[Json] = {}
    """What each variant in a hosting manifest starts from."""

    fixture: ClassVar[Json] = {}
    """Settings for a short episode, with which a hosting platform certifies the game."""

    bot_nicknames: ClassVar[Mapping[str, str]] = {}
    """What else `PLAYER_SCRIPTED` may call a bot."""

    older_variables: ClassVar[Mapping[str, str]] = {}
    """What else a hosted game's `COGAME_HOST` and `COGAME_PORT` may be called."""

    event_keys: ClassVar[Mapping[str, str]] = {}
    """The keys of the game's events that hold what a hosting platform calls `tick` and `kind`: `{"t": "tick"}`."""

    def __init__(self, game: Game) -> None:
        self.game = game

    # The game's side: the frames for one seat at each moment, and what a player's frame means.

    def on_connection(self, match: AnyMatch, seat: int) -> list[Frame]:
        return [{"type": "welcome", "protocol": self.protocol, "game": self.game.name, "slot": seat}]

    def on_start(self, match: AnyMatch, seat: int) -> list[Frame]:
        return []

    def on_question(self, match: AnyMatch, seat: int, question: Question) -> list[Frame]:
        return [{"type": "turn", "turn": question.turn, "seconds": question.seconds, "view": question.view}]

    def on_rejection(self, question: Question) -> list[Frame]:
        return [{"type": "rejected", **vars(question)}]

    def on_turn_played(self, match: AnyMatch, seat: int, answered: bool) -> list[Frame]:
        return [{"type": "played", "turn": len(match.turns), "accepted": answered}]

    def on_end(self, match: AnyMatch, seat: int) -> list[Frame]:
        return [{"type": "final", "results": self.game.results(match) | {"names": self.game.aliases(match)}}]

    def heartbeat(self, match: AnyMatch) -> bytes | None:
        """What players are sent over and over, in the lobby and after the end."""
        return None

    def read_player(self, frame: str | bytes) -> list[Reply | Registration]:
        """Anything that it does not understand is dropped. It never raises."""
        match object_in(frame):
            case {"type": "reply", "turn": turn, "reply": content} as message if type(turn) is int:
                if message.get("source") == "fallback":
                    return [declared_fallback(turn, content, message)]
                return [Reply(turn, content)]
        return []

    def public_view(self, match: AnyMatch) -> Json | None:
        """What a spectator sees without a token. It holds nothing that any one seat does not know."""
        return None

    # The player's side.

    def recognises(self, frame: str | bytes) -> bool:
        """Whether the first frame from an original's server is of this dialect."""
        return False

    def introduction(self, registration: Registration) -> list[Frame]:
        return []

    def read_game(self, frame: str | bytes) -> Question | Farewell | None:
        match object_in(frame):
            case {"type": "turn" | "rejected", "turn": int(turn), "view": dict(view)} as message:
                return Question(turn, view, message.get("seconds"), text_in(message.get("problem")))
            case {"type": "final", "results": dict(results)}:
                return Farewell(results)
        return None

    def write(self, reply: Reply) -> Frame:
        frame = {"type": "reply", "turn": reply.turn, "reply": reply.content}
        return frame | ({"source": "fallback", "cause": reply.cause} if reply.source == "fallback" else {})

    def check(self, view: Json, reply: Json) -> None:
        """Raise InvalidReplyError if the view alone shows that the game would refuse this reply."""

    def settings_in(self, view: Json) -> Json:
        """The config keys that a view gives away. An original's server tells a player no more."""
        return {}

    # Hosting.

    def hosted_config(self, values: Json) -> Json:
        """A platform's config, as the original's server would take it."""
        return values

    def linger(self, config: Any) -> float:
        """The seconds for which a hosted game stays up after it has written its results."""
        return 0.5

    def scripted_bot(self, variables: Mapping[str, str]) -> str | None:
        """The bot that a hosted player's variables choose. None chooses a model."""
        name = variables.get("PLAYER_SCRIPTED", "").strip().lower()
        return name if name in self.game.bots else self.bot_nicknames.get(name)


def dialect_of(game: Game) -> Dialect:
    return game.part("dialect") or Dialect(game)


def object_in(frame: str | bytes) -> Json:
    """The JSON object in a text frame; empty for anything else."""
    try:
        value = pyjson5.decode(frame, maxdepth=DEEPEST_REPLY) if isinstance(frame, str) else None
        compact(value)  # Python reads a hexadecimal number of any length, and then refuses to write it
    except (pyjson5.Json5DecoderException, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def on_the_wire(frame: Frame) -> str | bytes:
    return frame if isinstance(frame, bytes) else compact(frame)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def declared_fallback(turn: int, content: object, message: Json) -> Reply:
    """A reply that its player says came from a bot, in place of the model or code that failed."""
    cause = text_in(message.get("cause"))[:LONGEST_CAUSE] or "player_fallback"
    return Reply(turn, content, "fallback", cause, latency_in(message))


def latency_in(message: Json) -> int:
    claimed = message.get("latency_ms")
    return max(0, min(claimed, LONGEST_WAIT_MS)) if type(claimed) is int else 0


def milliseconds(seconds: float | None) -> int:
    """A clock for a wire that cannot say that there is none."""
    return LONGEST_WAIT_MS if seconds is None else round(1000 * seconds)


def only(view: Json, keys: str) -> Json:
    """Naming what to keep, and not what to drop, means that a key added to a view later stays private."""
    return {key: view[key] for key in keys.split()}
