"""The original's wire protocol, `ecos.player.v2`."""

from pathlib import Path
from typing import ClassVar, cast

from spillover.dialect import (
    Dialect,
    Farewell,
    Frame,
    Question,
    Registration,
    Reply,
    declared_fallback,
    latency_in,
    milliseconds,
    object_in,
    only,
)
from spillover.games.ecos import GAME
from spillover.games.ecos.config import CAPS, OPENINGS, Config, EcosMatch
from spillover.games.ecos.constants import ALIASES, ROLES
from spillover.games.ecos.records import State
from spillover.match import Json, Match

PUBLIC_KEYS = "generation generations ticksPerGeneration tick field species history density"
SOURCES = {"player": "llm", "retry": "llm", "bot": "scripted", "fallback": "fallback"}


class EcosDialect(Dialect):
    protocol = "ecos.player.v2"
    scripts = Path(__file__).parent
    tags = ("ecology", "commons")
    fixture: ClassVar[Json] = {"seed": 7, "generations": 3, "minTurnSeconds": 0, "shutdownGraceSeconds": 1}
    bot_nicknames: ClassVar[Json] = {"1": "steward", "true": "steward", "yes": "steward", "greedy": "opportunist"}
    event_keys: ClassVar[Json] = {"t": "tick", "k": "kind"}

    def on_connection(self, match: EcosMatch, seat: int) -> list[Frame]:
        identity = only(GAME.view(match, seat), "protocol slot name role generations ticksPerGeneration")
        return [{"type": "welcome", **identity}]

    def on_start(self, match: EcosMatch, seat: int) -> list[Frame]:
        return [GAME.view(match, seat)]

    def on_question(self, match: EcosMatch, seat: int, question: Question) -> list[Frame]:
        return [
            {
                "type": "decision",
                "protocol": self.protocol,
                "prompt_config": {"promptVariant": match.config.prompt_variant, "promptSeed": match.config.prompt_seed},
                "generation": question.turn,
                "timeout_ms": milliseconds(question.seconds),
                "view": question.view,
            }
        ]

    def on_rejection(self, question: Question) -> list[Frame]:
        return []

    def on_turn_played(self, match: EcosMatch, seat: int, answered: bool) -> list[Frame]:
        return [GAME.view(match, seat)]

    def on_end(self, match: EcosMatch, seat: int) -> list[Frame]:
        results, state = GAME.results(match), GAME.view(match, seat)
        final = {"type": "final", "done": True, **only(results, "scores roles"), "names": list(ALIASES)}
        final |= {**only(results, "generations reason ending"), "slot": seat}
        return [state, final, state] if match.stop else [final, state]

    def read_player(self, frame: str | bytes) -> list[Reply | Registration]:
        match object_in(frame):
            case {"type": "action", "generation": turn, "source": source} as action if type(turn) is int:
                if source == "fallback":
                    return [declared_fallback(turn, action, action)]
                if source in ("llm", "scripted"):
                    return [Reply(turn, action, "player" if source == "llm" else "bot", "", latency_in(action))]
        return []

    def public_view(self, match: EcosMatch) -> Json:
        return only(GAME.view(match, 0), PUBLIC_KEYS)

    def recognises(self, frame: str | bytes) -> bool:
        return object_in(frame).get("protocol") == self.protocol

    def read_game(self, frame: str | bytes) -> Question | Farewell | None:
        match object_in(frame):
            case {"type": "decision", "generation": int(turn), "timeout_ms": int(limit), "view": dict(view)}:
                return Question(turn, view, limit / 1000)
            case {"type": "final"} as final:
                return Farewell(final)
        return None

    def write(self, reply: Reply) -> Frame:
        envelope = {"type": "action", "generation": reply.turn, "source": SOURCES[reply.source]}
        cause = {"cause": reply.cause} if reply.cause else {}
        return cast(Json, reply.content) | envelope | cause | {"latency_ms": reply.latency_ms}

    def check(self, view: Json, reply: Json) -> None:
        state = State()
        state.role[0] = ROLES.index(view["role"])
        GAME.read_reply(Match(GAME.engine, Config.resolve(), (), state), 0, reply)

    def settings_in(self, view: Json) -> Json:
        settings = only(view, "generations ticksPerGeneration")
        settings |= {"fieldW": view["field"]["w"], "fieldH": view["field"]["h"]}
        settings |= {key: species["cap"] for key, species in zip(CAPS, view["species"], strict=True)}
        settings |= dict(zip(OPENINGS, _opening_populations(view), strict=True))
        return settings | ({"grassGain": view["rules"]["gain"]} if "gain" in view["rules"] else {})

    def linger(self, config: Config) -> float:
        return config.shutdown_grace_seconds


def _opening_populations(view: Json) -> list[int]:
    if not view["history"]:
        return [species["population"] for species in view["species"]]
    first = view["history"][0]
    counts = zip(first["pop"], first["births"], first["starved"], (0, first["eaten"], 0), strict=True)
    return [left - born + starved + eaten for left, born, starved, eaten in counts]


DIALECT = EcosDialect(GAME)
