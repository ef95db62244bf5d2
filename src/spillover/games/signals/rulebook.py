"""Signals, explained to a person."""

from itertools import pairwise

from spillover.games.signals.briefing import constants
from spillover.games.signals.config import Config
from spillover.games.signals.routes import ORIGINAL_ROUTING
from spillover.util.formatting import count, markdown_table, percent

VARIANTS = {
    "grid4x4": "The plain game: traffic builds to a peak, and ebbs.",
    "rushhour": "More cars for longer, most of them straight across the city, and a higher par.",
    "downtown": "Cars circle the blocks, so a ring of full streets can lock for good.",
}

_TEXT = """\
## The goal

You and three other controllers run a city's traffic lights, four junctions each. **You all win if \
{parThroughput:,} cars get out of the city** within {turns_text}. Each turn you all give orders at the same time, and \
then the traffic runs for {turnTicks} ticks.

Each car that gets out is worth {carScore:,} points to everyone. Waiting only breaks ties: every {networkWaitUnit} \
ticks that cars stand still cost everyone {networkWaitPenalty:,}, and every {seatWaitUnit} at your own junctions cost \
you {seatWaitPenalty} more.

## The lights

A junction shows one of four phases.

| Phase | Lets through |
| --- | --- |
| N–S | Cars from north and south that go ahead or right |
| N–S left | Cars from north and south that turn left |
| E–W | Cars from east and west that go ahead or right |
| E–W left | Cars from east and west that turn left |

- **Streets have one lane.** If the first car wants another phase, all behind it wait too.
- **Switching costs time.** A phase lasts at least {min_green}, and the junction is shut for {shut} between two.
- A street takes in at most one car every two ticks, and none while it is full.
- A first car that has faced red for {max_red} forces its own phase, whatever you have ordered.

## Your orders

An order stands until you change it. Every junction begins on Auto.

| Order | The junction |
| --- | --- |
| Auto | Looks at its queues each tick, counting up to {greenCap} cars of each, and switches when another phase \
leads by {switchMargin} or more |
| Hold | Keeps the phase that it has |
| Phase | Switches to the phase that you choose, and stays there |
| Wave | Waits up to {longest_delay} into the turn and then switches, so that it can turn green as cars arrive |

**The radio** takes one line a turn, of up to {longestSay} characters, which the others read the turn after. It binds \
nobody, and built-in bots ignore it.

## The traffic

Cars come in at the gates round the edge. {through} of them head straight across, and the rest for any other gate.

{demand}

- {routes}
- A block holds {ewLinkCells} cars from east to west and {nsLinkCells} from north to south. Once it is full, it blocks \
the junction behind it, which may be someone else's.
- Up to {gateQueueCap} cars wait outside each gate. Any more are turned away, and are lost to you.
- The game ends early once the last car is out, or if nothing moves for {gridlockStallTicks} ticks.

## What you can see

Every junction's lights and queues are public. At your own you also see where each first car is going, and what is \
on its way. Nobody sees the queues outside the gates, where a car will end up, or the others' orders.
"""

_ROUTES = "A car drives north as far as it must, then east or west, then south."
_RING_ROUTES = (
    "Between its first junction and its last, a car drives straight or turns right once. **So a ring of full streets "
    "can lock**, with each first car waiting for the next, and then no order can ever clear it."
)


def text(config: Config) -> str:
    numbers = constants(config)
    return _TEXT.format(
        **numbers | {"routes": _ROUTES if config.routes == ORIGINAL_ROUTING else _RING_ROUTES},
        turns_text=count(numbers["turns"], "turn"),
        min_green=count(config.min_green_ticks, "tick"),
        shut=count(max(config.clear_ticks, 1), "tick"),
        max_red=count(config.max_red_ticks, "tick"),
        longest_delay=count(numbers["longestDelay"], "tick"),
        through=percent(config.through_runner_permille / 1000),
        demand=_demand(config),
    )


def _demand(config: Config) -> str:
    starts = 0, config.demand_peak_start, config.demand_peak_end, config.demand_end_tick, config.max_ticks
    chances = config.demand_warm_permille, config.demand_peak_permille, config.demand_decline_permille, 0
    spells = [(start, chance) for (start, end), chance in zip(pairwise(starts), chances, strict=True) if start < end]
    return markdown_table(
        {
            "From turn": [start // config.turn_ticks + 1 for start, _ in spells],
            "Chance of a car at each gate, each tick": [percent(chance / 1000) for _, chance in spells],
        }
    )
