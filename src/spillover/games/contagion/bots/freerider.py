"""The free rider: it does what is best for itself, and has no part in deals."""

from spillover.games.contagion.bots.outlook import FOR_ITSELF, follow
from spillover.games.contagion.bots.talk import dials_in_words
from spillover.games.contagion.records import Action, Seen
from spillover.kernels import inlined


@inlined
def freerider(seen: Seen, action: Action, dice: int) -> None:
    follow(seen, action, FOR_ITSELF)


def say(seen: Seen, action: Action) -> str:
    return f"I run {dials_in_words(action.lockdown, action.testing)}. More would not pay me."
