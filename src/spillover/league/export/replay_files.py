"""A league's episodes as the files that `play` writes."""

import json
import re
from pathlib import Path

from spillover.league.export.episodes import Listed, listed_episodes
from spillover.league.plan.sources import digest_of_text
from spillover.league.run.replays import replay_of
from spillover.league.store.database import Store
from spillover.match import Json
from spillover.replay.names import transcript_path
from spillover.util.files import write_atomically, write_json_lines

INDEX = "index.jsonl"
LONGEST_WORDS = 60  # of the plan's own, in a file's name


def write_episodes(store: Store, folder: Path, player: str | None = None, game: str | None = None) -> int:
    """With an index, which has a row for each and names its files. Returns how many there were."""
    episodes = listed_episodes(store, player, game)
    return write_json_lines(folder / INDEX, (_written(store, episode, folder) for episode in episodes))


def _written(store: Store, episode: Listed, folder: Path) -> Json:
    replayed, replay = replay_of(store, episode.contest, episode.fixture), folder / f"{_stem(episode)}.replay"
    transcript = transcript_path(replay)
    write_atomically(replay, replayed.encoded)
    if replayed.transcript:
        replayed.transcript.save(transcript)
    return episode.as_json() | {"replay": replay.name, "transcript": transcript.name if replayed.transcript else None}


def _stem(episode: Listed) -> str:
    """It outlasts the episode's number, which moves as a league grows. The digest tells apart what the words do not."""
    fixture, contest = episode.fixture, episode.contest
    players = [name for name in dict.fromkeys(fixture.lineup) if name]
    words = re.sub(r"[^A-Za-z0-9]+", "-", " ".join([contest.label, *(players or ["background"])]))[:LONGEST_WORDS]
    profiles = [contest.players[name] for name in players] + contest.background
    digest = digest_of_text(json.dumps([fixture, contest.config, [profile.identity for profile in profiles]]))
    return f"{words.strip('-') or 'episode'}-{fixture.seed}-{digest[:12]}"
