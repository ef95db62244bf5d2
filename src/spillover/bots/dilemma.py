"""How strong a config's dilemma is: what selfishness gains one seat, and what it costs the rest."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spillover.bots.batch import simulate
from spillover.errors import InputError
from spillover.games import find_game, game_names
from spillover.study import Dilemma, study_of
from spillover.util.intervals import Mean, mean_with_interval

TABLES = 5  # that play each seed


def dilemma_of(game: str) -> Dilemma:
    if bots := study_of(find_game(game)).dilemma:
        return bots
    described = ", ".join(name for name in game_names() if study_of(find_game(name)).dilemma)
    raise InputError(f"The game {game} describes no dilemma, so there is none to measure. Games that do: {described}.")


def measure_dilemma(
    game: str,
    seeds: range,
    *,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    progress: Callable[[int], object] | None = None,
) -> dict[str, Mean]:
    """Differences are paired by seed. The lone free rider takes the seats in turn."""
    bots, seats = dilemma_of(game), find_game(game).seats

    def scores(table: str, lone: str) -> NDArray[np.float64]:
        """Seeds by seats, with the lone bot's seat first."""
        found = np.empty((len(seeds), seats))
        for seat in range(seats):
            seated = [lone if at == seat else table for at in range(seats)]
            played = simulate(game, seated, seeds=seeds[seat::seats], variant=variant, config=config, progress=progress)
            found[seat::seats] = np.roll(played, -seat, axis=1)
        return found

    kind, selfish, firm = (scores(bot, bot) for bot in (bots.cooperator, bots.freerider, bots.reciprocator))
    riding, answered = scores(bots.cooperator, bots.freerider) - kind, scores(bots.reciprocator, bots.freerider) - firm
    figures = {
        "cooperatingTable": kind.mean(axis=1),
        "selfishTable": selfish.mean(axis=1),
        "lossFromSelfishness": (kind - selfish).mean(axis=1),
        "freeRidersGain": riding[:, 0],
        "costToOthers": -riding[:, 1:].sum(axis=1),
        "gainAmongReciprocators": answered[:, 0],
    }
    return {name: mean_with_interval(values) for name, values in figures.items()}


def holds_a_dilemma(figures: Mapping[str, Mean]) -> bool:
    """One seat surely gains by selfishness, and all surely lose if all are selfish."""
    return all((figures[name].low or 0) > 0 for name in ("freeRidersGain", "lossFromSelfishness"))
