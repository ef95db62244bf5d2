"""Signals, explained to a model or a program."""

from spillover.games.signals import constants as c
from spillover.games.signals.config import Config
from spillover.games.signals.records import OtherRules, PublicRules
from spillover.games.signals.routes import ORIGINAL_ROUTING
from spillover.match import Json
from spillover.reply_schema import integer_schema, object_schema

VERSION = 3


def constants(config: Config) -> Json:
    settings = config.model_dump(by_alias=True, include={*PublicRules().plain(), *OtherRules().plain()})
    if config.routes != ORIGINAL_ROUTING:
        settings["routes"] = config.routes
    return settings | {
        "turns": config.max_ticks // config.turn_ticks,
        "longestDelay": config.turn_ticks - c.DELAY_MARGIN,
        "mostCars": c.MOST_CARS,
        "carScore": c.CAR_SCORE,
        "networkWaitUnit": c.NETWORK_WAIT_UNIT,
        "mostNetworkWaitUnits": c.MOST_NETWORK_WAIT_UNITS,
        "networkWaitPenalty": c.NETWORK_WAIT_PENALTY,
        "seatWaitUnit": c.SEAT_WAIT_UNIT,
        "mostSeatWaitUnits": c.MOST_SEAT_WAIT_UNITS,
        "seatWaitPenalty": c.SEAT_WAIT_PENALTY,
        "fullLinksShown": c.FULL_LINKS_SHOWN,
        "longestSay": c.LONGEST_SAY,
        "longestNotes": c.LONGEST_NOTES,
    }


_ROUTE_TEXTS = {
    "northFirst": "A car drives north as far as it must, then east or west, then south.",
    "clockwise": (
        "From its first junction to its last, a car drives straight or with one right turn: north then east, east then "
        "south, south then west, or west then north. It turns left only at those two junctions, to suit their gates."
    ),
}

_RING_TEXT = """

These routes (`routes` in your view) can lock. If a loop of links fills up, with each head car waiting for the next \
link, no phase can ever clear it."""

