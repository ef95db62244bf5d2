"""Ecos for a person at a terminal."""

from spillover.game import Prompter
from spillover.games.ecos.constants import DIAL_RANGES, ROLES
from spillover.match import Json

_ROW = "{:<22}{:>7}{:>6}{:>9}{:>7}{:>9}{:>7}"
_MAP_WIDTH = 23


def describe(view: Json) -> str:
    own, history = view["you"], view["history"]
    doctrine = ", ".join(f"{name} {value}" for name, value in own["doctrine"].items())
    eaten = [f"Births and deaths are the last generation's. Grazers eaten: {history[-1]['eaten']}."] if history else []
    return "\n".join(
        [
            f"You steer the {view['role']}. {len(history)} of {view['generations']} generations played.",
            _ROW.format("", "bodies", "cap", "biomass", "born", "starved", "score"),
            *(_row(view, species) for species in range(len(ROLES))),
            *eaten,
            "Bodies in each part of the field (+ is ten or more):",
            *_maps(view["density"]),
            f"Your bodies average {own['meanEnergy']} energy and {own['meanCrowd']} neighbours.",
            f"Your doctrine: {doctrine}.",
        ]
    )


def _row(view: Json, species: int) -> str:
    row, history = view["species"][species], view["history"]
    label = f"{'*' if row['role'] == view['role'] else ' '} {row['alias']} ({row['role']})"
    born, starved = (history[-1][key][species] if history else "" for key in ("births", "starved"))
    score = sum(generation["score"][species] for generation in history)
    return _ROW.format(label, row["population"], row["cap"], f"{row['biomass']:,}", born, starved, f"{score:.2f}")


def _maps(density: Json) -> list[str]:
    """The three species' grids, side by side."""
    columns = density["cols"]
    lines = [list(ROLES)] + [
        [" ".join(map(_glyph, density[role][row * columns : (row + 1) * columns])) for role in ROLES]
        for row in range(density["rows"])
    ]
    return ["  " + "".join(part.ljust(_MAP_WIDTH) for part in line).rstrip() for line in lines]


def _glyph(count: int) -> str:
    return ".123456789+"[min(count, 10)]


def interview(view: Json, ask: Prompter) -> Json:
    ranges, current = DIAL_RANGES[ROLES.index(view["role"])], view["you"]["doctrine"]
    return {
        "doctrine": {name: ask.number(name, low, high, current[name]) for name, (low, high) in ranges.items()},
        "say": ask.text("Say"),
    }
