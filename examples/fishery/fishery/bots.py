from fishery.rules import CAPACITY, MOST_NETS, Action, Seen
from spillover.game import Bot
from spillover.kernels import kernel


@kernel
def warden(seen: Seen, action: Action, dice: int) -> None:
    action.nets = 3 if seen.stock > CAPACITY // 2 else 1


@kernel
def greedy(seen: Seen, action: Action, dice: int) -> None:
    action.nets = MOST_NETS


BOTS = {
    "warden": Bot("Fishes lightly, and hardly at all once half the stock is gone.", warden),
    "greedy": Bot("Casts every net.", greedy),
}
