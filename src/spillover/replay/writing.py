"""From a match to the bytes of its replay."""

import hashlib
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np

from spillover.config import BaseConfig
from spillover.game import Game
from spillover.match import AnyMatch, Decision, Json
from spillover.replay.chats import FORMAT_VERSION, Decided, Earlier, Halted, Preamble, Result, Seated
from spillover.replay.container import chat_record, hash_record, header, join_record


def encode(game: Game, match: AnyMatch, as_recorded: Json) -> bytes:
    config, layout = match.config, game.replay_format
    for_the_original: defaultdict[int, list[bytes]] = defaultdict(list)
    for tick, message in layout.original_records(match):
        for_the_original[tick].append(chat_record(tick, message))

    created_ms = int(time.time()) * 1000
    records = [header(layout.magic, layout.game_name, game.rules_version(config), created_ms, config.resolved())]
    records += [join_record(seat, name) for seat, name in enumerate(config.players)]
    records.append(chat_record(0, _preamble(game, match, as_recorded).message()))
    tick = 0
    for number, turn in enumerate(match.turns, 1):
        records += for_the_original[tick]
        records += [
            chat_record(tick, Decided.of(number, seat, _shortened(game, decision)).message())
            for seat, decision in enumerate(turn.decisions)
        ]
        records += [hash_record(*numbered) for numbered in enumerate(turn.hashes, tick + 1)]
        tick += len(turn.hashes)
    records += for_the_original[tick]
    if match.stop:
        records.append(chat_record(tick, Halted(k="halt", **vars(match.stop)).message()))

    body = b"".join(records)
    result = chat_record(tick, Result(k="result", results=game.results(match) | as_recorded).message())
    return body + checksum_record(tick, body, result) + result


def _shortened(game: Game, decision: Decision) -> Decision:
    length = game.replay_format.short_action
    return (
        decision
        if length is None or any(decision.action[length:])
        else replace(decision, action=decision.action[:length])
    )


def checksum_record(tick: int, before: bytes, after: bytes) -> bytes:
    """It covers every other byte of the file. It stands before the result, which an original expects to come last."""
    return chat_record(tick, {"k": "checksum", "sha256": hashlib.sha256(before + after).hexdigest()})


def _preamble(game: Game, match: AnyMatch, as_recorded: Json) -> Preamble:
    return Preamble(
        k="spillover",
        format=FORMAT_VERSION,
        game=game.name,
        run=match.run,
        players=[Seated(**vars(player)) for player in match.players],
        earlier=[*map(Earlier.of, match.earlier)],
        params=flat_params(match.config),
        as_recorded=as_recorded,
    )


def flat_params(config: BaseConfig) -> list[int]:
    integers: list[int] = np.frombuffer(config.params().raw.tobytes(), np.int64).tolist()
    return integers
