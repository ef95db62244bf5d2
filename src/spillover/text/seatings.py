"""A league's seatings and figures, one episode at a time, for a tool that runs and scores the episodes itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from spillover.bots.batch import simulate
from spillover.episode import Episode, match_of
from spillover.games import find_game
from spillover.league.launch import run_league
from spillover.league.run.jobs import places_for
from spillover.league.standings.build import standings_of
from spillover.league.standings.normalise import Scale
from spillover.league.store.database import reading
from spillover.match import Json
from spillover.study import Scenario
from spillover.util.validation import whole_number


@dataclass(frozen=True)
class Seating:
    """Plain values, so that a log can hold it."""

    game: str
    config: Json
    seats: list[int]
    bot: str
    """It plays the other seats."""

    scenario: str
    measures: list[str]

    baseline: list[float]
    """The scores on this seed with the bot in every seat."""

    scale: list[list[float]] | None
    """For each of `seats`: the normalised score of a score of 0, and what a point adds to it."""

    @property
    def name(self) -> str:
        seats = f"seat {self.seats[0]}" if len(self.seats) == 1 else "every seat"
        return ", ".join(filter(None, [self.scenario, f"seed {self.config['seed']}", seats]))

    def figures(self, episode: Episode) -> dict[str, float]:
        scores = np.array(episode.scores, float)
        own, changes = scores[self.seats], scores - self.baseline
        figures = {"score": own.mean(), "gain": changes[self.seats].mean()}
        if self.scale:
            figures["normalised"] = np.mean(
                [zero + step * score for (zero, step), score in zip(self.scale, own, strict=True)]
            )
        if len(self.seats) == 1:
            figures["spillover"] = changes.sum() - figures["gain"]
        engine = find_game(self.game).engine
        engine.measure(match_of(episode).state, measures := engine.measures())
        figures |= {name: measures.raw[name][self.seats].mean() for name in self.measures}
        return {key: float(value) for key, value in figures.items()}


def seatings_for(
    game: str,
    variant: str | None,
    config: Json | None,
    seeds: int | list[int],
    split: str,
    seat: int | str | None,
    scenario: Scenario | None = None,
    measures: Sequence[str] = (),
    *,
    references: bool = False,
) -> list[Seating]:
    """A league of the background alone checks the settings, deals the seeds and measures the scale."""
    rules = find_game(game)
    bot, everyone = scenario.bot if scenario else rules.fallback_bot, list(range(rules.seats))
    is_selfplay = seat == "all" or (seat is None and rules.shared_score)
    plan = {"game": game, "variant": variant, "config": config or {}, "seeds": seeds, "split": split, "background": bot}
    plan |= {"format": "selfplay" if is_selfplay else "solo", "references": references, "players": {bot: bot}}
    plan["places"] = "one" if scenario and not is_selfplay else "every"
    if is_selfplay or seat is None:
        tables = [everyone] if is_selfplay else [[number] for number in everyone]
    else:
        tables = [[whole_number("The seat", seat, 0, rules.seats - 1)]]
    with TemporaryDirectory() as folder:
        run_league({key: value for key, value in plan.items() if value is not None}, folder)
        with reading(Path(folder)) as store:
            standings = standings_of(store)
    contest, scale, numbers = standings.contests[0].contest, standings.contests[0].scale, standings.seeds.tolist()
    baselines = simulate(game, fill=bot, config=contest.config, seeds=numbers).tolist()
    places = places_for(rules, rules.config.resolve(contest.config), numbers)
    roles = places * contest.places_are_roles
    is_dealt = np.take_along_axis(contest.places_played(standings.seeds), places, axis=1)
    lines = scale.lines() if isinstance(scale, Scale) else None
    return [
        Seating(
            game,
            contest.config | {"seed": seed},
            seats,
            bot,
            scenario.name if scenario else "",
            list(measures),
            baselines[row],
            None if lines is None else lines[row, roles[row, seats]].tolist(),
        )
        for row, seed in enumerate(numbers)
        for seats in tables
        if seat is not None or is_dealt[row, seats[0]]
    ]
