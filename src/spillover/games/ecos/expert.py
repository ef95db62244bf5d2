"""The expert: it scores by energy, so it keeps its bodies fat and breeds late."""

from spillover.games.ecos.constants import DIALS
from spillover.games.ecos.records import Action, Seen
from spillover.kernels import kernel, table

DOCTRINE = table([[158, 240, 51, 3], [240, 14, 45, 0], [400, 283, 278, 0]])


@kernel
def expert(seen: Seen, action: Action, dice: int) -> None:
    for dial in range(DIALS):
        action.doctrine[dial] = DOCTRINE[seen.role, dial]
