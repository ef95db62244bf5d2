"""Ecos' bots."""

from spillover.game import Bot
from spillover.games.ecos import constants as c
from spillover.games.ecos.bots import blind, expert
from spillover.games.ecos.constants import DIALS, GRASS, GRAZERS, PREDATORS
from spillover.games.ecos.records import DENSITY, Action, Seen
from spillover.games.ecos.rules import in_range
from spillover.kernels import Ints, draw, inlined, kernel, table

STEWARD_DOCTRINE = c.OPENING_DOCTRINE
OPPORTUNIST_DOCTRINE = table([[120, 140, 30, 4], [100, 12, 30, 20], [280, 200, 300, 30]])
THIN_PERCENT, THICK_PERCENT = 40, 60  # of a species' cap


@inlined
def steward(seen: Seen, action: Action, dice: int) -> None:
    adapt(seen, action, STEWARD_DOCTRINE)


@inlined
def opportunist(seen: Seen, action: Action, dice: int) -> None:
    adapt(seen, action, OPPORTUNIST_DOCTRINE)


@kernel
def adapt(seen: Seen, action: Action, base: Ints) -> bool:
    """Adjust a base doctrine to the populations. Tells whether that took a dial out of range, and was clamped."""
    role, doctrine = seen.role, action.doctrine
    for dial in range(DIALS):
        doctrine[dial] = base[role, dial]
    if is_thin(seen, role):
        doctrine[c.THRESHOLD] -= 40 if role == PREDATORS else 20
    if role == GRASS and seen.population[GRAZERS] * 100 > THICK_PERCENT * seen.cap[GRAZERS]:
        doctrine[c.SEED_RANGE] += 40
        doctrine[c.SEED_COST] -= 10
    if role == GRAZERS and is_thin(seen, GRASS):
        doctrine[c.BITE] -= 4
        doctrine[c.FLEE_RANGE] += 40
    if role == PREDATORS and is_thin(seen, GRAZERS):
        doctrine[c.HUNT_RANGE] -= 60
        doctrine[c.REST_ENERGY] += 80
    clamped = False
    for dial in range(DIALS):
        wanted, doctrine[dial] = doctrine[dial], in_range(role, dial, doctrine[dial])
        clamped |= doctrine[dial] != wanted
    return clamped


@inlined
def is_thin(seen: Seen, species: int) -> bool:
    return seen.population[species] * 100 < THIN_PERCENT * seen.cap[species]


@inlined
def random(seen: Seen, action: Action, dice: int) -> None:
    for dial in range(DIALS):
        action.doctrine[dial] = draw(dice, dial, c.LOWEST[seen.role, dial], c.HIGHEST[seen.role, dial])


@inlined
def idle(seen: Seen, action: Action, dice: int) -> None:
    for dial in range(DIALS):
        action.doctrine[dial] = c.OPENING_DOCTRINE[seen.role, dial]


BOTS = {
    "steward": Bot("Keeps a moderate doctrine, breeds sooner when thin, and eases off when its food is.", steward),
    "opportunist": Bot("Adjusts as the steward does, from a greedier doctrine.", opportunist),
    "random": Bot("Sets every dial at random.", random),
    "idle": Bot("Keeps the opening doctrine.", idle),
    "blind": Bot("Follows the best fixed schedule that a search found, and never looks at the meadow.", blind.blind),
    "expert": Bot("Keeps its bodies fat, and breeds only as fast as the meadow calls for.", expert.expert, DENSITY),
}
