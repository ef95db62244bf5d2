"""What a replay's file is called, and the transcript that lies beside it."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from spillover.config import BaseConfig
from spillover.game import Game
from spillover.match import AnyMatch
from spillover.replay.container import json_object
from spillover.util.files import check_writable


def stem_of(replay: Path) -> str:
    return replay.name.removesuffix(".gz").removesuffix(".replay")


def transcript_path(replay: Path) -> Path:
    return replay.with_name(f"{stem_of(replay)}.transcript.jsonl")


def share_a_file(replay: Path, other: Path) -> bool:
    """Whether writing one of these replays, with its transcript, replaces a file of the other."""
    return replay.resolve() == other.resolve() or transcript_path(replay).resolve() == transcript_path(other).resolve()


def claim_name(game: Game, config: BaseConfig) -> Path:
    """A new, empty file here, named after the episode."""
    variant = re.sub(r"[^\w-]", "_", config.variant[:40])
    return claim_unused(Path(), f"{game.name}-{variant}-{config.seed}")


def claim_unused(folder: Path, stem: str) -> Path:
    """Create `STEM.replay`, or else the first numbered name that is free for a replay and its transcript."""
    check_writable(folder / ".replay")
    for number in count(1):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}.replay"
        with suppress(FileExistsError):
            if not transcript_path(path).exists():
                path.touch(exist_ok=False)
                break
    return path


def remove_stale_transcript(replay: Path, match: AnyMatch) -> None:
    """The one beside a replay that has just been written, if it is that of the replay which it replaced."""
    transcript = transcript_path(replay)
    namesakes = (replay.with_name(stem_of(replay) + ending) for ending in (".replay", ".replay.gz"))
    if not transcript.is_file() or any(other != replay and other.exists() for other in namesakes):
        return
    with transcript.open("rb") as file:
        header = json_object(file.readline()) or {}
    is_own = (header.get("run", ""), header.get("config")) == (match.run, match.config.resolved())
    has_one = match.run or any(player.kind != "bot" for player in match.players)
    if header.get("type") == "header" and not (is_own and has_one):
        transcript.unlink()
