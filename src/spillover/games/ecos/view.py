"""What a seat is shown."""

from spillover.engine import ALL_PARTS
from spillover.games.ecos import constants as c
from spillover.games.ecos.config import Config, EcosMatch
from spillover.games.ecos.constants import ALIASES, GRASS, GRAZERS, PREDATORS, ROLES
from spillover.games.ecos.records import Seen, State
from spillover.games.ecos.reply import by_dial
from spillover.games.ecos.results import populations
from spillover.games.ecos.seen import observe_seat, observe_table
from spillover.match import Json


def view(match: EcosMatch, seat: int) -> Json:
    seen = Seen()
    observe_table(match.state, seen, ALL_PARTS)
    observe_seat(match.state, seat, seen, ALL_PARTS)
    own, references = seen.role, c.REFERENCE.tolist()
    return {
        "type": "state",
        "protocol": "ecos.player.v2",
        "slot": seat,
        "name": ALIASES[seat],
        "role": ROLES[own],
        "generation": seen.generation,
        "generations": seen.generations,
        "ticksPerGeneration": seen.ticks_per_generation,
        "tick": seen.tick,
        "field": {"w": seen.width, "h": seen.height},
        "you": {
            "population": seen.population[own],
            "biomass": seen.biomass[own],
            "reference": references[own],
            "scoreSoFar": seen.scores[own],
            "doctrine": by_dial(own, seen.doctrine),
            "meanEnergy": seen.mean_energy,
            "meanCrowd": seen.mean_crowd,
            "cap": seen.cap[own],
        },
        "species": [
            {
                "role": role,
                "alias": ALIASES[match.state.role.tolist().index(species)],
                "population": seen.population[species],
                "biomass": seen.biomass[species],
                "reference": references[species],
                "cap": seen.cap[species],
            }
            for species, role in enumerate(ROLES)
        ],
        "history": [_history_row(turn.state) for turn in match.turns],
        "density": {
            "cols": c.DENSITY_COLUMNS,
            "rows": c.DENSITY_ROWS,
            **dict(zip(ROLES, seen.density.tolist(), strict=True)),
        },
        "notes": match.latest_notes(seat),
        "rules": role_rules(match.config)[ROLES[own]],
    }


def _history_row(state: State) -> Json:
    generation = state.last_generation
    return {
        "g": state.turn,
        "pop": populations(state),
        "bio": state.biomass.tolist(),
        "births": generation.births.tolist(),
        "starved": generation.starved.tolist(),
        "eaten": generation.eaten,
        "score": generation.score.tolist(),
    }


def role_rules(config: Config) -> dict[str, Json]:
    """By role, the constants that its view carries."""
    most_energy = c.MOST_ENERGY.tolist()
    animal = {"crowdRadius": c.CROWD_RADIUS, "splitOverhead": c.SPLIT_OVERHEAD}
    return {
        "grass": {
            "metabolism": c.GRASS_COST,
            "gain": config.grass_gain,
            "shadeRadius": c.SHADE_RADIUS,
            "seedLoss": c.SEED_LOSS,
            "energyMax": most_energy[GRASS],
        },
        "grazers": {
            "metabolism": c.GRAZER_COST,
            "fleeMetabolism": c.FLEE_COST,
            "speed": c.WALK_SPEED,
            "fleeSpeed": c.FLEE_SPEED,
            "manyEyesSpeed": c.MANY_EYES_SPEED,
            "biteRadius": c.FEEDING_RADIUS,
            "conversionPercent": c.CONVERSION_PERCENT,
            **animal,
            "energyMax": most_energy[GRAZERS],
        },
        "predators": {
            "idleMetabolism": c.REST_COST,
            "chaseMetabolism": c.CHASE_COST,
            "roamMetabolism": c.ROAM_COST,
            "chaseSpeed": c.CHASE_SPEED,
            "roamSpeed": c.ROAM_SPEED,
            "killRadius": c.FEEDING_RADIUS,
            "killBase": c.KILL_BASE,
            "killCap": c.KILL_CAP,
            "huntCooldown": c.KILL_COOLDOWN,
            **animal,
            "energyMax": most_energy[PREDATORS],
        },
    }
