"""Refusing a change that would put unlike results into one table."""

from typing import Any

from spillover.errors import InputError, brief
from spillover.league.store import Store
from spillover.league.terms import Contest, League
from spillover.league.wording import excerpt

Identities = dict[tuple[str, str], dict[str, Any]]

_DIGESTS = {
    "source": "its source, or that of a module that it imports, has changed",
    "files": "the contents of its 'files' have changed",
    "behaviour": "this release's bot plays differently",
    "game's briefing": "this release words the game's briefing differently",
    "background": "its background has changed",
    "measures": "this release gives the game other measures",
}


def identities_of(league: League) -> Identities:
    """By contest and player. A contest's own identity stands under the player ""."""
    identities = {(contest.label, ""): _of_contest(league, contest) for contest in league.contests}
    for contest in league.contests:
        identities |= {(contest.label, name): profile.identity for name, profile in contest.players.items()}
    return identities


def check_extends(store: Store, league: League) -> None:
    """Only those who have played are bound, so a mistake that kept a player from playing can be put right."""
    earlier = store.identities()
    for (contest, player), identity in identities_of(league).items():
        for key, before in earlier.get((contest, player), {}).items():
            if (now := identity.get(key)) != before:
                change = _DIGESTS.get(key) or f"its {key} was {_quoted(before, now)} and is now {_quoted(now, before)}"
                subject = f"the player '{player}'" if player else f"the game '{contest}'"
                way_out = "enter it under a new name, " if player else ""
                raise InputError(
                    f"This folder holds results that cannot be mixed with new ones for {subject}: {change}. "
                    f"Undo the change, {way_out}or use another --out."
                )


def _quoted(value: object, other: object) -> str:
    return repr(excerpt(value, [other])) if isinstance(value, str) and isinstance(other, str) else brief(value)


def _of_contest(league: League, contest: Contest) -> dict[str, Any]:
    return {
        "game": contest.game,
        "variant": contest.config["variant"],
        "rules version": contest.rules_version,
        **{f"config key '{key}'": value for key, value in contest.config.items()},
        "format": contest.format,
        "split": league.split,
        "--timed": contest.timed,
        "background": [profile.identity for profile in contest.background],
        "measures": [measure.name for measure in contest.measures],
    }
