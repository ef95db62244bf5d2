"""Contagion's map and numbers. Rates are in parts per million."""

from spillover.kernels import table

MILLION = 1_000_000
PERCENT = MILLION // 100

# A position is a region's place on the ring. A slot is one of its three roads.
#
#       0 --- 1        slot 0: main road to the position before
#      / \   / \       slot 1: main road to the position after
#     5 ---- X -- 2    slot 2: back road to the position opposite
#      \ /   \ /
#       4 --- 3
REGION_NAMES = ("Harborlea", "Kestrel Flats", "Riverbend", "Ash Hollow", "Wintermoor", "Saltmarch")
REGIONS = len(REGION_NAMES)
SLOTS = 3
ROAD_KINDS = ("main", "main", "back")
NEIGHBOURS = tuple(tuple((position + step) % REGIONS for step in (5, 1, 3)) for position in range(REGIONS))
NEIGHBOUR = table(NEIGHBOURS)
FAR_SLOT = table([1, 0, 2])  # the same road, as its other end numbers it
ROAD_ENDS = (*((position, 1) for position in range(REGIONS)), (0, 2), (1, 2), (2, 2))  # (position, slot) by road

MAX_LOCKDOWN = 4
TRANSMISSION = table([1_150_000, 900_000, 640_000, 400_000, 220_000])
LOCKDOWN_OUTPUT = table([1_000_000, 920_000, 800_000, 620_000, 400_000])

MAX_TESTING = 3
TESTING_FACTOR = table([1_000_000, 900_000, 780_000, 640_000])
DETECTION = table([150_000, 350_000, 650_000, 900_000])
DETECTION_SWING = table([min(share, MILLION - share) for share in DETECTION])  # the most that fog can add or take
TESTING_COST = table([0, 20, 55, 110])

MAX_GATE = 2
KEEP_GATE = -1
USUAL_LEAK = 12  # the percentage that passes a closed gate
HIGH_LEAK = 30  # from here on, `expert` and `blind` play as they were tuned to in commons
GATE_OPENINGS = (1_000_000, 400_000, 0)  # how much of the rest passes each gate
LEAKS = range(0, MILLION + 1, PERCENT)
PASSAGE = table([[leak + (MILLION - leak) * opening // MILLION for opening in GATE_OPENINGS] for leak in LEAKS])
OWN_GATE_COST = table([0, 10, 30])
FAR_GATE_COST = table([0, 5, 15])
MOBILITY = table([250_000, 250_000, 150_000])  # by slot

POPULATION = 1_000_000
INITIAL_INFECTED = 40
OUTBREAK_INFECTED = 1_200
CROSS_REGION_TRANSMISSION = 700_000
FORCE_CAP = 900_000
STRAIN_MULTIPLIER = 1_250_000
EARLIEST_STRAIN_WEEK, LATEST_STRAIN_WEEK = 8, 12
RESOLVE_RATE = 350_000

HOSPITAL_CAPACITY = 25_000
HOSPITAL_BANDS = ("normal", "strained", "overloaded", "critical")
HOSPITAL_BAND_LOADS = (400_000, 1_000_000, 2_000_000)  # where each band after the first begins
BASE_FATALITY = 8_000
OVERLOAD_CAP = 3_000_000

WEEKLY_GDP = 1_000
SICKNESS_MULTIPLIER = 1_500_000
SICKNESS_CAP = 600_000
DEATH_PENALTY = 2

WEEKLY_AID = 200
TRANSFERS = 3
OFFERS = TRANSFERS  # so that all can be paid
WEEKS_TO_PAY = 2  # from the making of an offer
LONGEST_EPISODE = 40
LONGEST_PLEDGE = LONGEST_EPISODE - 1

LONGEST_SAY = 160
LONGEST_NOTES = 700
