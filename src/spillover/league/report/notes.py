"""What a reader must know before trusting a table, in sentences."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from spillover.league.spec import Contest
from spillover.league.standings.build import REFERENCE_NAMES, ContestStandings, Leaderboard, Standings
from spillover.league.standings.normalise import CEILING, FLOOR, Scale, by_role
from spillover.league.standings.ranking import Pair, Ranking
from spillover.league.standings.rows import MOST_FALLBACKS, Row
from spillover.league.standings.tally import failures_by_player
from spillover.seats.usage import dollars
from spillover.util.formatting import POINTS, count, number, share
from spillover.util.intervals import ENOUGH_TO_MEET_RARE_EVENTS, could_be_missed

MOSTLY_BOUNDED = 0.5
LOPSIDED_MARK = "†"
SEATINGS = {
    "solo": "Each player takes {seats}, among the background: {background}.",
    "selfplay": "Each player fills the table. Gain is against a table of the background: {background}.",
    "mixed": "The players meet, and the background fills any seats left: {background}.",
}


def summary_of(standings: Standings) -> str:
    planned, ranked = len(standings.league.seeds()), len(standings.seeds)
    seeds = count(planned, f"{standings.league.split} seed")
    lost = f", and up to {dollars(standings.unsettled)} for calls that never returned" if standings.unsettled else ""
    spent = f" {dollars(standings.spent)} spent{lost}." if standings.spent or lost else ""
    everyone = "All ranked players" if standings.failures else "All players"
    return (f"{everyone} on the same {seeds}." if ranked == planned else f"{ranked:,} of {seeds} are whole.") + spent


def setting_of(contest: Contest) -> str:
    """What someone would need to know to play the same league."""
    seats = [profile.seat for profile in contest.background]
    background = ", ".join(seats if len(set(seats)) > 1 else seats[:1])
    taken = "one seat on each seed" if contest.places == "one" else "each seat in turn"
    return f"{SEATINGS[contest.format].format(seats=taken, background=background)} {rules_of(contest)}"


def rules_of(contest: Contest) -> str:
    parts = []
    if contest.changes:
        parts.append(f"Config: {', '.join(f'{key} = {json.dumps(value)}' for key, value in contest.changes.items())}.")
    if contest.repeats > 1:
        parts.append(f"Each seating is played {contest.repeats} times.")
    if contest.timed:
        parts.append("The game's clocks apply.")
    return " ".join([*parts, f"Rules version {contest.rules_version}."])


def league_notes(standings: Standings) -> Iterator[str]:
    if not standings.contests:
        yield "No seed has been finished by every player yet, so there is nothing to rank."
    elif (seeds := len(standings.seeds)) < ENOUGH_TO_MEET_RARE_EVENTS:
        yield (
            f"Intervals are rough: {count(seeds, 'seed')} can miss a collapse that strikes up to "
            f"{could_be_missed(seeds):.0%} of seeds. For a player prone to one, they hold the truth far less "
            "than 95% of the time."
        )
    if standings.failures:
        fixture, reason = next(iter(standings.failures.items()))
        seed = "" if standings.league.split == "secret" else f" on seed {fixture.seed}"  # it is still to be played
        failed = sorted(failures_by_player(standings.league, standings.failures))
        yield (
            f"{count(len(standings.failures), 'episode')} failed. Not ranked until a run finishes them: "
            f"{'; '.join(failed)}. Their figures leave out those seeds, which may be the hardest. "
            f"The first, in {fixture.contest}{seed}: {reason}"
        )
    if len(standings.contests) > 1 and not (standings.overall or standings.profiles):
        yield "There is no overall score: it needs a normalised score in every game, and a player in all of them."


def overall_notes(leaderboard: Leaderboard, standings: Standings) -> Iterator[str]:
    yield from _separation(leaderboard, POINTS)
    yield from _lopsided(leaderboard.rows)
    yield (
        f"So that no collapse swamps the rest, one seed of one game is held between {number(FLOOR, POINTS)} and "
        f"{CEILING}. The scale is then stretched to keep the fallback at 0 and the expert at 100."
    )
    for each in standings.contests:
        if bounded := [row.player for row in leaderboard.rows if _is_mostly_bounded(each, row.player)]:
            yield (
                f"In {each.contest.label}, those bounds hold most seeds of {'; '.join(bounded)}. They hide how far "
                "out such a player lies, and narrow its interval: go by the game's own table."
            )
        if idle := [
            row.player for row in each.leaderboard.rows if row.is_mostly_idle and row.player in leaderboard.by_seed
        ]:
            yield f"Mostly gave no order in {each.contest.label}: {'; '.join(idle)}."
    if unranked := [row.player for row in leaderboard.rows if row.rank is None and not row.failed]:
        yield f"Not ranked, for too many fallbacks in a game: {'; '.join(unranked)}."
    if absent := {name for each in standings.contests for name in each.contest.players} - set(leaderboard.by_seed):
        yield f"Left out, for skipping a game: {'; '.join(sorted(absent))}."


def _is_mostly_bounded(standings: ContestStandings, player: str) -> bool:
    scale, scores = standings.scale, by_role(standings.contest, standings.tallies[player].by_place)
    return isinstance(scale, Scale) and bool(scale.is_out_of_bounds(scores).mean() > MOSTLY_BOUNDED)


def contest_notes(standings: ContestStandings, like: float) -> Iterator[str]:
    contest = standings.contest
    yield from _separation(standings.leaderboard, like)
    yield from _lopsided([*standings.leaderboard.rows, *standings.references.values()])
    for row in standings.leaderboard.rows:
        yield from _conduct(row)
    background = standings.tallies[None].conduct
    if sum(seat.fallback for seat in background) > MOST_FALLBACKS * sum(seat.decisions for seat in background):
        yield f"The fallback bot made over {MOST_FALLBACKS:.0%} of the background's decisions."
    for name in dict.fromkeys(seat.player for seat in background):
        yield from _swapped(name, {model for seat in background if seat.player == name for model in seat.models})
    if isinstance(standings.scale, str):
        yield f"There is no normalised score: {standings.scale}."
    elif absent := standings.scale.absent:
        yield (
            f"The {' and the '.join(absent)} did not play this league's own seeds, so more of their luck stays in the "
            "normalised score. Another run of the plan adds that."
        )
    if isinstance(standings.scale, Scale) and contest.format == "mixed":
        yield "The references are measured alone among the background, not in this field."
    if standings.references and contest.changes:
        yield "The reference bots were tuned for the game's own config, so with this one they may be easy to beat."
    lacking = [REFERENCE_NAMES[name] for name in ("idle", "blind") if name not in standings.references]
    if standings.references and lacking:
        yield f"{contest.game.capitalize()} has no bot for these reference rows: {', '.join(lacking)}."
    yield from contest.notes


def _separation(leaderboard: Leaderboard, like: float) -> Iterator[str]:
    for pair in _ties_to_tell(leaderboard.ranking):
        if pair.detectable is not None:
            why = f"the smallest difference that these seeds could show is {number(pair.detectable, like)}"
        elif pair.difference.count > 1 and not pair.difference.mean:
            why = "they scored the same on every seed"
        else:
            why = "not enough data"
        yield f"{pair.ahead} and {pair.behind} are not separated: {why}."


def _ties_to_tell(ranking: Ranking) -> list[Pair]:
    """Those between neighbours in the table, and one for each other player that has any."""
    ties = [pair for names in pairwise(ranking.order) if not (pair := ranking.pairs[names]).separated]
    told = {name for pair in ties for name in (pair.ahead, pair.behind)}
    for names, pair in ranking.pairs.items():
        if not pair.separated and not told.issuperset(names):
            ties.append(pair)
            told.update(names)
    return ties


def _lopsided(rows: Iterable[Row]) -> Iterator[str]:
    if any(row.score.is_lopsided for row in rows):
        yield f"{LOPSIDED_MARK} A few extreme seeds carry this mean, so its interval is rough."


def _conduct(row: Row) -> Iterator[str]:
    if row.leans_on_fallback:
        yield (
            f"{row.player} is not ranked: the fallback bot made {share(row.conduct['fallback'])} of its decisions, "
            f"and the limit is {MOST_FALLBACKS:.0%}. The first time: {row.conduct['problem']}"
        )
    yield from oddities_of(row)


def oddities_of(row: Row) -> Iterator[str]:
    if row.is_mostly_idle:
        yield (
            f"{row.player} gave no order in {share(row.conduct['idle'])} of its decisions, so its score may be "
            "that of doing nothing. Check that its replies use the game's keys."
        )
    yield from _swapped(row.player, row.conduct.get("served_by", ()))


def _swapped(player: str, models: Collection[str]) -> Iterator[str]:
    if len(models) > 1:
        yield f"{player} was answered by more than one model: {'; '.join(sorted(models))}."
