"""The private record of how each decision was reached: JSON Lines, kept beside the replay and apart from it."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic.alias_generators import to_camel

from spillover.config import BaseConfig
from spillover.errors import InputError, brief
from spillover.files import read_text, write_atomically
from spillover.game import Game
from spillover.match import Decision, Json, Player
from spillover.seats.base import Attempt
from spillover.seats.usage import Usage

FORMAT_VERSION = 1
LONGEST_TRANSCRIPT = 256 * 2**20
UNKNOWN = "unknown"
_AMOUNTS = vars(Usage())


class Transcript:
    def __init__(
        self, game: Game, config: BaseConfig, players: Sequence[Player], systems: Iterable[str | None]
    ) -> None:
        seats = [
            {"seat": seat, "name": player.name, "kind": player.kind, "system": system}
            for seat, (player, system) in enumerate(zip(players, systems, strict=True))
        ]
        header = {"type": "header", "format": FORMAT_VERSION, "game": game.name, "config": config.resolved()}
        self.lines: list[Json] = [header | {"briefingVersion": game.briefing.version, "seats": seats}]
        self.attempts: list[list[Attempt]] = [[] for _ in players]
        """By seat."""

        self._is_bot = [player.kind == "bot" for player in players]

    def add(self, turn: int, seat: int, decision: Decision | None, attempts: Sequence[Attempt]) -> None:
        """Without a decision, the run ended before the turn was played. Its tries may still have cost something."""
        if self._is_bot[seat]:
            return
        self.attempts[seat] += attempts
        line: Json = {"type": "decision" if decision else "unplayed", "turn": turn, "seat": seat}
        if decision:
            line |= {"source": decision.source, "cause": decision.cause, "latencyMs": decision.latency_ms}
        self.lines.append(line | {"attempts": [_attempt_line(attempt) for attempt in attempts]})

    def usage(self, seat: int) -> Usage:
        return sum((attempt.usage for attempt in self.attempts[seat]), Usage())

    def save(self, path: Path) -> None:
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in self.lines)
        write_atomically(path, text.encode())


def _attempt_line(attempt: Attempt) -> Json:
    return {
        to_camel(key): UNKNOWN if key in _AMOUNTS and value is None else value for key, value in vars(attempt).items()
    }


def transcript_path(replay: Path) -> Path:
    return replay.with_name(replay.name.removesuffix(".gz").removesuffix(".replay") + ".transcript.jsonl")


def read_transcript(path: Path, game: str, config: Json) -> list[Json]:
    """The lines of a transcript, which must be that of the episode with this resolved config."""
    lines = []
    for number, text in enumerate(read_text(path, LONGEST_TRANSCRIPT).split("\n"), 1):
        try:
            line = json.loads(text) if text.strip() else {}
        except (ValueError, RecursionError):
            line = None
        if not isinstance(line, dict):
            raise InputError(f"{path} is not a transcript: line {number} is not a JSON object.")
        lines += [line] if line else []
    header = lines[0] if lines else {}
    if header.get("type") != "header":
        raise InputError(f"{path} is not a transcript: it has no header.")
    if header.get("format") != FORMAT_VERSION:
        raise InputError(f"{path} has format {brief(header.get('format'))}. It needs a newer Spillover.")
    if (header.get("game"), header.get("config")) != (game, config):
        raise InputError(f"{path} is the transcript of another episode: its game or config differs from the replay's.")
    return lines
