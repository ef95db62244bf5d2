"""Playing an episode with anyone in its seats, and keeping its record."""
