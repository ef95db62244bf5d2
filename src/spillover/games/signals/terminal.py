"""Signals for a person at a terminal."""

from spillover.game import Prompter
from spillover.games.signals import constants as c
from spillover.games.signals.city import SIDE
from spillover.match import Json

KEEP = "keep"
JUNCTION_WIDTH = 18


def describe(view: Json) -> str:
    status, detectors = view["network_status"], view["detectors"]
    lists = {"Full links": status["spillback"], "Gridlock ring": status["gridlock"]}
    return "\n".join(
        [
            f"You are {view['you']} ({view['your_quadrant']}). Turn {view['turn']} of {view['of']}.",
            f"{status['throughput']} cars out (par {view['city']['par']}) of {status['demand']}; "
            f"{status['rejected']} turned away.",
            f"Ticks of waiting: {status['wait_ticks']:,}, of which {status['your_wait_ticks']:,} at your junctions.",
            "The numbers around a junction are its queues. Yours are in [brackets].",
            *(line for row in range(SIDE) for line in _street(detectors[SIDE * row : SIDE * (row + 1)], view["you"])),
            *(line for signal in view["your_signals"] for line in _own_signal(signal)),
            *(f"{label}: {', '.join(links)}." for label, links in lists.items() if links),
            *(f"{call['from']} said: {call['text']}" for call in view["radio"]),
        ]
    )


def _street(detectors: list[Json], you: str) -> list[str]:
    """Three lines: the queues from the north, the junctions between those from west and east, and the south."""
    columns = []
    for detector in detectors:
        north, east, south, west = (str(queue or "") for queue in detector["q"].values())
        label = f"{detector['at']} {detector['phase']}"
        box = f"[{label}]" if detector["by"] == you else f" {label} "
        columns.append([north or "|", f"{west:->5}{box}{east:-<5}", south or "|"])
    return ["".join(part.center(JUNCTION_WIDTH) for part in line).rstrip() for line in zip(*columns, strict=True)]


def _own_signal(signal: Json) -> list[str]:
    cars = {link["from"]: link["cars"] for link in signal["inbound"]}
    full = ", ".join(link["to"] for link in signal["exits"] if link["full"])
    return [
        f"{signal['at']}: {signal['phase']} for {signal['ticks_in_phase']} ticks; "
        f"order '{signal['order']}' ({signal['last_order_result']})" + (f"; no room towards {full}" if full else ""),
        *(_approach(approach, cars[approach["from"]]) for approach in signal["approaches"] if approach["from"] in cars),
    ]


def _approach(approach: Json, cars: int) -> str:
    head = f", first goes {approach['stop_line']}" if approach["stop_line"] else ""
    blocked = f", blocked {approach['blocked_ticks']} ticks by {approach['cause']}" if approach["cause"] else ""
    return f"    from {approach['from']}: {approach['queue']} of {cars} queued{head}{blocked}"


def interview(view: Json, ask: Prompter) -> Json:
    orders = []
    for signal in view["your_signals"]:
        at = signal["at"]
        verb = ask.choice(f"Order for {at}", [KEEP, *c.VERB_NAMES], KEEP)
        if verb == KEEP:
            continue
        order: Json = {"at": at, "verb": verb}
        if verb in ("phase", "wave"):
            order["phase"] = ask.choice(f"Phase for {at}", c.PHASE_NAMES, signal["current_phase"])
        if verb == "wave":
            order["delay"] = ask.number(f"Delay for {at}", 0, view["turn_ticks"] - c.DELAY_MARGIN, 0)
        orders.append(order)
    return {"orders": orders, "say": ask.text("Say")}
