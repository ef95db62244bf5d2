"""The original's wire protocol, `contagion.player.v3`."""

from pathlib import Path
from typing import ClassVar

from spillover.dialect import (
    Dialect,
    Farewell,
    Frame,
    Question,
    Registration,
    Reply,
    declared_fallback,
    object_in,
    only,
)
from spillover.games.contagion import GAME
from spillover.games.contagion.config import ADDED_KEYS, Config, ContagionMatch
from spillover.games.contagion.constants import NEIGHBOURS, REGION_NAMES, USUAL_LEAK
from spillover.games.contagion.records import State
from spillover.match import Json, Match
from spillover.util.validation import limits_of

PUBLIC_KEYS = "week weeks weeksPlayed variant regions map aidLastWeek aidTotals heard phase done reason"
TIMEOUT = "episodeTimeoutSeconds"


class ContagionDialect(Dialect):
    protocol = "contagion.player.v3"
    scripts = Path(__file__).parent
    tags = ("epidemic", "negotiation")
    hosted_settings: ClassVar[Json] = {"announceVariant": True}
    fixture: ClassVar[Json] = dict(Config.variants["certification"])
    event_keys: ClassVar[Json] = {"week": "tick"}
    bot_nicknames: ClassVar[Json] = {"1": "sentinel", "true": "sentinel", "yes": "sentinel", "leaky": "laggard"}

    def on_connection(self, match: ContagionMatch, seat: int) -> list[Frame]:
        position = match.state.position[seat]
        neighbours = [REGION_NAMES[far] for far in NEIGHBOURS[position]]
        place = {"name": REGION_NAMES[position], "pos": position, "neighbours": neighbours}
        return [{"type": "welcome", "protocol": self.protocol, "slot": seat, **place, "weeks": match.config.weeks}]

    def on_start(self, match: ContagionMatch, seat: int) -> list[Frame]:
        return [_state(match, seat)]

    def on_question(self, match: ContagionMatch, seat: int, question: Question) -> list[Frame]:
        return [{"type": "turn", "week": question.turn - 1, "view": question.view}]

    def on_rejection(self, question: Question) -> list[Frame]:
        return []

    def on_turn_played(self, match: ContagionMatch, seat: int, answered: bool) -> list[Frame]:
        return [_state(match, seat), {"type": "decision_result", "week": len(match.turns) - 1, "accepted": answered}]

    def on_end(self, match: ContagionMatch, seat: int) -> list[Frame]:
        results, state = GAME.results(match), _state(match, seat)
        final = {"type": "final", "done": True, **only(results, "scores gdp deaths regions")}
        final |= {"names": results["regions"], **only(results, "weeks reason"), "slot": seat}
        return [state, final, state] if match.stop else [final, state]

    def read_player(self, frame: str | bytes) -> list[Reply | Registration]:
        match object_in(frame):
            case {"type": "decision", "week": week, "action": action} as message if type(week) is int:
                if message.get("source") != "scripted":
                    return [Reply(week + 1, action)]
                if message.get("cause"):
                    return [declared_fallback(week + 1, action, message)]
                return [Reply(week + 1, action, "bot")]
        return []

    def public_view(self, match: ContagionMatch) -> Json:
        first, second = GAME.view(match, 0), GAME.view(match, 1)
        by_position = {row["pos"]: row for row in first["others"] + second["others"]}
        public = only(first, PUBLIC_KEYS) | {key: first[key] for key in ("leak", "deals") if key in first}
        return public | {"others": [by_position[position] for position in sorted(by_position)]}

    def recognises(self, frame: str | bytes) -> bool:
        return object_in(frame).get("protocol") == self.protocol

    def read_game(self, frame: str | bytes) -> Question | Farewell | None:
        match object_in(frame):
            case {"type": "turn", "week": int(week), "view": dict(view)}:
                return Question(week + 1, view)
            case {"type": "final"} as final:
                return Farewell(final)
        return None

    def write(self, reply: Reply) -> Frame:
        source = "scripted" if reply.source in ("bot", "fallback") else "player"
        frame = {"type": "decision", "week": reply.turn - 1, "action": reply.content, "source": source}
        return frame | ({"cause": reply.cause} if reply.cause else {})

    def check(self, view: Json, reply: Json) -> None:
        state = State()
        state.position[0] = view["pos"]
        GAME.read_reply(Match(GAME.engine, Config.resolve({"deals": "deals" in view}), (), state), 0, reply)

    def settings_in(self, view: Json) -> Json:
        shown: Json = {**ADDED_KEYS, **view.get("fog", {}), "weeks": view["weeks"], "deals": "deals" in view}
        shown["leak"] = view.get("leak", USUAL_LEAK)
        return shown | ({"announceVariant": True} if view.get("variant") else {})

    def hosted_config(self, values: Json) -> Json:
        """To the original, a timeout that is not positive is none at all. The longest stands in for that."""
        if isinstance(timeout := values.get(TIMEOUT), int) and timeout <= 0:
            return values | {TIMEOUT: limits_of(Config, TIMEOUT)[1]}
        return values


def _state(match: ContagionMatch, seat: int) -> Json:
    view = GAME.view(match, seat)
    return {"type": "state", **view, "slot": seat, "name": view["region"], "started": True}


DIALECT = ContagionDialect(GAME)
