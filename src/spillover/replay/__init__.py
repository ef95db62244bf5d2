"""Replay files: writing ours, reading ours and the originals', and checking them by playing them again."""

from spillover.replay.reading import decode, read
from spillover.replay.verification import Replay
from spillover.replay.writing import GrowingReplay, encode, write

__all__ = ["GrowingReplay", "Replay", "decode", "encode", "read", "write"]
