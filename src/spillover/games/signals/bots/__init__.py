"""The bots of Signals."""

from spillover.game import Bot
from spillover.games.signals import constants as c
from spillover.games.signals.bots.blind import TIMETABLES, TURNS
from spillover.games.signals.bots.expert import TUNING, Tuning, best_order
from spillover.games.signals.city import OWN_JUNCTION
from spillover.games.signals.records import DETECTORS, OWN_DETAIL, Action, Seen
from spillover.games.signals.rules.lights import busiest_phase, pressure, serving_phase
from spillover.kernels import Ints, draw, inlined, table, u64

CYCLE = table([c.NSG, c.EWG, c.NSL, c.EWL])


@inlined
def give_order(action: Action, own: int, verb: int, phase: int, delay: int) -> None:
    """Order one of the seat's signals as a reply would: what the verb ignores is stored as zero."""
    action.rank[own], action.verb[own] = own + 1, verb
    action.phase[own] = phase * ((verb == c.PHASE) | (verb == c.WAVE))
    action.delay[own] = delay * (verb == c.WAVE)


@inlined
def greedy(seen: Seen, action: Action, dice: int) -> None:
    for own in range(c.SIGNALS_PER_SEAT):
        junction, pressures = OWN_JUNCTION[u64(seen.place), own], 0
        for approach in range(4):
            needed = serving_phase(approach, seen.stop_line[own, approach])
            pressures += pressure(seen.queue[junction, approach], needed, seen.rules.green_cap)
        phase = busiest_phase(pressures, seen.own_phase[own], seen.rules.switch_margin)
        give_order(action, own, c.HOLD if phase == seen.own_phase[own] else c.PHASE, phase, 0)


@inlined
def fixed_cycle(seen: Seen, action: Action, dice: int) -> None:
    for own in range(c.SIGNALS_PER_SEAT):
        give_order(action, own, c.PHASE, CYCLE[seen.turn % c.PHASES], 0)


@inlined
def auto(seen: Seen, action: Action, dice: int) -> None:
    pass


@inlined
def random(seen: Seen, action: Action, dice: int) -> None:
    for own in range(c.SIGNALS_PER_SEAT):
        verb, phase = draw(dice, 3 * own, c.HOLD, c.AUTO), draw(dice, 3 * own + 1, 0, c.PHASES - 1)
        give_order(action, own, verb, phase, draw(dice, 3 * own + 2, 0, seen.rules.turn_ticks - c.DELAY_MARGIN))


@inlined
def follow_timetable(seen: Seen, action: Action, timetable: Ints) -> None:
    turn, longest_delay = seen.turn % TURNS, seen.rules.turn_ticks - c.DELAY_MARGIN
    for own in range(c.SIGNALS_PER_SEAT):
        junction = OWN_JUNCTION[u64(seen.place), own]
        verb, phase, delay = timetable[turn, junction, 0], timetable[turn, junction, 1], timetable[turn, junction, 2]
        give_order(action, own, verb, phase, min(delay, longest_delay))


@inlined
def play_blind(seen: Seen, action: Action, dice: int) -> None:
    follow_timetable(seen, action, TIMETABLES[u64(seen.routing)])  # type: ignore[arg-type]


@inlined
def follow_forecast(seen: Seen, action: Action, tuning: Tuning) -> None:
    for own in range(c.SIGNALS_PER_SEAT):
        verb, phase, delay = best_order(seen, own, tuning)
        give_order(action, own, verb, phase, delay)


@inlined
def play_expert(seen: Seen, action: Action, dice: int) -> None:
    follow_forecast(seen, action, TUNING)


BOTS = {
    "greedy": Bot("Once a turn, gives each signal the phase with the longest queues.", greedy),
    "fixedcycle": Bot("Steps every signal through NSG, EWG, NSL and EWL, a turn each.", fixed_cycle),
    "auto": Bot("Never sends an order, so its signals stay on `auto`.", auto),
    "random": Bot("Gives each signal a random order.", random),
    "blind": Bot("Follows the best fixed timetable that a search found, and never looks at the traffic.", play_blind),
    "expert": Bot("Forecasts a turn under every order, and gives the best.", play_expert, DETECTORS | OWN_DETAIL),
}
