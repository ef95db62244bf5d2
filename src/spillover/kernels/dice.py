"""Chance for bots: a pure function of a seed, a seat and a turn, so a bot needs no memory to be repeatable."""

from spillover.kernels.compiler import inlined
from spillover.kernels.machine import i64, u64


@inlined
def scramble(key: int, salt: int) -> int:
    """MurmurHash3's finaliser. No game draws with it, so a bot's dice say nothing of what the game will draw."""
    bits = u64(key) ^ (u64(salt) + u64(1)) * u64(0xD6E8FEB86659FD93)
    bits = (bits ^ bits >> u64(33)) * u64(0xFF51AFD7ED558CCD)
    bits = (bits ^ bits >> u64(33)) * u64(0xC4CEB9FE1A85EC53)
    return i64(bits ^ bits >> u64(33))


@inlined
def dice_for(seed: int, seat: int, turn: int) -> int:
    return scramble(scramble(seed, seat), turn)


@inlined
def draw(dice: int, throw: int, low: int, high: int) -> int:
    """A number from `low` to `high` inclusive. Each value of `throw` gives an independent one."""
    return low + i64((u64(scramble(dice, throw)) >> u64(32)) * u64(high - low + 1) >> u64(32))
