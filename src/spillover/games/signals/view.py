"""What a controller is shown: `Seen` as JSON, with the radio and its notes. And the way back."""

from spillover.engine import ALL_PARTS, within
from spillover.games.signals import constants as c
from spillover.games.signals.city import (
    ALL_LINKS,
    APPROACH_LANES,
    COMPASS,
    JUNCTION_NAMES,
    LINK_NAMES,
    LINKS_OUT,
    OWNED,
    OWNERS,
    ROWS,
    SIDE,
    Link,
)
from spillover.games.signals.config import SignalsMatch
from spillover.games.signals.constants import ALIASES
from spillover.games.signals.records import PublicRules, Seen, State
from spillover.games.signals.routes import ORIGINAL_ROUTING, ROUTINGS
from spillover.games.signals.seen import observe_seat, observe_table
from spillover.kernels import kernel
from spillover.match import Json

LANE_BY_NAME = {name: link.lane for name, link in zip(LINK_NAMES, ALL_LINKS, strict=True) if link.lane < APPROACH_LANES}

# Keys of the view, and the fields of `PublicRules` or `Seen` that they show.
LINK_CELLS = {"ew": "ew_link_cells", "ns": "ns_link_cells", "ew_gate": "ew_gate_cells", "ns_gate": "ns_gate_cells"}
TIMING = {
    "min_green": "min_green_ticks",
    "clearance": "clear_ticks",
    "max_red": "max_red_ticks",
    "turn_ticks": "turn_ticks",
    "max_ticks": "max_ticks",
    "demand_ends_tick": "demand_end_tick",
    "par": "par_throughput",
}
TOTALS = {
    "throughput": "throughput",
    "demand": "demand",
    "rejected": "rejected",
    "wait_ticks": "wait_ticks",
    "your_wait_ticks": "own_wait_ticks",
}


def seen_by(state: State, seat: int) -> Seen:
    seen = Seen()
    _observe(state, seat, seen)
    return seen


@kernel
def _observe(state: State, seat: int, seen: Seen) -> None:
    observe_table(state, seen, ALL_PARTS)
    observe_seat(state, seat, seen, ALL_PARTS)


def view(match: SignalsMatch, seat: int) -> Json:
    seen = seen_by(match.state, seat).plain()
    rules, last_turn = seen["rules"], match.turns[-1].decisions if match.turns else ()
    return {
        "slot": seat,
        "you": ALIASES[seat],
        "controllers": list(ALIASES),
        "your_quadrant": c.QUADRANTS[seat],
        "turn": seen["turn"] + 1,
        "of": rules["max_ticks"] // rules["turn_ticks"],
        "tick": seen["tick"],
        "turn_ticks": rules["turn_ticks"],
        "green_cap": rules["green_cap"],
        "switch_margin": rules["switch_margin"],
        "ticks_left": rules["max_ticks"] - seen["tick"],
        "city": _city(rules) | ({"routes": ROUTINGS[seen["routing"]]} if seen["routing"] else {}),
        "your_signals": [_own_signal(seen, own, junction) for own, junction in enumerate(OWNED[seat])],
        "detectors": _detectors(seen),
        "radio": [
            {"from": ALIASES[other], "text": decision.say}
            for other, decision in enumerate(last_turn)
            if other != seat and decision.say
        ],
        "network_status": {
            **{key: seen[field] for key, field in TOTALS.items()},
            "spillback": link_names(seen["spillback"]),
            "gridlock": link_names(seen["ring"]),
            "waves": seen["waves"],
        },
        "your_notes": last_turn[seat].notes or None if last_turn else None,
    }


def link_names(lanes: int) -> list[str]:
    """A set of lanes, in the order of their links."""
    return [name for name, lane in LANE_BY_NAME.items() if lanes >> lane & 1] if lanes else []


def _city(rules: Json) -> Json:
    return {
        "rows": list(ROWS),
        "cols": list(range(1, SIDE + 1)),
        "quadrants": {
            alias: [JUNCTION_NAMES[junction] for junction in OWNED[seat]] for seat, alias in enumerate(ALIASES)
        },
        "link_cells": {key: rules[field] for key, field in LINK_CELLS.items()},
        "gate_queue_cap": rules["gate_queue_cap"],
        "phases": dict(zip(c.PHASE_NAMES, c.PHASE_MEANINGS, strict=True)),
        **{key: rules[field] for key, field in TIMING.items()},
    }


def _detectors(seen: Json) -> list[Json]:
    return [
        {
            "at": name,
            "by": ALIASES[owner],
            "phase": c.SHOWN_PHASE_NAMES[phase],
            "ticks_in_phase": ticks,
            "q": {"N": north, "E": east, "S": south, "W": west},
        }
        for name, owner, phase, ticks, (north, east, south, west) in zip(
            JUNCTION_NAMES, OWNERS, seen["shown_phase"], seen["ticks_in_phase"], seen["queue"], strict=True
        )
    ]


