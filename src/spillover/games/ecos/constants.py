"""Ecos' species, doctrines and numbers."""

from spillover.kernels import table

ALIASES = ("Sedge", "Bramble", "Quill")  # by seat
ROLES = ("grass", "grazers", "predators")  # by species
SPECIES = len(ROLES)
GRASS, GRAZERS, PREDATORS = range(SPECIES)

# By species: the four dials of a doctrine, each with its least and greatest value.
DIAL_RANGES = (
    {"seed_threshold": (60, 200), "seed_range": (24, 240), "seed_cost": (20, 80), "crowd_limit": (0, 6)},
    {"birth_threshold": (80, 240), "bite": (2, 14), "flee_range": (0, 300), "herd": (0, 100)},
    {"birth_threshold": (150, 400), "hunt_range": (40, 400), "rest_energy": (0, 400), "spread": (0, 100)},
)
DIALS = 4
THRESHOLD = 0  # the energy at which a body breeds, in every doctrine
SEED_RANGE, SEED_COST, CROWD_LIMIT = 1, 2, 3
BITE, FLEE_RANGE, HERD = 1, 2, 3
HUNT_RANGE, REST_ENERGY, SPREAD = 1, 2, 3
LOWEST = table([[low for low, _ in ranges.values()] for ranges in DIAL_RANGES])
HIGHEST = table([[high for _, high in ranges.values()] for ranges in DIAL_RANGES])
OPENING_DOCTRINE = table([[100, 90, 40, 3], [90, 10, 40, 20], [400, 140, 200, 40]])

OPENING_MARGIN = 20
OPENING_ENERGY = table([90, 100, 220])
MOST_ENERGY = table([200, 260, 480])
REFERENCE = table([20_000, 4_000, 3_000])  # the biomass that scores 1 in a generation
GENERATION_SCORE_CAP = 2.0

SHADE_RADIUS = 55
GRASS_COST = 1
SEED_LOSS = 10

CROWD_RADIUS = 60
STEERING_RADIUS = 200
FEEDING_RADIUS = 16
MOST_STRESS = 2
SPLIT_OVERHEAD = 20
CHILD_DISTANCE = 8

GRAZERS_PER_STRESS = 6
RICH_BITES = 4  # a tuft is worth a walk when it holds this many bites
CONVERSION_PERCENT = 80
WALK_SPEED, FLEE_SPEED, MANY_EYES_SPEED = 6, 9, 11
MANY_EYES = 4
GRAZER_COST, FLEE_COST = 1, 2

PREDATORS_PER_STRESS = 2
ROAM_SPEED, CHASE_SPEED = 7, 12
REST_COST, ROAM_COST, CHASE_COST = 1, 2, 3
ROAM_TURN_TICKS = 12
KILL_BASE, KILL_CAP = 90, 180
KILL_COOLDOWN = 12

ALARM_PERCENT, ALL_CLEAR_PERCENT = 15, 20  # of a species' cap
DENSITY_COLUMNS, DENSITY_ROWS = 10, 6
LONGEST_SAY = 64
LONGEST_NOTES = 400
STOP_ENDINGS = "deadline", "forfeit"

# The engine's limits.
LARGEST_CAP = 400
LONGEST_SIDE = 10_000
