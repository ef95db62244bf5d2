"""The original game's replays."""
