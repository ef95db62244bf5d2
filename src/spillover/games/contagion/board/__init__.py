"""Contagion in the browser. Its state is small and plain, so the board draws from that."""

from pathlib import Path

from spillover.board import Board

BOARD = Board(scripts=Path(__file__).parent, param_limits={"announce_strain": (0, 1)})
