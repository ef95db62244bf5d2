"""Reading the replays that the original game wrote."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from spillover.errors import ReplayError
from spillover.games.signals import constants as c
from spillover.games.signals.city import JUNCTION_NAMES, JUNCTIONS, OWNED
from spillover.games.signals.config import Config, SignalsMatch, fitted_name
from spillover.games.signals.constants import SEATS
from spillover.games.signals.records import ACTION_LIMITS, Action
from spillover.games.signals.results import STOP_RULES
from spillover.match import Decision, Json, Player, Source, Stop
from spillover.recording import Mismatch, Recording, difference
from spillover.reply_values import text_in

MAGIC = b"COWLDSIG"
DEFAULT_SEED = 679_961
LONGEST_TEXT = 200
SOURCES: dict[str, Source] = {"llm": "player", "scripted": "bot", "fallback": "fallback"}
NOT_RECOMPUTED = frozenset(
    {"names", "policyKinds", "crossPlay", "llmTurns", "ordersRejected", "deadSeats", "stopDetail"}
)

T = TypeVar("T")
BySeat = Annotated[list[T], Field(min_length=SEATS, max_length=SEATS)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
Text = Annotated[str, Field(max_length=4000)]


class OriginalRecord(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class Document(OriginalRecord):
    config: Json
    chats: list[Json]
    hashes: list[Annotated[int, Field(ge=0, lt=2**64)]]

    def records(self, kind: str) -> list[Json]:
        return [chat for chat in self.chats if chat.get("k") == kind]


class Addressed(OriginalRecord):
    at: Literal[JUNCTION_NAMES]  # type: ignore[valid-type]


class Order(Addressed):
    verb: Literal[c.VERB_NAMES]  # type: ignore[valid-type]
    phase: Literal[c.PHASE_NAMES]  # type: ignore[valid-type]
    delay: int = Field(ge=0, le=ACTION_LIMITS["delay"][1])

    def numbers(self) -> tuple[int, int, int]:
        return c.VERB_NAMES.index(self.verb), c.PHASE_NAMES.index(self.phase), self.delay


class Orders(OriginalRecord):
    """All the standing orders once a turn's replies are in. They alone decide what happens."""

    turn: int
    tick: Count
    orders: list[Order] = Field(min_length=JUNCTIONS, max_length=JUNCTIONS)
    say: BySeat[Any]


class Directive(OriginalRecord):
    """Who answered for a seat, and which of the standing orders it renewed."""

    turn: int
    slot: int
    source: Literal["llm", "scripted", "fallback"]
    latency_ms: Count = 0
    orders: list[Addressed] = Field(max_length=c.SIGNALS_PER_SEAT)


class Fallback(OriginalRecord):
    turn: int
    slot: int
    cause: Any = ""


class Stopped(OriginalRecord):
    tick: Count
    end_rule: Literal["wallClock", "fault"] = Field(alias="endRule")


class Recorded(OriginalRecord):
    """The results that the file holds no way to work out again."""

    model_config = ConfigDict(alias_generator=to_camel)

    names: BySeat[Text]
    policy_kinds: BySeat[Literal["llm", "scripted"]]
    cross_play: bool
    llm_turns: BySeat[Count]
    orders_rejected: BySeat[Count]
    dead_seats: BySeat[bool]
    stop_detail: Text

    def players(self) -> list[Player]:
        return [
            Player(fitted_name(name, alias), "model" if kind == "llm" else "remote", absent)
            for name, alias, kind, absent in zip(self.names, c.ALIASES, self.policy_kinds, self.dead_seats, strict=True)
        ]


class Result(OriginalRecord):
    results: Json


def read_original(document: Json) -> Recording | None:
    if document.get("magic") != MAGIC.decode():
        return None
    replay = Document.model_validate(document)
    if len(replay.records("result")) != 1 or len(replay.records("stop")) > 1:
        raise ReplayError("it is cut short or damaged: it should end once, with one 'result' record")
    results = Result.model_validate(replay.records("result")[0]).results
    recorded = Recorded.model_validate(results)
    turns = [Orders.model_validate(chat) for chat in replay.records("orders")]
    stopped = next(map(Stopped.model_validate, replay.records("stop")), None)
    endings = {rule: ending for ending, rule in STOP_RULES.items()}
    return Recording(
        config=Config.loosely({"seed": DEFAULT_SEED} | replay.config),
        players=recorded.players(),
        turns=list(_decisions(replay, turns)),
        stop=Stop(endings[stopped.end_rule], recorded.stop_detail[:LONGEST_TEXT]) if stopped else None,
        results=results,
        hashes=replay.hashes,
        audit=partial(_audit, turns, stopped),
        as_recorded=recorded.model_dump(by_alias=True),
    )


def _decisions(replay: Document, turns: list[Orders]) -> Iterator[list[Decision]]:
    directives = {(chat.turn, chat.slot): chat for chat in map(Directive.model_validate, replay.records("directive"))}
    causes = {(chat.turn, chat.slot): chat.cause for chat in map(Fallback.model_validate, replay.records("fallback"))}
    before = [(c.AUTO, c.NSG, 0)] * JUNCTIONS
    for number, turn in enumerate(turns, 1):
        if turn.turn != number or tuple(order.at for order in turn.orders) != JUNCTION_NAMES:
            raise ReplayError(f"the orders of turn {number} are missing or out of order")
        after, decisions = [order.numbers() for order in turn.orders], []
        for seat in range(SEATS):
            directive = directives.get((number, seat), Directive(turn=number, slot=seat, source="scripted", orders=[]))
            action = _action(seat, directive, before, after)
            decisions.append(
                Decision(
                    action.to_integers(),
                    say=text_in(turn.say[seat])[: c.LONGEST_SAY],
                    idle=not any(action.rank),
                    source=SOURCES[directive.source],
                    cause=text_in(causes.get((number, seat)))[:LONGEST_TEXT] if directive.source == "fallback" else "",
                    latency_ms=directive.latency_ms,
                )
            )
        yield decisions
        before = after


def _action(
    seat: int, directive: Directive, before: list[tuple[int, int, int]], after: list[tuple[int, int, int]]
) -> Action:
    """An order for each of the seat's signals that its directive names, or whose standing order changed."""
    named = [JUNCTION_NAMES.index(order.at) for order in directive.orders]
    changed = [junction for junction in OWNED[seat] if before[junction] != after[junction]]
    action = Action()
    for rank, junction in enumerate(dict.fromkeys(filter(OWNED[seat].__contains__, named + changed)), 1):
        own = OWNED[seat].index(junction)
        action.rank[own] = rank
        action.verb[own], action.phase[own], action.delay[own] = after[junction]
    return action


def _audit(turns: list[Orders], stopped: Stopped | None, match: SignalsMatch) -> Mismatch | None:
    for turn, before in zip(turns, match.states, strict=False):
        if problem := difference(turn.tick, before.tick, f"the first tick of turn {turn.turn}"):
            return Mismatch(problem)
    problem = difference(stopped.tick, match.state.tick, "the tick of its stop") if stopped else None
    return Mismatch(problem) if problem else None
