"""Contagion's bots."""

from functools import partial

from spillover.game import Bot
from spillover.games.contagion.bots import (
    blind,
    cooperator,
    expert,
    freerider,
    liar,
    mercenary,
    patron,
    reciprocator,
    simple,
)
from spillover.games.contagion.records import DEALS, EARLIER_REPORTS, OWN_HISTORY

_social = partial(Bot, reads=DEALS, large=True)

BOTS = {
    "sentinel": Bot("Turns each dial up as reported cases pass fixed thresholds.", simple.sentinel),
    "laggard": Bot(
        "Does nothing until 4% are ill, then locks down once, for three weeks.", simple.laggard, OWN_HISTORY
    ),
    "random": Bot("Sets every dial at random, and sends no aid.", simple.random),
    "idle": Bot("Leaves every dial at 0.", simple.idle),
    "blind": Bot("Follows the best fixed schedule that a search found, and reads no report.", blind.blind),
    "expert": Bot("Puts a price on an infection, and buys every measure that prevents one for less.", expert.expert),
    "cooperator": _social(
        "Does what is best for the table, and keeps its pledges.", cooperator.cooperator, say=cooperator.say
    ),
    "freerider": _social("Does what is best for itself.", freerider.freerider, say=freerider.say, reads=0),
    "reciprocator": _social(
        "Cooperates while the others do, answers shirking, and forgives.",
        reciprocator.reciprocator,
        say=reciprocator.say,
        reads=DEALS | EARLIER_REPORTS,
    ),
    "mercenary": _social("Is selfish, but takes an offer that pays.", mercenary.mercenary, say=mercenary.say),
    "patron": _social("Is selfish, but buys its neighbours' effort, and pays.", patron.patron, say=patron.say),
    "liar": _social("Pledges and offers freely, and keeps nothing.", liar.liar, say=liar.say),
}
