"""One difference, paired by seed: between two players in a game, or between two games for a player."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spillover.errors import InputError
from spillover.league.spec import League
from spillover.league.standings.build import Leaderboard, Standings
from spillover.league.standings.rows import Row, figures_of
from spillover.util.intervals import Sample, Series

Comparison = dict[str, Any]


def compare(standings: Standings, first: str, second: str, player: str | None = None) -> list[Comparison]:
    """The first player's score less the second's, in each game that both play. It is not corrected for other pairs.

    With `player`, the two are games of the league, and the one comparison is of that player's scores in them.
    """
    if player is None:
        _check_players(standings.league, first, second)
    else:
        _check_conditions(standings.league, first, second, player)
    if not standings.contests:
        raise InputError("No seed has been finished by every player yet.")
    leaderboards = {each.contest.label: each.leaderboard for each in standings.contests}
    if player is not None:
        difference = leaderboards[first].by_seed[player] - leaderboards[second].by_seed[player]
        found = _compared(difference, [leaderboards[label].row(player) for label in (first, second)])
        return [{"game": standings.league.contest(first).game, "player": player} | found]
    return [
        {"game": label} | _between_players(leaderboard, first, second)
        for label, leaderboard in [*leaderboards.items(), ("overall", standings.overall)]
        if leaderboard and first in leaderboard.by_seed and second in leaderboard.by_seed
    ]


def _check_players(league: League, first: str, second: str) -> None:
    players = {name for contest in league.contests for name in contest.players}
    if {first, second} <= {contest.label for contest in league.contests} - players:
        raise InputError(f"'{first}' and '{second}' are games. To compare a player in the two, name it with --player.")
    if not league.contests_of(first, second):
        raise InputError(f"'{first}' and '{second}' have no game in common.")


def _check_conditions(league: League, first: str, second: str, player: str) -> None:
    one, other = league.contest(first), league.contest(second)
    if one.game != other.game:
        raise InputError(f"'{first}' is {one.game} and '{second}' is {other.game}, so their scores cannot be compared.")
    for contest in one, other:
        if contest not in league.contests_of(player):
            raise InputError(f"'{player}' skips '{contest.label}'.")


def _between_players(leaderboard: Leaderboard, first: str, second: str) -> Comparison:
    rows = leaderboard.row(first), leaderboard.row(second)
    return _compared(
        leaderboard.by_seed[first] - leaderboard.by_seed[second], rows, tied=second in rows[0].not_separated
    )


def _compared(by_seed: Series, rows: Sequence[Row], *, tied: bool = False) -> Comparison:
    failed = list(dict.fromkeys(row.player for row in rows if row.failed))
    unranked = list(dict.fromkeys(row.player for row in rows if row.rank is None))
    # The seeds that a failure leaves are no fair sample: their difference can have the wrong sign.
    difference = Sample.of(np.empty(0)) if failed else by_seed.sample()
    mean, low, high = figures_of(difference).values()
    return {
        "difference": mean,
        "low": low,
        "high": high,
        "seeds": difference.count,
        "separated": not unranked and low is not None and high is not None and not low <= 0 <= high,
        "p": None if failed else difference.p_value(),
        "detectable": difference.detectable(),
        "unranked": unranked,
        "failed": failed,
        "tied_in_standings": tied,
    }
