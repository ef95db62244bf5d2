import hashlib
import json
from pathlib import Path
from random import Random

import spillover
from spillover.games import find_game, game_names
from spillover.testing.replies import unruly_replies

FOLDER = Path(__file__).parent
CASES = [(game, variant) for game in game_names() for variant in find_game(game).config.variants]
SEED = 2026


def path_of(game, variant):
    return FOLDER / f"{game}-{variant}.txt"


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def playthrough(game, variant):
    """A table of each bot, then one episode of unruly replies, turn by turn."""
    rules = find_game(game)
    lines = [f"rules version {rules.rules_version(rules.config.resolve(variant=variant))}"]
    for bot in rules.bots:
        episode = spillover.play(game, fill=bot, variant=variant, seed=SEED)
        lines.append(f"{bot}: hash {episode.hashes[-1]} scores {episode.scores}")
    episode, random = spillover.Episode(game, variant=variant, seed=SEED), Random(SEED)
    lines.append(f"config {json.dumps(episode.config)}")
    while not episode.done:
        episode.step(unruly_replies(episode, random))
        views = [episode.view(seat) for seat in range(episode.seats)]
        lines.append(f"turn {episode.turn}: hash {episode.hashes[-1]} views {digest(views)} scores {episode.scores}")
    lines += [f"last view {json.dumps(views[0])}", f"events {digest(episode.events())}"]
    lines.append(f"results {json.dumps(episode.results())}")
    lines.append(f"briefing version {rules.briefing.version}: {digest(spillover.briefing(game, variant=variant))}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for case in CASES:
        path_of(*case).write_text(playthrough(*case))
