"""Players' scores on many seeds, as a league in the game's default format would have them. They stand for the truth."""

from dataclasses import replace
from functools import cache

import numpy as np

from spillover.bots.batch import Batch
from spillover.game import Bot
from spillover.games import find_game
from spillover.games.contagion.records import OWN_ACCOUNTS, OWN_HISTORY
from spillover.kernels import inlined
from spillover.league.run.jobs import places_for
from spillover.study import study_of

SEEDS = {"contagion": 5000, "signals": 3000, "ecos": 1000}


@inlined
def by_hospital(seen, action, dice):
    action.lockdown, action.testing = min(4, 2 + seen.accounts.hospital), 3


@inlined
def by_cases(seen, action, dice):
    cases = seen.reports.confirmed[seen.place]
    action.lockdown, action.testing = int(cases > 200) + int(cases > 1000) + int(cases > 5000), 2


@inlined
def by_trend(seen, action, dice):
    step = 1 if seen.recent[0].confirmed_new > seen.recent[1].confirmed_new else -1
    action.lockdown, action.testing = min(3, max(1, seen.recent[0].lockdown + step)), 3


SIMPLE_PLAYERS = {
    "by hospital": Bot("Locks down harder as its hospital fills.", by_hospital, OWN_ACCOUNTS),
    "by cases": Bot("Locks down harder at 200, 1,000 and 5,000 confirmed cases.", by_cases),
    "by trend": Bot("Tightens while new cases rise, and eases while they fall.", by_trend, OWN_HISTORY),
}
"""For contagion. They see only what a view holds, share nothing with the references, and were not tuned."""


@cache
def rules_with_simple_players():
    rules = find_game("contagion")
    return replace(rules, name="simple", bots={rules.fallback_bot: rules.bots[rules.fallback_bot]} | SIMPLE_PLAYERS)


@cache
def by_role(game, player, variant):
    """Seeds by roles. A game whose places are alike has one role."""
    rules, seeds = find_game(game), np.arange(SEEDS[game])
    config, seats = rules.config.resolve(variant=variant), range(rules.seats)

    @cache
    def play(*table):
        batch = Batch(rules_with_simple_players() if player in SIMPLE_PLAYERS else rules, config, table, seeds, False)
        batch.run(1, None)
        return batch.scores

    tables = ([player if rules.shared_score or at == seat else rules.fallback_bot for at in seats] for seat in seats)
    scores = np.transpose([play(*table)[:, seat] for seat, table in enumerate(tables)])
    if not study_of(rules).places_are_roles:
        return scores.mean(axis=1, keepdims=True)
    return np.take_along_axis(scores, places_for(rules, config, seeds).argsort(axis=1), axis=1)
