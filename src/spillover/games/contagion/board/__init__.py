"""Contagion in the browser. Its state is small and plain, so the board draws from that."""

from pathlib import Path

from spillover.board import Board
from spillover.games.contagion.constants import USUAL_LEAK

BOARD = Board(
    scripts=Path(__file__).parent,
    param_limits={"announce_strain": (0, 1), "extra_leak": (-USUAL_LEAK, 100 - USUAL_LEAK), "deals": (0, 1)},
)
