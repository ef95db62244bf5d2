"""The original's replays, damaged."""

import random

import pytest

import spillover
from spillover import replay
from tests.support.conformance import files

DEADLINE_REPLAY = files("signals/replays/deadline.replay")


@pytest.mark.parametrize("path", DEADLINE_REPLAY)
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"slot":0,"verb":"phase","phase":"EWG"', b'"slot":0,"verb":"phase","phase":"NSL"', "tick 1 differs"),
        (b'"slot":0,"verb":"phase","phase":"EWG"', b'"slot":0,"verb":"phase","phase":"CLR"', "malformed"),
        (b'"throughput":23', b'"throughput":24', "results.throughput"),
        (b'"turn":2,"tick":8', b'"turn":2,"tick":9', "first tick of turn 2"),
        (b'"k":"stop","tick":80', b'"k":"stop","tick":72', "tick of its stop"),
        (b'"k":"orders","turn":3', b'"k":"orderz","turn":3', "orders of turn 3"),
    ],
)
def test_an_altered_file_is_refused_with_the_place(path, old, new, message, tmp_path):
    (tmp_path / "replay").write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.raises(spillover.ReplayError, match=message):
        spillover.load(tmp_path / "replay")


@pytest.mark.parametrize("path", DEADLINE_REPLAY)
def test_a_file_that_is_cut_off_is_refused(path):
    data = path.read_bytes()
    for length in [*range(0, len(data), 97), data.rindex(b'{"k":"result"') - 8]:
        with pytest.raises(spillover.ReplayError):
            replay.decode(data[:length])


@pytest.mark.parametrize("path", DEADLINE_REPLAY)
def test_a_changed_byte_is_refused_or_leaves_the_play_as_it_was(path):
    data, dice = path.read_bytes(), random.Random(1)
    hashes = replay.decode(data).match.hashes
    for _ in range(300):
        damaged = bytearray(data)
        damaged[dice.randrange(len(data))] = dice.choice(b'09-"[{,.e\x00\xff')
        try:
            played = replay.decode(bytes(damaged))
        except spillover.ReplayError:
            continue
        assert played.mismatch or played.match.hashes == hashes
