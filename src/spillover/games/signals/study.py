"""Signals in a league."""

from spillover.games.signals.constants import QUADRANTS
from spillover.study import Study

SCORE = "The score is about a million for each car that leaves the city, less a small charge for waiting."

STUDY = Study(
    place_names=QUADRANTS,
    measures_by_place=("served", "seat_wait_ticks"),
    notes=lambda config: [SCORE],
    bots_ignore="talk",
    idle_bot="auto",
    suite_variant="grid4x4",
    rollouts=256,
)
