"""What a reader must know before trusting a table, in sentences."""

from collections.abc import Iterator
from itertools import pairwise

from spillover.intervals import could_be_missed
from spillover.league.rows import MOST_FALLBACKS, Row
from spillover.league.scale import CEILING, FLOOR
from spillover.league.standings import REFERENCE_NAMES, ContestStandings, Standings, Table
from spillover.league.wording import POINTS, count, dollars, number, share

MOSTLY_IDLE = 0.5
LOPSIDED_MARK = "†"


def summary_of(standings: Standings) -> str:
    planned, ranked = len(standings.league.seeds()), len(standings.seeds)
    seeds = count(planned, f"{standings.league.split} seed")
    spent = f" {dollars(standings.spent)} spent." if standings.spent else ""
    return (f"All players on the same {seeds}." if ranked == planned else f"{ranked:,} of {seeds} are whole.") + spent


def league_notes(standings: Standings) -> Iterator[str]:
    if not standings.contests:
        yield "No seed has been finished by every player yet, so there is nothing to rank."
    elif (score := standings.contests[0].table.rows[0].score).is_few:
        yield (
            f"Intervals are rough: {count(score.count, 'seed')} can miss a collapse that strikes up to "
            f"{could_be_missed(score.count):.0%} of seeds. For a player prone to one, they hold the truth far less "
            "than 95% of the time."
        )
    if standings.failures:
        fixture, reason = next(iter(standings.failures.items()))
        yield (
            f"{count(len(standings.failures), 'episode')} failed, and every seed with one is left out for all players. "
            f"That flatters one who fails on hard seeds. The first, {fixture.contest} seed {fixture.seed}: {reason}"
        )
    if len(standings.contests) > 1 and not standings.overall:
        yield "There is no overall score: it needs a normalised score in every game, and a player in all of them."


def overall_notes(table: Table, standings: Standings) -> Iterator[str]:
    yield from _separation(table, POINTS)
    yield (
        f"The mean of the normalised scores, all games weighing the same. One seed of one game is held between "
        f"{number(FLOOR, POINTS)} and {CEILING}, so that no collapse swamps the rest."
    )
    if absent := {name for each in standings.contests for name in each.contest.players} - set(table.by_seed):
        yield f"Left out, for skipping a game: {'; '.join(sorted(absent))}."


def contest_notes(standings: ContestStandings, like: float) -> Iterator[str]:
    contest = standings.contest
    yield from _separation(standings.table, like)
    for row in standings.table.rows:
        yield from _conduct(row)
    background = standings.tallies[None].conduct
    if sum(seat.fallback for seat in background) > MOST_FALLBACKS * sum(seat.decisions for seat in background):
        yield f"The fallback bot made over {MOST_FALLBACKS:.0%} of the background's decisions."
    if isinstance(standings.scale, str):
        yield f"There is no normalised score: {standings.scale}."
    elif contest.format == "mixed":
        yield "The references are measured alone among the background, not in this field."
    lacking = [REFERENCE_NAMES[name] for name in ("idle", "blind") if name not in standings.references]
    if standings.references and lacking:
        yield f"{contest.game.capitalize()} has no bot for these reference rows: {', '.join(lacking)}."
    yield from contest.notes


def _separation(table: Table, like: float) -> Iterator[str]:
    for names in pairwise(table.ranking.order):
        if not (pair := table.ranking.pairs[names]).separated:
            if pair.detectable is not None:
                why = f"the smallest difference that these seeds could show is {number(pair.detectable, like)}"
            elif pair.difference.count > 1 and not pair.difference.mean:
                why = "they scored the same on every seed"
            else:
                why = "not enough data"
            yield f"{pair.ahead} and {pair.behind} are not separated: {why}."
    if any(row.score.is_lopsided for row in table.rows):
        yield f"{LOPSIDED_MARK} A few extreme seeds carry this mean, so its interval is rough. Play more seeds."


def _conduct(row: Row) -> Iterator[str]:
    if not row.can_be_ranked:
        yield (
            f"{row.player} is not ranked: the fallback bot made {share(row.conduct['fallback'])} of its decisions, "
            f"and the limit is {MOST_FALLBACKS:.0%}. The first time: {row.conduct['problem']}"
        )
    if row.conduct.get("idle", 0) > MOSTLY_IDLE:
        yield (
            f"{row.player} gave no order in {share(row.conduct['idle'])} of its decisions, so its score may be "
            "that of doing nothing. Check that its replies use the game's keys."
        )
    if len(row.conduct.get("served_by", ())) > 1:
        yield f"{row.player} was answered by more than one model: {', '.join(row.conduct['served_by'])}."
