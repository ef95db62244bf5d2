"""One player's line in the standings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from spillover.league.spec import Contest
from spillover.league.standings.normalise import Scale, by_role
from spillover.league.standings.tally import Tally, by_seed
from spillover.league.store.results import Conduct
from spillover.util.intervals import Mean, Sample, mean_with_interval

MOST_FALLBACKS = 0.05
MOSTLY_IDLE = 0.5
SHARES = ("retried", "fallback", "corrected", "idle")
AMOUNTS = ("input_tokens", "output_tokens", "cost", "unsettled")
NO_CHANGE = Mean(0.0, 0.0, 0.0)


@dataclass
class Row:
    player: str
    score: Sample
    episodes: int
    """Seatings, identical ones included. A whole table in self-play is one."""

    failed: int = 0
    """Its episodes, in any game of the league, that failed and have not been finished since."""

    rank: int | None = None
    not_separated: dict[str, float | None] = field(default_factory=dict)
    normalised: Mean | None = None
    gain: Mean | None = None
    spillover: Mean | None = None
    roles: dict[str, Mean] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)
    measures_by_place: dict[str, dict[str, float]] = field(default_factory=dict)
    measures_spilled: dict[str, float] = field(default_factory=dict)
    """The change in the sum of a measure over the other seats."""

    conduct: dict[str, Any] = field(default_factory=dict)
    """Empty for a built-in bot."""

    @property
    def can_be_ranked(self) -> bool:
        return not self.failed and not self.leans_on_fallback

    @property
    def leans_on_fallback(self) -> bool:
        return bool(self.conduct.get("fallback", 0) > MOST_FALLBACKS)

    @property
    def is_mostly_idle(self) -> bool:
        return bool(self.conduct.get("idle", 0) > MOSTLY_IDLE)

    @property
    def caution(self) -> str | None:
        if not self.score.error:
            return "not enough data"
        return "lopsided" if self.score.is_lopsided else "few seeds" if self.score.is_few else None

    def as_json(self) -> dict[str, Any]:
        row: dict[str, Any] = {"player": self.player, "rank": self.rank, **figures_of(self.score)}
        row |= {"caution": self.caution, "episodes": self.episodes, "failed_episodes": self.failed}
        row |= {"seeds": self.score.count, "not_separated": self.not_separated}
        row["served_by"] = self.conduct.get("served_by") or None
        for name, mean in ("normalised", self.normalised), ("gain", self.gain), ("spillover", self.spillover):
            row |= flat(name, mean)
        row["roles"] = {role: mean._asdict() for role, mean in self.roles.items()}
        row |= {name: getattr(self, name) for name in ("measures", "measures_by_place", "measures_spilled")}
        shares = {f"{name}_share": self.conduct.get(name) for name in SHARES}
        return (
            row | {"decisions": self.conduct.get("decisions")} | shares | {a: self.conduct.get(a, 0) for a in AMOUNTS}
        )


def flat(name: str, mean: Mean | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), mean or (None,) * 3, strict=True))


def figures_of(sample: Sample) -> dict[str, float | None]:
    return sample.interval()._asdict() if sample.count else dict.fromkeys(Mean._fields)


def row_for(contest: Contest, player: str, own: Tally, baseline: Tally, scale: Scale | None, failed: int) -> Row:
    seatings = int(own.seatings.sum()) // (contest.seats if contest.format == "selfplay" else 1)
    row = Row(player, Sample.of(own.by_seed), seatings, failed, conduct=summed(own.conduct))
    if not seatings:
        return row
    if scale:
        row.normalised = scale.normalised(by_role(contest, own.by_place)).sample().interval()
    if contest.places_are_roles:
        row.roles = dict(zip(contest.place_names, map(mean_with_interval, own.by_place.T), strict=True))

    # Such a player's tables are the background's own, so its zeros are exact and no estimate.
    is_background = {None, player} <= set(contest.doubles_of(contest.players[player].seat))
    if contest.format != "mixed":
        row.gain = NO_CHANGE if is_background else mean_with_interval(by_seed(own.scores - baseline.scores))
    if contest.format == "solo":
        row.spillover = NO_CHANGE if is_background else mean_with_interval(by_seed(own.others - baseline.others))
    _add_measures(row, contest, own, baseline)
    return row


def _add_measures(row: Row, contest: Contest, own: Tally, baseline: Tally) -> None:
    weights = own.seatings / own.seatings.sum()  # with one place a seed, some may have had more seeds than others
    for measure, columns in contest.measure_columns():
        if measure.shown == "never":
            continue
        means = own.own_measures[:, columns]  # its own place by the place measured
        mine = means.diagonal() if measure.by_place else means[:, 0]
        row.measures[measure.name] = float(weights @ mine)
        if measure.by_place:
            by_place = zip(contest.place_names, mine.tolist(), weights, strict=True)
            row.measures_by_place[measure.name] = {place: mean for place, mean, weight in by_place if weight}
        if measure.by_place and contest.format == "solo" and own.finished.all():  # else the means are of unlike seeds
            change = means - baseline.own_measures[:, columns]
            row.measures_spilled[measure.name] = float(weights @ (change.sum(axis=1) - change.diagonal()))


def summed(seatings: Sequence[Conduct]) -> dict[str, Any]:
    if not seatings:
        return {}
    decisions = sum(seating.decisions for seating in seatings)
    summary: dict[str, Any] = {"decisions": decisions}
    for name in (*SHARES, *AMOUNTS):
        values = [getattr(seating, name) for seating in seatings]
        summary[name] = sum(values) / max(1, decisions) if name in SHARES else None if None in values else sum(values)
    summary["served_by"] = sorted({model for seating in seatings for model in seating.models})
    summary["problem"] = next((seating.problem for seating in seatings if seating.problem), None)
    return summary
