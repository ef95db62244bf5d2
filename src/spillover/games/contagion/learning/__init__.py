"""Contagion for learners."""

from spillover.games.contagion.constants import WEEKLY_GDP
from spillover.games.contagion.learning import original, scaled
from spillover.games.contagion.learning.picture import picture
from spillover.learning import Learning

LEARNING = Learning(
    encodings={"scaled": scaled.encoding, "aid": scaled.encoding_with_aid, "original": original.encoding},
    reward_unit=WEEKLY_GDP,
    picture=picture,
)
