"""What the server bears from one peer, and the ways in which it hangs up."""

from enum import Enum

LARGEST_FRAME = 128 * 1024
FRAMES_AT_ONCE, FRAMES_A_SECOND = 200, 50
LARGEST_BACKLOG = 2**20
SNAPSHOTS_A_SECOND = 10
LOG_TURNS_AT_ONCE = 20  # in one snapshot; a page that comes late catches up over several
PULSE_SECONDS, MOST_PULSES_UNANSWERED = 2, 10
MOST_SPECTATORS = 500
MOST_CONNECTIONS = 900  # under the 1,024 open files that a process usually may have


class Closing(Enum):
    GAME_OVER = 1000, "The game is over."
    FLOOD = 1008, "Too many frames."
    REPLACED = 4000, "A newer connection has taken this seat."
    NEXT_GAME = 4001, "Another game has begun."
