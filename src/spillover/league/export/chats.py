"""A player's decisions as chats for fine-tuning, in the messages that a model seat receives."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spillover.bots.builtin import bot_reply
from spillover.errors import InputError, InvalidReplyError
from spillover.league.export.episodes import check_filters
from spillover.league.run.replays import Replayed, replay_of
from spillover.league.spec import Contest
from spillover.league.standings.tally import fixture_of, tallies_of, whole_seeds
from spillover.league.store.database import Store, check_not_the_store
from spillover.match import Json
from spillover.replies.choosing import reply_in
from spillover.seats.prompts import system_prompt, user_prompt
from spillover.util.files import write_json_lines


@dataclass(frozen=True)
class Selection:
    player: str
    min_gain: float = 0.0
    """Over the background on the same seed and seat. A raw score would mostly select easy seeds and rich roles."""

    fallbacks: bool = False
    test_seeds: bool = False
    game: str | None = None


@dataclass
class Exported:
    seatings: int = 0
    chosen: int = 0
    decisions: int = 0
    left_out: int = 0
    """Decisions of the chosen seatings that were not the player's own, or are not on record."""


def write_chats(store: Store, selection: Selection, path: Path) -> Exported:
    league = store.league()
    if league.split != "dev" and not selection.test_seeds:
        raise InputError(
            f"This league plays {league.split} seeds, and training on them spoils the test. --include-test allows it."
        )
    check_filters(league, selection.player, selection.game)
    check_not_the_store(path)
    contests = [each for each in league.contests_of(selection.player) if selection.game in (None, each.label)]
    seeds, exported = whole_seeds(store, league), Exported()

    def chats() -> Iterator[Json]:
        for contest in contests if len(seeds) else ():
            tallies = tallies_of(store, contest, seeds)
            scores = tallies[selection.player].scores
            exported.seatings += int(np.isfinite(scores).sum())
            for row, repeat, place in np.argwhere(scores - tallies[None].scores >= selection.min_gain).tolist():
                fixture = fixture_of(contest, selection.player, int(seeds[row]), repeat, place)
                replayed = replay_of(store, contest, fixture)
                kept = list(_chats(contest, selection, replayed, replayed.places.index(place)))
                exported.chosen += 1
                exported.left_out += len(replayed.replay.match.turns) - len(kept)
                yield from kept

    exported.decisions = write_json_lines(path, chats())
    return exported


def _chats(contest: Contest, selection: Selection, replayed: Replayed, seat: int) -> Iterator[Json]:
    game, match, transcript = replayed.replay.game, replayed.replay.match, replayed.transcript
    system = (transcript and transcript.header.seats[seat].system) or system_prompt(game, match.config)
    for turn, decision in enumerate(match.decisions_of(seat)):
        before = match.at(turn)
        view = game.view(before, seat)
        if decision.source == "bot":
            reply = bot_reply(game, contest.players[selection.player].seat, before, seat)
        elif decision.source == "fallback":
            if not selection.fallbacks:
                continue
            reply = bot_reply(game, game.fallback_bot, before, seat)
        else:
            try:
                reply = reply_in(replayed.last_try(turn + 1, seat).output or "", game.briefing.reply_schema(view))
                if game.read_reply(before, seat, reply).action != decision.action:
                    continue  # an object from code, or text under an earlier release, was read otherwise
            except InvalidReplyError:
                continue  # no model could give it as a reply, or code returned more than a transcript keeps
        answer = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        contents = {"system": system, "user": user_prompt(view), "assistant": answer}
        yield {"messages": [{"role": role, "content": content} for role, content in contents.items()]}