def _own_signal(seen: Json, own: int, junction: int) -> Json:
    approaches = [seen[field][own] for field in ("link_full", "stop_line", "blocked_ticks", "cause")]
    return {
        "at": JUNCTION_NAMES[junction],
        "phase": c.SHOWN_PHASE_NAMES[seen["shown_phase"][junction]],
        "current_phase": c.PHASE_NAMES[seen["own_phase"][own]],
        "ticks_in_phase": seen["ticks_in_phase"][junction],
        "order": _order_text(seen["verb"][own], seen["order_phase"][own], seen["delay"][own]),
        "order_age_turns": seen["order_age"][own],
        "last_order_result": c.RESULT_NAMES[seen["last_result"][own]],
        "approaches": list(map(_approach, COMPASS, seen["queue"][junction], *approaches)),
        "exits": list(map(_exit, LINKS_OUT[junction], seen["exit_cars"][own], seen["exit_capacity"][own])),
        "inbound": [
            {"from": point, "cars": cars, "nearest_ticks": nearest}
            for point, cars, nearest in zip(COMPASS, seen["inbound_cars"][own], seen["nearest_ticks"][own], strict=True)
            if cars
        ],
    }


def _approach(point: str, queue: int, link_full: int, movement: int, blocked_ticks: int, cause: int) -> Json:
    return {
        "from": point,
        "queue": queue,
        "link_full": bool(link_full),
        "stop_line": c.MOVEMENT_NAMES[movement],
        "blocked_ticks": blocked_ticks,
        "cause": c.CAUSE_NAMES[cause],
    }


def _order_text(verb: int, phase: int, delay: int) -> str:
    if verb == c.WAVE:
        return f"{c.VERB_NAMES[verb]} {c.PHASE_NAMES[phase]} +{delay}"
    return f"{c.VERB_NAMES[verb]} {c.PHASE_NAMES[phase]}" if verb == c.PHASE else c.VERB_NAMES[verb]


def _exit(link: Link, cars: int, capacity: int) -> Json:
    owner = ALIASES[OWNERS[link.junction]] if link.lane < APPROACH_LANES else None
    return {"to": link.target, "owner": owner, "occupancy": cars, "capacity": capacity, "full": cars == capacity}


def read_view(view: Json) -> Seen:
    city, status = view["city"], view["network_status"]
    rules = PublicRules(
        gate_queue_cap=city["gate_queue_cap"],
        switch_margin=view["switch_margin"],
        green_cap=within(view["green_cap"], 1, 64),
        **{field: city["link_cells"][key] for key, field in LINK_CELLS.items()},
        **{field: city[key] for key, field in TIMING.items()},
    )
    within(rules.turn_ticks, c.DELAY_MARGIN, c.LONGEST_TURN)
    seen = Seen(
        place=within(view["slot"], 0, c.SEATS - 1),
        turn=view["turn"] - 1,
        tick=view["tick"],
        rules=rules.raw,
        routing=ROUTINGS.index(city.get("routes", ORIGINAL_ROUTING)),
        queue=[[within(row["q"][point], 0, c.LONGEST_LINK) for point in COMPASS] for row in view["detectors"]],
        shown_phase=[c.SHOWN_PHASE_NAMES.index(row["phase"]) for row in view["detectors"]],
        ticks_in_phase=[row["ticks_in_phase"] for row in view["detectors"]],
        waves=status["waves"],
        spillback=_lane_set(status["spillback"]),
        ring=_lane_set(status["gridlock"]),
        **{field: status[key] for key, field in TOTALS.items()},
    )
    signals = [_read_own_signal(view["your_signals"][own]) for own in range(c.SIGNALS_PER_SEAT)]
    for field in signals[0]:
        setattr(seen, field, [signal[field] for signal in signals])
    return seen


def _lane_set(names: list[str]) -> int:
    bits = sum({1 << LANE_BY_NAME[name] for name in names})
    return int.from_bytes(bits.to_bytes(8), signed=True)


def _read_own_signal(signal: Json) -> Json:
    """One signal's entry in each of `Seen`'s arrays."""
    verb, *arguments = str(signal["order"]).split()
    approaches, inbound = signal["approaches"], {row["from"]: row for row in signal["inbound"]}
    return {
        "own_phase": c.PHASE_NAMES.index(signal["current_phase"]),
        "verb": c.VERB_NAMES.index(verb),
        "order_phase": c.PHASE_NAMES.index(arguments[0]) if arguments else 0,
        "delay": int(arguments[1]) if arguments[1:] else 0,
        "order_age": signal["order_age_turns"],
        "last_result": c.RESULT_NAMES.index(signal["last_order_result"]),
        "stop_line": [c.MOVEMENT_NAMES.index(row["stop_line"]) for row in approaches],
        "blocked_ticks": [row["blocked_ticks"] for row in approaches],
        "cause": [c.CAUSE_NAMES.index(row["cause"]) for row in approaches],
        "link_full": [row["link_full"] for row in approaches],
        "inbound_cars": [inbound[point]["cars"] if point in inbound else 0 for point in COMPASS],
        "nearest_ticks": [inbound[point]["nearest_ticks"] if point in inbound else 0 for point in COMPASS],
        "exit_cars": [row["occupancy"] for row in signal["exits"]],
        "exit_capacity": [row["capacity"] for row in signal["exits"]],
    }
