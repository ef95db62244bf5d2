"""Replay files: writing ours, reading ours and the originals', and checking them by playing them again."""

from spillover.replay.reading import decode, read
from spillover.replay.verification import Replay
from spillover.replay.writing import claim_name, encode

__all__ = ["Replay", "claim_name", "decode", "encode", "read"]
