"""From a match to the bytes of its replay."""

import gzip
import hashlib
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from spillover.config import BaseConfig
from spillover.game import Game
from spillover.match import AnyMatch, Decision, Json, Player, Turn
from spillover.replay.chats import FORMAT_VERSION, Decided, Earlier, Halted, Preamble, Result, Seated
from spillover.replay.container import chat_record, hash_record, header, join_record
from spillover.replay.names import remove_stale_transcript
from spillover.util.files import write_atomically


def encode(game: Game, match: AnyMatch, as_recorded: Json) -> bytes:
    return GrowingReplay(game).encode(match, as_recorded)


class GrowingReplay:
    """For one match as it grows. Each turn is encoded once, unless the players change, whom its records may name."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._players: tuple[Player, ...] = ()
        self._turns: list[bytes] = []

    def encode(self, match: AnyMatch, as_recorded: Json) -> bytes:
        game, config, layout = self._game, match.config, self._game.replay_format
        if match.players != self._players:
            self._turns, self._players = [], match.players
        known = match.at(len(self._turns))
        rest, tick = replace(match, opening=known.state, turns=match.turns[len(known.turns) :]), len(known.hashes)
        for_the_original: defaultdict[int, list[bytes]] = defaultdict(list)
        for when, message in layout.original_records(rest):
            for_the_original[when].append(chat_record(when, message))
        for turn in rest.turns:
            self._turns.append(b"".join([*for_the_original[tick], *self._records_of(turn, tick)]))
            tick += len(turn.hashes)

        created_ms = int(time.time()) * 1000
        records = [header(layout.magic, layout.game_name, game.rules_version(config), created_ms, config.resolved())]
        records += [join_record(seat, name) for seat, name in enumerate(config.players)]
        records.append(chat_record(0, _preamble(game, match, as_recorded).message()))
        records += [*self._turns, *for_the_original[tick]]
        if match.stop:
            records.append(chat_record(tick, Halted(k="halt", **vars(match.stop)).message()))

        body = b"".join(records)
        result = chat_record(tick, Result(k="result", results=game.results(match) | as_recorded).message())
        return body + checksum_record(tick, body, result) + result

    def _records_of(self, turn: Turn[Any], tick: int) -> Iterator[bytes]:
        for seat, decision in enumerate(turn.decisions):
            yield chat_record(tick, Decided.of(turn.state.turn, seat, _shortened(self._game, decision)).message())
        yield from starmap(hash_record, enumerate(turn.hashes, tick + 1))


def write(path: Path, match: AnyMatch, encoded: bytes) -> None:
    write_atomically(path, gzip.compress(encoded) if path.suffix == ".gz" else encoded)
    remove_stale_transcript(path, match)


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
