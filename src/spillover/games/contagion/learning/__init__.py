"""Contagion for learners."""

from spillover.games.contagion.constants import WEEKLY_GDP
from spillover.games.contagion.learning import deals, original, scaled
from spillover.games.contagion.learning.hidden import HIDDEN
from spillover.games.contagion.learning.picture import picture
from spillover.learning import Learning

LEARNING = Learning(
    encodings={
        "scaled": scaled.encoding,
        "aid": scaled.encoding_with_aid,
        "deals": deals.encoding,
        "original": original.encoding,
    },
    default_encoding=lambda config: "deals" if config.deals else None,
    reward_unit=WEEKLY_GDP,
    picture=picture,
    hidden=HIDDEN,
)
