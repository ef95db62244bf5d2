"""Ecos, explained to a model or a program."""

import json

from spillover.games.ecos import constants as c
from spillover.games.ecos.config import Config
from spillover.games.ecos.constants import ROLES
from spillover.games.ecos.view import role_rules
from spillover.match import Json
from spillover.reply_schema import integer_schema, object_schema

VERSION = 2


def constants(config: Config) -> Json:
    params, roles = config.params(), role_rules(config)
    animal = {"steeringRadius": c.STEERING_RADIUS, "maxStress": c.MOST_STRESS, "childDistance": c.CHILD_DISTANCE}
    roles["grazers"] |= animal | {"perStress": c.GRAZERS_PER_STRESS, "manyEyes": c.MANY_EYES, "richBites": c.RICH_BITES}
    roles["predators"] |= animal | {"perStress": c.PREDATORS_PER_STRESS, "roamTurnTicks": c.ROAM_TURN_TICKS}
    for species, role in enumerate(ROLES):
        roles[role] |= {
            "opening": params.opening[species],
            "openingEnergy": int(c.OPENING_ENERGY[species]),
            "cap": params.cap[species],
            "reference": int(c.REFERENCE[species]),
            "doctrine": {name: list(limits) for name, limits in c.DIAL_RANGES[species].items()},
        }
    return {
        "generations": config.generations,
        "ticksPerGeneration": config.ticks_per_generation,
        "field": {"w": config.field_w, "h": config.field_h},
        "openingMargin": c.OPENING_MARGIN,
        "generationScoreCap": c.GENERATION_SCORE_CAP,
        "density": {"cols": c.DENSITY_COLUMNS, "rows": c.DENSITY_ROWS},
        **roles,
        "longestSay": c.LONGEST_SAY,
        "longestNotes": c.LONGEST_NOTES,
    }


