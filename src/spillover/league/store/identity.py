"""Refusing a change that would put unlike results into one table."""

from typing import Any

from spillover.errors import InputError, brief
from spillover.league.plan.players import default_options
from spillover.league.plan.sources import digest_of_text
from spillover.league.spec import Contest, League
from spillover.league.store.database import Store
from spillover.util.formatting import excerpt

Identity = dict[str, Any]
Identities = dict[tuple[str, str], Identity]

_SYSTEM_PROMPT_KEYS = ("prompt", "briefing", "game's briefing")
_BRIEFING_CHANGES = ("game's briefing", "background's game's briefing", "earlier briefing")
_STRATEGY = "\n\n## Your strategy\n\n"
_KEEP_BRIEFING = "Give the model the earlier text as 'briefing_file' (the earlier `spillover rules` prints it)"

_DIGESTS = {
    "source": "its source, or that of a module that it imports, has changed",
    "modules": "a module that it imports has changed",
    "files": "the contents of its 'files' have changed",
    "behaviour": "this release's bot plays differently",
    "game's briefing": "this release words the game's briefing differently",
    "background's game's briefing": "this release words the game's briefing differently for its background",
    "earlier briefing": "it had the game's own briefing, and its 'briefing' is not the text that it was sent",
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
    for (contest, player), now in identities_of(league).items():
        before = earlier.get((contest, player))
        if before and (key := _changed_key(before, now)):
            was, value = _with_defaults(before).get(key), now.get(key)
            change = _DIGESTS.get(key) or f"its {key} was {_quoted(was, value)} and is now {_quoted(value, was)}"
            subject = f"the player '{player}'" if player else f"the game '{contest}'"
            first_way = _KEEP_BRIEFING if key in _BRIEFING_CHANGES else "Undo the change"
            second_way = "enter it under a new name, " if player else ""
            raise InputError(
                f"This folder holds results that cannot be mixed with new ones for {subject}: {change}. "
                f"{first_way}, {second_way}or use another --out."
            )


def _changed_key(before: Identity, now: Identity) -> str | None:
    """A digest that an earlier release did not take binds nobody."""
    same_prompt = "briefing" in before and "briefing" in now and _system_prompts(before) & _system_prompts(now)
    for key, was in _with_defaults(before).items():
        if key == "background" and len(was) == len(now[key]):
            changed = next(filter(None, map(_changed_key, was, now[key])), None)
            if changed:
                return f"background's {changed}" if changed == "game's briefing" else key
        elif was != now.get(key) and not (same_prompt and key in _SYSTEM_PROMPT_KEYS):
            return "earlier briefing" if key == "briefing" and was is None else key
    return None


def _with_defaults(identity: Identity) -> Identity:
    """A model that played before an option existed played as the option's default does."""
    return identity | default_options() | identity if "briefing" in identity else identity


def _system_prompts(identity: Identity) -> set[tuple[str, str]]:
    """What a model is sent, as the digest of the rules and the strategy after them.

    Of a game's own briefing only the digest is stored, which counts the last line break that is never sent.
    """
    if identity["briefing"] is None:
        return {(identity["game's briefing"], identity["prompt"])}
    sent = _STRATEGY.join(filter(None, (identity["briefing"], identity["prompt"])))
    rules, _, strategy = sent.partition(_STRATEGY)
    return {(digest_of_text(rules + ending), strategy) for ending in ("", "\n")}


def _quoted(value: object, other: object) -> str:
    return repr(excerpt(value, [other])) if isinstance(value, str) and isinstance(other, str) else brief(value)


def _of_contest(league: League, contest: Contest) -> Identity:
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
