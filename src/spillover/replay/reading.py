"""From the bytes of a replay, ours or an original's, to what it records."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from spillover.errors import InputError, ReplayError, brief
from spillover.game import Game
from spillover.games import find_game, game_names
from spillover.match import Decision, Json, Stop
from spillover.recording import Mismatch, Recording
from spillover.replay import container
from spillover.replay.chats import FORMAT_VERSION, Decided, Halted, Preamble, Result
from spillover.replay.verification import Replay, play_again
from spillover.replay.writing import checksum_record
from spillover.util.validation import explain

LARGEST_REPLAY = 32 * 2**20  # the longest, fullest episode of the original ecos is about 16 MiB
_TOO_LARGE = f"larger than the limit of {LARGEST_REPLAY // 2**20} MiB"
_GZIP_OR_ZLIB = (b"\x1f\x8b", b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")
_OWN_CHATS = ("spillover", "decision", "checksum")


def read(path: Path) -> Replay:
    """Read a replay file and play it again. A mismatch is reported in the result; other faults are raised."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_REPLAY + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return decode(data, str(path))


def decode(data: bytes, name: str = "The replay") -> Replay:
    try:
        return play_again(name, *_recording_in(_unpacked(data)))
    except ValidationError as error:
        problem = str(explain(error, "key")).replace("The", "the", 1)
    except UnicodeDecodeError:
        problem = "it is neither a known game's replay nor UTF-8 text"
    except InputError as error:
        problem = str(error)
    raise ReplayError(f"{name} cannot be read as a replay: {problem.rstrip('.')}.")


def _unpacked(data: bytes) -> bytes:
    if not data:
        raise ReplayError("it is empty")
    if len(data) > LARGEST_REPLAY:
        raise ReplayError(f"it is {_TOO_LARGE}")
    if not data.startswith(_GZIP_OR_ZLIB) or data[:64].isascii():  # one of those headers reads "x^"
        return data
    stream = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS)
    try:
        data = stream.decompress(data, LARGEST_REPLAY + 1)
    except zlib.error as error:
        raise ReplayError(f"its compression is damaged ({error})") from error
    if len(data) > LARGEST_REPLAY:
        raise ReplayError(f"unpacked, it is {_TOO_LARGE}")
    if not stream.eof:
        raise ReplayError("it is cut short")
    return data


def _games() -> Iterator[Game]:
    return map(find_game, game_names())


def _recording_in(data: bytes) -> tuple[Game, Recording]:
    for game in _games():
        if data.startswith(game.replay_format.magic):
            return game, _recording_in_container(game, data)
    document = container.json_object(container.text_of(data))
    if document is None:
        raise ReplayError("it is neither a known game's replay container nor a whole JSON object")
    for game in _games():
        if recording := game.replay_format.read_original(document):
            return game, recording
    raise ReplayError(f"no installed game reads its protocol, {brief(document.get('protocol'))}")


def _recording_in_container(game: Game, data: bytes) -> Recording:
    file = container.parse(data)
    if file.game_name != game.replay_format.game_name:
        raise ReplayError(f"it names the game {brief(file.game_name)}, not '{game.replay_format.game_name}'")
    messages = [chat.message for chat in file.chats]
    if any(message.get("k") in _OWN_CHATS for message in messages):
        recording = _own_recording(game, file, data)
    else:
        header = {"magic": file.magic.decode(), "gameName": file.game_name, "gameVersion": file.game_version}
        document = header | {"config": file.config, "chats": messages, "hashes": file.hashes}
        recording = game.replay_format.read_original(document) or _own_recording(game, file, data)
    if file.game_version != (version := game.rules_version(recording.config)):
        raise ReplayError(f"it was played by rules version {brief(file.game_version)}, but these are version {version}")
    return recording


def _own_recording(game: Game, file: container.Container, data: bytes) -> Recording:
    def chats(kind: str) -> list[Json]:
        return [chat.message for chat in file.chats if chat.message.get("k") == kind]

    for message in chats("spillover"):
        if message.get("format") != FORMAT_VERSION:
            raise ReplayError(
                f"it has format {brief(message.get('format'))}, but this Spillover reads format {FORMAT_VERSION}; "
                "a newer format needs a newer Spillover"
            )
    for kind in ("spillover", "checksum", "result"):
        if len(chats(kind)) != 1:
            raise ReplayError(f"it is cut short or damaged: it should have one '{kind}' record")
    preamble = Preamble.model_validate(chats("spillover")[0])
    decided = [Decided.model_validate(message) for message in chats("decision")]
    if any((chat.turn - 1, chat.slot) != divmod(index, game.seats) for index, chat in enumerate(decided)):
        raise ReplayError("its decisions are out of order")
    decisions = [_lengthened(game, chat.decision()) for chat in decided]
    halts = [Halted.model_validate(message) for message in chats("halt")]
    return Recording(
        config=game.config.check(file.config),
        players=[seated.player() for seated in preamble.players],
        turns=[decisions[start : start + game.seats] for start in range(0, len(decisions), game.seats)],
        stop=Stop(halts[0].ending, halts[0].cause) if halts else None,
        results=Result.model_validate(chats("result")[0]).results,
        hashes=file.hashes,
        audit=lambda match: _check_checksum(file, data),
        as_recorded=preamble.as_recorded,
        run=preamble.run,
        earlier=tuple(earlier.stint() for earlier in preamble.earlier),
    )


def _lengthened(game: Game, decision: Decision) -> Decision:
    if len(decision.action) != game.replay_format.short_action:
        return decision
    return replace(decision, action=decision.action + (0,) * (len(game.engine.flat_limits) - len(decision.action)))


def _check_checksum(file: container.Container, data: bytes) -> Mismatch | None:
    checksum = next(chat for chat in file.chats if chat.message.get("k") == "checksum")
    expected = checksum_record(len(file.hashes), data[: checksum.start], data[checksum.end :])
    if data[checksum.start : checksum.end] != expected:
        return Mismatch("its checksum is wrong, so it was altered after it was written")
    return None