_TEXT = """\
# Ecos

Three players each steer one species in a field of {field[w]} by {field[h]}: grass, grazers that eat it, and predators \
that eat grazers. Your view names your `role`. Before each of {generations} generations, all three choose a doctrine \
of four integers at once. The bodies then follow it for {ticksPerGeneration} ticks.

A generation scores your mean biomass (the sum of your bodies' energy) over its ticks, divided by your reference, and \
at most {generationScoreCap:g}. Your score is the sum over generations. Make it as high as you can. If any species \
dies out, the game ends at once for all three, and every tick not played counts as zero.

{table}

## Each tick, in order

1. Each tuft of grass gains {grass[gain]}, less 1 for each other tuft within {grass[shadeRadius]} (never below 0), and \
pays {grass[metabolism]}.
2. Each grazer does the first that applies, and pays stress too: 1 for every {grazers[perStress]} other grazers within \
{grazers[crowdRadius]}, at most {grazers[maxStress]}.
- A predator is closer than flee_range: it runs {grazers[fleeSpeed]} from the nearest ({grazers[manyEyesSpeed]} with \
{grazers[manyEyes]} or more others within {grazers[crowdRadius]}), and pays {grazers[fleeMetabolism]}.
- A tuft is within {grazers[biteRadius]}: it takes up to bite from the nearest, gains {grazers[conversionPercent]}% of \
that (rounded down), and pays {grazers[metabolism]}.
- It walks {grazers[speed]} toward the nearest tuft that holds {grazers[richBites]} bites (if none does, the nearest), \
steered herd% toward the centre of the other grazers within {grazers[steeringRadius]}, and pays {grazers[metabolism]}.
3. Each predator does the first that applies, and unless it kills pays stress too: 1 for every {predators[perStress]} \
other predators within {predators[crowdRadius]}, at most {predators[maxStress]}.
- Its energy is rest_energy or more: it rests, and pays {predators[idleMetabolism]}.
- No grazer is within hunt_range: it roams {predators[roamSpeed]}, turning at random every {predators[roamTurnTicks]} \
ticks, and pays {predators[roamMetabolism]}.
- A grazer is within {predators[killRadius]}, and it has not killed for {predators[huntCooldown]} ticks: it kills the \
nearest, and gains {predators[killBase]} plus the prey's energy, at most {predators[killCap]}.
- It runs {predators[chaseSpeed]} toward the nearest grazer, steered spread% away from the nearest other predator \
within {predators[steeringRadius]}, and pays {predators[chaseMetabolism]}.
4. Bodies stop at the field's edges. Any with energy 0 or less dies.
5. Bodies breed, oldest first, while their species is below its cap.
- A tuft with seed_threshold or more pays {grass[seedLoss]}, and throws a seed a distance of seed_range in a random \
direction. It fails if crowd_limit or more tufts, the parent included, are within {grass[shadeRadius]} of where it \
lands; crowd_limit 0 turns that check off. Otherwise seed_cost passes from the parent to a new tuft.
- A grazer or predator with birth_threshold or more pays {grazers[splitOverhead]}, and splits the rest evenly with a \
child beside it.

## What you see

- You are `name`, in seat `slot`. `generation` is the one to decide, from 1, of `generations`, each of \
`ticksPerGeneration`; `tick` ticks have run. `field` has the width `w` and height `h`. `type` and `protocol` never \
change.
- `species` gives each one's player (`alias`), `population`, `biomass`, `reference` and `cap`. `you` adds your \
`scoreSoFar`, your `doctrine`, your bodies' `meanEnergy`, and `meanCrowd`: how many of your other bodies are within \
{grazers[crowdRadius]} of each, on average.
- `history` has each past generation `g`, with lists in the order grass, grazers, predators: population (`pop`) and \
biomass (`bio`) at its end, `births`, `starved` and `score`. `starved` counts every body whose energy ran out, so also \
each tuft that was grazed away. `eaten` counts the grazers that predators killed.
- `density` has each species' bodies in each cell of {density[cols]} `cols` by {density[rows]} `rows`, row by row.
- `rules` repeats your own role's numbers from above. All have `energyMax`. Grass has `gain`, `shadeRadius`, \
`metabolism` (what a body pays) and `seedLoss`. Both animals have `crowdRadius` and `splitOverhead`. Grazers have \
`speed`, `fleeSpeed`, `manyEyesSpeed` (fleeing in company), `metabolism`, `fleeMetabolism`, `biteRadius` and \
`conversionPercent`. Predators have `roamSpeed`, `chaseSpeed`, `idleMetabolism`, `roamMetabolism`, `chaseMetabolism`, \
`killRadius`, `huntCooldown`, `killBase` and `killCap`.

You never see single bodies, or the others' doctrines, notes or talk.

## Your reply

`doctrine` must have all four integers of your own role. A number out of range is clamped.

{ranges}

`say` takes {longestSay} characters, and only spectators read it. `notes` takes {longestNotes}, and is your only \
memory: it comes back in your view until you replace it.

Reply with one JSON object, like the one for your role:

{examples}
"""

_TABLE_ROW = (
    "- {role}: starts with {opening} bodies of energy {openingEnergy}; cap {cap} bodies; "
    "at most {energyMax} energy each; reference {reference}."
)


def text(config: Config) -> str:
    numbers, table, ranges, examples = constants(config), [], [], []
    for role, dials in zip(ROLES, c.DIAL_RANGES, strict=True):
        table.append(_TABLE_ROW.format(role=role, **numbers[role]))
        ranges.append(f"- `{role}`: " + ", ".join(f"`{name}` {low} to {high}" for name, (low, high) in dials.items()))
        middles = {name: (low + high) // 2 for name, (low, high) in dials.items()}
        examples.append(f"- {role}: " + json.dumps({"doctrine": middles, "say": "", "notes": ""}))
    return _TEXT.format(**numbers, table="\n".join(table), ranges="\n".join(ranges), examples="\n".join(examples))


def reply_schema(view: Json) -> Json:
    ranges = c.DIAL_RANGES[ROLES.index(view["role"])]
    return object_schema(
        {
            "doctrine": object_schema({name: integer_schema(*limits) for name, limits in ranges.items()}),
            "say": {"type": "string", "maxLength": c.LONGEST_SAY},
            "notes": {"type": "string", "maxLength": c.LONGEST_NOTES},
        }
    )
