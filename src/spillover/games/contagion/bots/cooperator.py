"""The cooperator: it does what is best for the table, whatever the others do."""

from spillover.games.contagion.bots.costs import cheapest_dials
from spillover.games.contagion.bots.outlook import FOR_THE_TABLE, Outlook, follow, threat_in, weeks_after_this
from spillover.games.contagion.bots.talk import dials_in_words, pledge_in_words
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import inlined, kernel

PLEDGED_SHARE = 0.7  # of the threat. Cases may fall, and a pledge that turns out too high must still be kept.


@inlined
def cooperator(seen: Seen, action: Action, dice: int) -> None:
    cooperate(seen, action, FOR_THE_TABLE)


@kernel
def cooperate(seen: Seen, action: Action, outlook: Outlook) -> None:
    threat, pledge = follow(seen, action, outlook), seen.dealings[seen.place].pledge
    action.lockdown, action.testing = cheapest_dials(threat, pledge.lockdown, pledge.testing)
    if seen.deals and weeks_after_this(seen):
        threat = threat_in(seen.reports, seen.place, weeks_after_this(seen) - 1, outlook)
        action.pledge_lockdown, action.pledge_testing = cheapest_dials(PLEDGED_SHARE * threat, 0, 0)
        action.pledge_weeks = action.pledge_lockdown + action.pledge_testing > 0


def say(seen: Seen, action: Action) -> str:
    return f"I run {dials_in_words(action.lockdown, action.testing)}, as is best for us all.{pledge_in_words(action)}"
