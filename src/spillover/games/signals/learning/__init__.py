"""Signals for learners."""

from spillover.games.signals.constants import CAR_SCORE
from spillover.games.signals.learning import original, scaled
from spillover.games.signals.learning.picture import picture
from spillover.learning import Learning

LEARNING = Learning(
    encodings={"scaled": scaled.encoding, "original": original.encoding},
    reward_unit=10 * CAR_SCORE,  # about as many cars as leave in a turn
    picture=picture,
)
