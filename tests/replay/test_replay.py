import gzip
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import spillover
from spillover import InputError, ReplayError, replay
from spillover.episode import match_of
from spillover.games import find_game
from spillover.replay import container
from spillover.replay.reading import LARGEST_REPLAY

SHORT = {"contagion": {"weeks": 4}, "signals": {"maxTicks": 8}, "ecos": {"generations": 1, "ticksPerGeneration": 10}}


@pytest.fixture(params=SHORT)
def episode(request):
    return spillover.play(request.param, seed=5, config=SHORT[request.param])


@pytest.fixture
def data(episode, tmp_path):
    return episode.save(tmp_path / "game.replay").read_bytes()


def verify(data):
    replay.decode(data).raise_for_mismatch()


def test_a_name_that_ends_in_gz_is_written_as_gzip(episode, tmp_path):
    verify(gzip.decompress(episode.save(tmp_path / "game.replay.gz").read_bytes()))


def test_a_replay_cut_short_at_any_byte_is_refused(data):
    verify(data)
    for length in range(len(data)):
        with pytest.raises(ReplayError):
            verify(data[:length])


@pytest.mark.parametrize("stride", [13, pytest.param(1, marks=pytest.mark.slow)])
def test_a_replay_with_any_byte_changed_is_refused(data, stride):
    for position in range(0, len(data), stride):
        altered = bytearray(data)
        altered[position] ^= 1 << position % 8
        with pytest.raises(ReplayError):
            verify(bytes(altered))


def test_a_replay_with_a_record_added_is_refused(data):
    with pytest.raises(ReplayError, match="checksum"):
        verify(data + container.chat_record(5000, {"k": "remark"}))


def test_the_first_tick_that_differs_is_named(episode, data):
    for value in episode.hashes[2:]:
        data = data.replace(struct.pack("<Q", int(value, 16)), bytes(8))
    with pytest.raises(ReplayError, match=f"tick 3 differs.*{episode.hashes[2]}"):
        verify(data)


def test_false_results_are_found_even_under_a_true_checksum(episode):
    game, match = find_game(episode.game), match_of(episode)
    flattering = replace(game, results=lambda match: game.results(match) | {"scores": [1] * game.seats})
    with pytest.raises(ReplayError, match=r"results.scores\[0\] is recorded as 1"):
        verify(replay.encode(flattering, match, {}))
    with pytest.raises(ReplayError, match="taken on trust"):
        verify(replay.encode(game, match, {"scores": [1] * game.seats}))


def test_an_action_out_of_range_never_reaches_a_kernel(episode):
    game, match = find_game(episode.game), match_of(episode)
    silent = replace(game, replay_format=replace(game.replay_format, original_records=lambda match: ()))
    turn = match.turns[0]
    for action in ((2**40,) * len(turn.decisions[0].action), ()):
        forged = replace(turn, decisions=(replace(turn.decisions[0], action=action), *turn.decisions[1:]))
        with pytest.raises(ReplayError, match="seat 0's action in turn 1 is out of range"):
            verify(replay.encode(silent, replace(match, turns=(forged, *match.turns[1:])), {}))


def test_a_newer_format_or_other_rules_are_refused_by_name(episode, data):
    with pytest.raises(ReplayError, match=r"format 2.*newer Spillover"):
        verify(data.replace(b'"format":1', b'"format":2'))
    with pytest.raises(ReplayError, match="container format is 2"):
        verify(data[:8] + b"\2" + data[9:])
    with pytest.raises(ReplayError, match="rules version '9'"):
        verify(replay.encode(replace(find_game(episode.game), rules_version=lambda config: "9"), match_of(episode), {}))


@pytest.mark.parametrize("pack", [gzip.compress, zlib.compress])
def test_a_compressed_replay_loads_unless_it_is_cut_short(data, pack):
    verify(pack(data))
    with pytest.raises(ReplayError, match="cut short"):
        verify(pack(data)[:-1])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: b"hello", "neither"),
        (lambda: "xé".encode(), "neither"),
        (lambda: b"x^2 + 1", "neither"),
        (lambda: b"[" * 1_000_000, "neither"),
        (lambda: b'{"protocol": "chess.v1"}', "no installed game reads its protocol, 'chess.v1'"),
        (lambda: gzip.compress(bytes(LARGEST_REPLAY + 1), 1), "unpacked, it is larger than the limit of 32 MiB"),
        (lambda: bytes(LARGEST_REPLAY + 1), "larger than the limit"),
    ],
)
def test_a_file_that_is_no_replay_is_refused_with_the_reason(make, message, tmp_path):
    (tmp_path / "file").write_bytes(make())
    with pytest.raises(ReplayError, match=message):
        spillover.load(tmp_path / "file")


def test_a_generated_name_never_replaces_a_replay(episode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: episode.save(), range(8)))
    assert len(paths) == len([*tmp_path.iterdir()]) == 8
    assert all(spillover.load(path).hashes == episode.hashes for path in paths)


def test_a_named_file_is_replaced_and_its_folder_made(tmp_path):
    for seed in (1, 2):
        spillover.play("contagion", seed=seed).save(tmp_path / "new folder" / "é.replay")
    assert [spillover.load(path).config["seed"] for path in (tmp_path / "new folder").iterdir()] == [2]


def test_a_path_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file" / "game.replay"):
        with pytest.raises(InputError, match="Cannot write"):
            spillover.Episode("contagion").save(path)
