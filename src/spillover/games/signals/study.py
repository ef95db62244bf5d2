"""Signals in a league."""

from spillover.games.signals.constants import GRIDLOCK, QUADRANTS, RUNNING
from spillover.games.signals.records import State
from spillover.study import Study

SCORE = "The score is about a million for each car that leaves the city, less a small charge for waiting."


def turns_left(state: State) -> int:
    return state.rules.max_ticks // state.rules.turn_ticks - state.turn if state.done in (RUNNING, GRIDLOCK) else 0


STUDY = Study(
    place_names=QUADRANTS,
    measures_by_place=("served", "seat_wait_ticks"),
    notes=lambda config: [SCORE],
    bots_ignore="talk",
    idle_bot="auto",
    suite_variant="grid4x4",
    rollouts=lambda config: 256,
    turns_left=turns_left,
)