_TEXT = """\
# Signals

You and three other controllers run a city's traffic lights, four each, for {turns} turns of {turnTicks} ticks. All \
four decide at once, before each turn. Make your score as high as you can:

{carScore} * cars that have left the city - {networkWaitPenalty} * min({mostNetworkWaitUnits}, all waiting // \
{networkWaitUnit}) - {seatWaitPenalty} * min({mostSeatWaitUnits}, waiting at your junctions // {seatWaitUnit})

Waiting counts each tick that each car stands still, gate queues included. Everyone wins if {parThroughput} cars \
leave. The game ends early if the city is empty once demand is over, or after {gridlockStallTicks} ticks in a row in \
which no car moves or appears.

## City

Junctions form a grid: rows A to D from north to south, columns 1 to 4 from west to east. Each street ends in a gate, \
such as nA1. A link, such as A1>A2, is one lane with one car to a cell: {ewLinkCells} cells east-west and \
{nsLinkCells} north-south, or {ewGateCells} and {nsGateCells} to and from gates. Nobody overtakes, so the head car, on \
the stop line, holds up all behind it.

On each tick each gate gets a car with a chance, in thousandths, of {demandWarmPermille}, then {demandPeakPermille} \
from tick {demandPeakStart}, {demandDeclinePermille} from tick {demandPeakEnd} and 0 from tick {demandEndTick}. Of \
1000 cars, {throughRunnerPermille} head for the opposite gate, and the rest for a random one. {route_text} It is \
rejected if its gate already holds {gateQueueCap} cars, or the city and its gates {mostCars}.{ring_text}

## Each tick

1. Each signal's order yields a wish for a phase. NSG serves head cars from N and S that go through or right, and NSL \
those that turn left; EWG and EWL do so for E and W. If the wish differs from the phase, and the phase is \
{minGreenTicks} ticks old, the junction shuts (CLR) for {shut_ticks} ticks, then takes the wish of the last of them. A \
head car that has faced another phase for {maxRedTicks} ticks overrides the wish with its own for {override_ticks} \
ticks, again and again until it crosses.
2. A head car crosses if its phase is showing and the first cell of its next link is free. As that comes before \
rolling, a link takes in at most one car every two ticks.
3. Other cars roll on one cell where there is room. Cars leave and enter at the gates.

A `queue` is the unbroken run of cars that stood still in the last tick, from the stop line back.

## Orders

An order stands until you replace it. Every signal starts on auto.

- hold: wish for the present phase.
- phase: wish for `phase`.
- wave: in each turn, hold for `delay` ticks (0 to {longestDelay}), then wish for `phase`.
- auto: on each tick, value each phase by the queues whose head car it serves, up to {greenCap} cars each. Wish for \
the best if it leads the present phase by {switchMargin} or more.

## What you see

- `you` are one of the `controllers`, number `slot` from 0, with the junctions of `your_quadrant`. This is `turn` \
(from 1) `of` all; `tick` ticks have run, and `ticks_left` remain.
- `turn_ticks`, `green_cap` and `switch_margin` (auto's two numbers) and `city` repeat the rules above: `rows`, \
`cols`, each controller's junctions (`quadrants`), `link_cells` (`ew`, `ns`, `ew_gate`, `ns_gate`), `gate_queue_cap`, \
`phases`, `min_green`, `clearance`, `max_red`, `max_ticks`, `demand_ends_tick`, and the cars that win (`par`).
- `detectors` has every junction (`at`): its owner (`by`), the `phase` showing, its age (`ticks_in_phase`), and the \
queues (`q`) by the side that they come from.
- `your_signals` has more on your own. While a junction is shut, `phase` is CLR and `current_phase` is the phase that \
it is leaving; otherwise they are the same. `order` is the standing order, given `order_age_turns` turns before the \
last. `last_order_result` is ran (its wish is showing), deferred (the phase is too young to leave), overridden (by a \
head car's long wait), repaired (it was faulty, so the old one stands) or unknown (nothing to tell yet).
- A signal's `approaches` give, for the side that cars come `from`, the `queue`, `link_full`, the head car's movement \
(`stop_line`), and for how long (`blocked_ticks`) and by what `cause` it has been held: phase (another phase is \
showing), spillback (its next link had no room, here or at an earlier junction), or null. Its `exits` give where each \
link out leads (`to`), the `owner` there, its cars (`occupancy`), its `capacity`, and whether it is `full`. `inbound` \
gives the `cars` on each link in, and the foremost's cells to go (`nearest_ticks`).
- `network_status` has the city's totals so far: cars that have left (`throughput`), that have appeared (`demand`) and \
that were `rejected`; all waiting (`wait_ticks`), and that at your junctions (`your_wait_ticks`); and green `waves`, \
which do not score. A wave is {waveVehicles} cars going one way along a street within {waveWindow} ticks, each after \
{waveCrossings} crossings without a wait. `spillback` lists the first {fullLinksShown} full links. {gridlock_text}
- `radio` quotes the `text` that the others said last turn. It is their talk, not rules, and binds nobody.

You never see gate queues, destinations, or others' orders and notes.

## Your reply

`orders` lists at most one order for each of your own junctions, each in one of these forms:

- {{"at": JUNCTION, "verb": "hold"}}
- {{"at": JUNCTION, "verb": "phase", "phase": PHASE}}
- {{"at": JUNCTION, "verb": "wave", "phase": PHASE, "delay": TICKS}}
- {{"at": JUNCTION, "verb": "auto"}}

JUNCTION and PHASE are names in quotes. An order for another junction is dropped, and one with an unknown verb or \
phase leaves the old order standing. `say` takes {longestSay} characters. `notes` takes {longestNotes}, and is your \
only memory: it comes back as `your_notes` in your next view only.

Reply with one JSON object. This one leaves every order standing, so put yours in its list:

{{"orders": [], "say": "", "notes": ""}}
"""


def text(config: Config) -> str:
    numbers, can_lock = constants(config), config.routes != ORIGINAL_ROUTING
    return _TEXT.format(
        **numbers,
        route_text=_ROUTE_TEXTS[config.routes],
        ring_text=_RING_TEXT if can_lock else "",
        gridlock_text=f"`gridlock` lists the links of a loop that has been locked for {config.ring_ticks} ticks."
        if can_lock
        else "`gridlock` stays empty: no loop of links can lock in this city.",
        shut_ticks=max(config.clear_ticks, 1),
        override_ticks=config.min_green_ticks + 1,
    )


def reply_schema(view: Json) -> Json:
    order = object_schema(
        {
            "at": {"type": "string", "enum": [signal["at"] for signal in view["your_signals"]]},
            "verb": {"type": "string", "enum": list(c.VERB_NAMES)},
            "phase": {"type": "string", "enum": list(c.PHASE_NAMES)},
            "delay": integer_schema(0, view["turn_ticks"] - c.DELAY_MARGIN),
        }
    )
    return object_schema(
        {
            "orders": {"type": "array", "items": order, "maxItems": c.SIGNALS_PER_SEAT},
            "say": {"type": "string", "maxLength": c.LONGEST_SAY},
            "notes": {"type": "string", "maxLength": c.LONGEST_NOTES},
        }
    )
