"""Ecos, explained to a person."""

from spillover.games.ecos.briefing import constants
from spillover.games.ecos.config import Config
from spillover.games.ecos.constants import ROLES
from spillover.util.formatting import count, markdown_table

VARIANTS = {
    "standard": "The plain game. The seed deals you the grass, the grazers or the predators.",
    "harsh-spring": "The meadow begins with fewer grazers and predators.",
}

_TEXT = """\
## The goal

Three players each steer one species in a meadow: the grass, the grazers that eat it, and the predators that eat \
them. **You score for the energy that your species holds.** But **if any species dies out, the game ends there for \
all three**, and the time that was left scores nothing.

The game lasts {length}. Before each, all three of you set four habits at the same time, and your creatures then \
follow them for {ticksPerGeneration} ticks. A generation scores 1 point if your species holds the energy below on \
average, half a point for half of it, and so on up to {generationScoreCap:g}.

{species}

A creature dies when its energy runs out. The meadow is {field[w]:,} steps wide and {field[h]:,} high.

## Grass

A tuft gains {grass[gain]} energy a tick from the sun and spends {grass[metabolism]}. Each other tuft within \
{grass[shadeRadius]} steps shades out 1 of the gain.

- **Seed threshold:** with this much energy a tuft throws a seed, which costs it {grass[seedLoss]} even if it fails.
- **Seed range:** how far the seed flies, in any direction.
- **Seed cost:** the energy that the parent hands its seedling.
- **Crowd limit:** a seed fails where this many tufts would shade it. 0 is no limit.

## Grazers

A grazer flees if it must, eats if it can, and otherwise walks {grazers[speed]} steps a tick to a tuft that is worth \
it. It spends {grazers[metabolism]} energy a tick, and in a crowd 1 more for every {grazers[perStress]} others near \
it, up to {grazers[maxStress]}.

- **Birth threshold:** with this much energy it pays {grazers[splitOverhead]}, and splits the rest with a child.
- **Bite:** what it takes from a tuft each tick. It gains {grazers[conversionPercent]}% of that. Deep bites kill grass.
- **Flee range:** it runs from a predator that comes closer. Running costs {grazers[fleeMetabolism]} a tick, at \
{grazers[fleeSpeed]} steps, or {grazers[manyEyesSpeed]} among {grazers[manyEyes]} others or more.
- **Herd:** how strongly it steers toward the others.

## Predators

A kill brings {predators[killBase]} energy plus the prey's own, up to {predators[killCap]}, and a predator can make \
one every {predators[huntCooldown]} ticks. In a crowd it spends 1 more a tick for every {predators[perStress]} others \
near it, up to {predators[maxStress]}.

- **Birth threshold:** with this much energy it pays {predators[splitOverhead]}, and splits the rest with a child.
- **Hunt range:** it chases a grazer this close, at {predators[chaseSpeed]} steps and {predators[chaseMetabolism]} \
energy a tick. With none, it roams for {predators[roamMetabolism]} a tick.
- **Rest energy:** with this much it stops hunting, and rests for {predators[idleMetabolism]} a tick.
- **Spread:** how strongly it steers away from other predators.

## What you can see

Every species' numbers, energy and score are public, and so is how many of each live in each patch of the meadow. You \
never see single creatures or the others' habits, and the other players cannot hear what you say.
"""

_ROWS = {
    "At the start": "opening",
    "At most": "cap",
    "Most energy in one": "energyMax",
    "Energy for 1 point": "reference",
}


def text(config: Config) -> str:
    numbers = constants(config)
    rows = {label: [f"{numbers[role][key]:,}" for role in ROLES] for label, key in _ROWS.items()}
    species = markdown_table({"": [role.capitalize() for role in ROLES]} | rows)
    return _TEXT.format(**numbers, length=count(config.generations, "generation"), species=species)
