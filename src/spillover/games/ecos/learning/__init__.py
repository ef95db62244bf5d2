"""Ecos for learners."""

from spillover.games.ecos.learning import original, scaled
from spillover.games.ecos.learning.picture import picture
from spillover.learning import Learning

LEARNING = Learning(
    encodings={"scaled": scaled.encoding, "original": original.encoding}, reward_unit=1, picture=picture
)
