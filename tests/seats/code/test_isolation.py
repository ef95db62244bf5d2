"""A seat that is named by its file or module shares nothing with other seats, episodes or the caller."""

import asyncio
import os
import py_compile
import select
import sys
import textwrap
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

import spillover
from spillover import InputError, SeatError
from spillover.seats.base import Attempt
from spillover.seats.code import player_process
from spillover.seats.code.preloading import Preloader
from spillover.seats.code.seat import CodeSeat
from spillover.seats.spec import SeatSpec

SHORT = {"seed": 1, "config": {"weeks": 4}}


@pytest.fixture
def write(tmp_path):
    def write(name, source):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(source))
        return f"{path}:decide"

    return write


def last_words(*seats):
    return [decision.say for decision in spillover.play("contagion", list(seats), **SHORT).decisions[-1]][: len(seats)]


def test_each_seat_gets_its_own_neighbours_however_it_imports_them(write, tmp_path, monkeypatch):
    bot = """
        import importlib, pickle, early
        def decide(view):
            import late
            unpickled = pickle.loads(b"cpickled\\nWORD\\n.")
            words = early.WORD, late.WORD, importlib.import_module("named").WORD, unpickled
            return {"lockdown": 1, "testing": 1, "say": " ".join(words)}
    """
    for folder in "v1", "v2", "caller":
        for module in "early", "late", "named", "pickled":
            write(f"{folder}/{module}.py", f"WORD = '{folder}'")
    write("v1/random.py", "raise SystemExit('It shadows a library.')")
    monkeypatch.syspath_prepend(tmp_path / "caller")
    seats = write("v1/bot.py", "import random\n" + textwrap.dedent(bot)), write("v2/bot.py", bot)
    assert last_words(*seats) == ["v1 v1 v1 v1", "v2 v2 v2 v2"]
    assert "early" not in sys.modules


def test_an_edited_neighbour_counts_at_once_and_a_global_is_never_shared(write, tmp_path):
    seat = write(
        "bot.py",
        """
        import params
        def decide(view):
            params.CALLS += 1
            return {"lockdown": 1, "testing": 1, "say": str(params.CALLS)}
        """,
    )
    write("params.py", "CALLS = 10")
    py_compile.compile(params := tmp_path / "params.py")
    assert last_words(seat, seat) == ["14", "14"]
    before = params.stat()
    write("params.py", "CALLS = 20")
    os.utime(params, ns=(before.st_atime_ns, before.st_mtime_ns))  # as if within the same second
    assert last_words(seat) == ["24"]


def test_replies_and_failures_read_as_they_do_from_a_function(write, tmp_path, caplog):
    seat = write(
        "varied.py",
        """
        import collections, enum, numpy
        Level = enum.IntEnum("Level", "LOW HIGH")
        class Word(str, enum.Enum):
            HELLO = "hello"
        async def decide(view):
            if view["week"] == 0:
                return collections.defaultdict(lambda: 0, lockdown=Level.HIGH, testing=numpy.int8(3), say=Word.HELLO)
            return [None, lambda: 1 / 0, object, lambda: '{"lockdown": 4, "testing": 0}'][view["week"]]()
        """,
    )
    exec((tmp_path / "varied.py").read_text(), here := {})
    apart, within = (spillover.play("contagion", [choice], **SHORT) for choice in (seat, here["decide"]))
    assert [turn[0].cause or turn[0].say for turn in apart.decisions] == ["hello", "exception", "parse_error", ""]
    assert apart.hashes == within.hashes
    assert "It raised ZeroDivisionError: division by zero (varied.py, line 9)" in caplog.text


def test_a_seat_that_was_late_once_answers_the_next_turn_and_may_clean_up_at_exit(write, tmp_path):
    seat = write(
        "bot.py",
        """
        import atexit, time
        LOG = open(__file__ + ".log", "w")
        atexit.register(LOG.close)
        def decide(view):
            time.sleep(600 if view["week"] == 1 else 0)
            print(view["week"], file=LOG)
            return {"lockdown": 1, "testing": 1, "say": str(view["week"])}
        """,
    )
    episode = spillover.play("contagion", [seat], wait=2, **SHORT)
    assert [turn[0].cause or turn[0].say for turn in episode.decisions] == ["0", "timeout", "2", "3"]
    assert (tmp_path / "bot.py.log").read_text().split() == ["0", "2", "3"]


def test_an_async_seat_keeps_one_loop_and_is_cancelled_once_it_is_late(write):
    source = """
        import asyncio
        loops, ended = set(), []
        async def decide(view):
            loops.add(asyncio.get_running_loop())
            try:
                await asyncio.sleep(600 if view["week"] == 1 else 0)
            finally:
                ended.append(view["week"])
            return {"lockdown": 1, "testing": 1, "say": f"{len(loops)} {sorted(ended)}"}
    """
    episode = spillover.play("contagion", [write("bot.py", source)], wait=2, **SHORT)
    assert [turn[0].cause or turn[0].say for turn in episode.decisions[1::2]] == ["timeout", "1 [0, 1, 2, 3]"]


def test_code_that_holds_the_gil_is_late_and_ends_with_the_episode(write):
    psutil = pytest.importorskip("psutil")
    seat, before = write("bot.py", "import re\ndef decide(view): re.match('(a+)+b', 'a' * 99)"), psutil.pids()
    episode = spillover.play("contagion", [seat], wait=0.05, **SHORT)
    assert [turn[0].cause for turn in episode.decisions] == ["timeout"] * 4
    assert not [child for child in psutil.Process().children() if child.pid not in before]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux ends a process's group for it.")
@pytest.mark.parametrize("is_forked", [False, True])
def test_what_a_seat_started_ends_with_its_episode(write, tmp_path, is_forked):
    """The helper holds a pipe open, which reads as ended once the helper is gone."""
    os.mkfifo(pipe := tmp_path / "bot.py.pipe")
    source = """
        import subprocess
        class decide:
            def __init__(self):
                self.helper = subprocess.Popen(["sleep", "60"], stdout=open(__file__ + ".pipe", "w"))
            def __call__(self, view): pass
    """
    seats = [SeatSpec.of(write("bot.py", source)).player]
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as held, closing(Preloader()) as preloader:
        (code,) = preloader.preloaded(seats, 60) if is_forked else seats
        assert bool(code.fork_server) == is_forked
        player_process.PlayerProcess("bot", code, {}, 60).close()
        assert select.select([held], [], [], 30)[0]


def test_numpy_values_are_numbers_in_a_transcript():
    reply = {"lockdown": np.int64(1), "testing": np.float32(2)}
    attempt, request = Attempt(), SimpleNamespace(view=dict)
    asyncio.run(CodeSeat("bot", lambda view: reply, {}, 60).reply(request, attempt))
    assert attempt.output == '{"lockdown": 1, "testing": 2.0}'


def test_an_import_that_hangs_is_given_up(write, monkeypatch):
    monkeypatch.setattr(player_process, "SHORTEST_WAIT_TO_START", 0)
    with pytest.raises(SeatError, match=r"Seat 0 \(bot.py:decide\) cannot play: its code did not load within 0.1 s"):
        spillover.play("contagion", [write("bot.py", "while True: pass")], wait=0.1)


def test_a_file_that_seats_itself_as_it_is_imported_is_refused(write):
    seat = write("bot.py", "import spillover\ndecide = print\nspillover.play('contagion', [__file__ + ':decide'])")
    with pytest.raises(InputError, match="It seats itself"):
        spillover.play("contagion", [seat])
