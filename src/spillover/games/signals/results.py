"""What an episode came to: its results and its events."""

from itertools import islice

from spillover.games.signals import constants as c
from spillover.games.signals.city import CORRIDOR_NAMES, JUNCTION_NAMES, OWNERS
from spillover.games.signals.config import SignalsMatch, rules_version
from spillover.games.signals.constants import ALIASES, NONE, SEATS
from spillover.games.signals.records import Measures
from spillover.games.signals.rules import measure, network_wait_units, seat_wait_units
from spillover.match import Json, Player
from spillover.util.formatting import count

STOP_RULES = {"deadline": "wallClock", "fault": "fault"}
DEADLINE_DETAIL = "wall-clock budget reached"
MOST_EVENTS = 65_536
EVENTS_OF_NO_SEAT = (c.WAVE_EVENT, c.SPILL_CLEAR_EVENT, c.GRIDLOCK_EVENT)


def results(match: SignalsMatch) -> Json:
    state, config, measures = match.state, match.config, Measures()
    measure(state, measures)
    kinds, turns = [policy_kind(player) for player in match.players], len(match.turns)
    fallbacks = [sum(decision.source == "fallback" for decision in match.decisions_of(seat)) for seat in range(SEATS)]
    return {
        "names": [player.name for player in match.players],
        "aliases": list(ALIASES),
        "quadrants": list(c.QUADRANTS),
        "scores": match.scores,
        "win": [state.throughput >= config.par_throughput] * SEATS,
        "winner": None,
        "reason": match.stop.ending if match.stop else "complete" if state.done else "",
        "endRule": STOP_RULES[match.stop.ending] if match.stop else c.END_RULES[state.done],
        "throughput": state.throughput,
        "parThroughput": config.par_throughput,
        "demandGenerated": state.demand_generated,
        "rejected": state.rejected,
        "networkWaitTicks": measures.network_wait_ticks,
        "seatWaitTicks": measures.seat_wait_ticks.tolist(),
        "netWaitK": network_wait_units(state),
        "seatWaitK": [seat_wait_units(state, seat) for seat in range(SEATS)],
        "served": state.served.tolist(),
        "travelTicksTotal": state.travel_ticks_total,
        "stopsTotal": state.stops_total,
        "greenWaves": state.green_waves,
        "spillbacks": state.spillbacks,
        "spillbackTicks": state.spillback_ticks,
        "gridlocks": measures.gridlocks,
        "gridlockTicks": state.gridlock_ticks,
        "longestGridlockTicks": state.gridlock_ticks,  # a ring never clears
        "starvations": state.starvations,
        "deferredSwitches": state.deferred_switches,
        "phaseChanges": state.phase_changes.tolist(),
        "finalTick": state.tick,
        "turnsPlayed": turns,
        "seed": config.seed,
        "variant": config.variant,
        "policyKinds": kinds,
        "crossPlay": len(set(kinds)) > 1,
        "llmTurns": [turns - missed if kind == "llm" else 0 for kind, missed in zip(kinds, fallbacks, strict=True)],
        "fallbackTurns": fallbacks,
        "ordersRejected": state.orders_rejected.tolist(),
        "deadSeats": [
            player.absent or 0 < missed == turns for player, missed in zip(match.players, fallbacks, strict=True)
        ],
        "stopDetail": _stop_detail(match),
    }


def policy_kind(player: Player) -> str:
    return "llm" if player.kind == "model" else "scripted"


def _stop_detail(match: SignalsMatch) -> str:
    if not match.stop:
        return ""
    return match.stop.cause or (DEADLINE_DETAIL if match.stop.ending == "deadline" else "")


def aliases(match: SignalsMatch) -> list[str]:
    return list(ALIASES)


def headline(match: SignalsMatch) -> str:
    state, config = match.state, match.config
    ring = ", gridlock ring" if state.ring else ""
    return (
        f"Tick {state.tick} of {config.max_ticks}: {count(state.throughput, 'car')} out "
        f"(par {config.par_throughput:,}), {state.car_count:,} on their way{ring}"
    )


def events(match: SignalsMatch) -> list[Json]:
    log = list(islice((_event(state.tick, row) for state, rows in match.ticks() for row in rows), MOST_EVENTS))
    if match.done:
        version = rules_version(match.config)
        log.append({"type": "summary", "ticks": match.state.tick, "events": len(log), "gameVersion": version})
    return log


def _event(tick: int, row: list[int]) -> Json:
    """A row of the engine's log is the kind, a junction, a link, a gate and two more numbers."""
    kind, junction, link, gate, a, b, *_ = row
    event: Json = {"type": c.EVENT_NAMES[kind], "tick": tick}
    if kind not in EVENTS_OF_NO_SEAT:
        event |= {"slot": OWNERS[junction], "alias": ALIASES[OWNERS[junction]]}
    event["at"] = JUNCTION_NAMES[junction]
    event |= {key: index for key, index in (("link", link), ("gate", gate)) if index != NONE}
    event |= {key: number for key, number in (("a", a), ("b", b)) if number}
    if kind == c.STARVE_EVENT:
        event.pop("b", None)
        event["text"] = c.PHASE_NAMES[b]
    elif kind == c.WAVE_EVENT:
        event["text"] = CORRIDOR_NAMES[a]
    return event
