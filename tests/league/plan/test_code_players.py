"""Users' code in a league: what it shares with other episodes, how long it may take, and what makes it one player."""

import json
import os
import sys

import pytest

from spillover import InputError, SpilloverError
from spillover.bots.batch import thread_count
from spillover.league.plan.resolve import read_plan
from spillover.seats.code import player_process
from tests.support.model_server import ModelServer, Says

NOTES = """
import json, pathlib
def note(*values):
    with open(pathlib.Path(__file__).with_name("log"), "a") as log:
        log.write(json.dumps(values) + "\\n")
    return {"lockdown": 1, "testing": 1}
"""
SELFPLAY = 'seeds = 2\nformat = "selfplay"\nplayers.mine = "bot.py:decide"'
forks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def notes_of(league, source, plan=SELFPLAY):
    """What the bot passed to `note` in a run."""
    league.write(NOTES, "notes.py")
    league.write(source, "bot.py")
    league.short(plan)
    league.run()
    return [json.loads(line) for line in (league.folder / "log").read_text().splitlines()]


@forks
@pytest.mark.usefixtures("warm_workers")
def test_code_loads_once_and_every_seat_starts_from_there(league):
    notes = notes_of(
        league,
        """
        import fractions, random, numpy
        from notes import note
        note("loaded")
        random.seed(1)
        numpy.random.seed(1)
        own, numpys, fractions.calls = random.Random(1), numpy.random.default_rng(1), 0
        def decide(view):
            fractions.calls += 1
            return note(fractions.calls, random.random(), numpy.random.rand(), own.random(), numpys.random())
        """,
    )
    assert notes.count(["loaded"]) == 2  # to check the plan, and to play
    assert len(notes) == 2 + 2 * 6 * 4
    assert sorted(calls for calls, *_ in set(map(tuple, notes[2:]))) == [1, 2, 3, 4]


@forks
@pytest.mark.usefixtures("warm_workers")
def test_a_bot_that_calls_spillover_finds_it_loaded(league):
    source = """
        import sys, spillover
        from notes import note
        note("loaded")
        def decide(view):
            note("spillover.games.contagion" in sys.modules)
            return spillover.bot("contagion", "sentinel")(view)
    """
    assert notes_of(league, source) == [["loaded"]] * 2 + [[True]] * 48
    assert league.rows()["mine"]["fallback_share"] == 0


@forks
@pytest.mark.usefixtures("warm_workers")
def test_generators_that_were_not_seeded_differ_in_every_seat(league):
    loads, again, *draws = notes_of(
        league,
        """
        import random, numpy.random
        from notes import note
        note("loaded")
        own, numpys = random.Random(), numpy.random.default_rng()
        def decide(view):
            return note(random.random(), numpy.random.rand(), own.random(), numpys.random())
        """,
    )
    assert loads == again == ["loaded"]
    assert [len(set(column)) for column in zip(*draws, strict=True)] == [48] * 4


@pytest.mark.parametrize(
    ("on_import", "value", "distinct"),
    [
        ("pool = futures.ThreadPoolExecutor(1); pool.submit(int).result()", "pool.submit(int).result(60)", 1),
        ("file = open(__file__, 'rb', buffering=0)", "file.read(1).hex() if view['week'] == 0 else '66'", 1),
        ("style = random.random()", "style", 6),
    ],
    ids=["thread", "open file", "draw"],
)
@pytest.mark.usefixtures("warm_workers")
def test_code_that_a_fork_would_change_is_loaded_for_each_seat(league, on_import, value, distinct):
    imports = "from notes import note\nfrom concurrent import futures\nimport random"
    notes = notes_of(
        league, f"{imports}\n{on_import}\ndef decide(view): return note({value})", SELFPLAY.replace("2", "1")
    )
    assert (len(notes), len({value for (value,) in notes})) == (24, distinct)


def test_two_versions_keep_their_own_modules_and_the_users_keys_at_a_table_with_a_model(league, monkeypatch):
    monkeypatch.setenv("MY_KEY", "for my own calls")
    bot = """
        import os
        def decide(view):
            import params
            params.CALLS += 1
            assert (params.CALLS, os.environ["MY_KEY"]) == (view["week"] + 1, "for my own calls")
            assert params.VERSION in os.path.basename(os.path.dirname(__file__))
            return {"lockdown": 1, "testing": 1}
    """
    for version in "v1", "v2":
        league.write(bot, f"{version}/bot.py")
        league.write(f"CALLS, VERSION = 0, '{version}'", f"{version}/params.py")
    with ModelServer(lambda request: Says('{"lockdown": 1, "testing": 1}')) as server:
        league.short(f"""
            seeds = 1
            format = "mixed"
            players.old = "v1/bot.py:decide"
            players.new = "v2/bot.py:decide"
            players.model = {{ seat = "openai:m", base_url = "{server.url()}", price = 0 }}
        """)
        league.run()
    assert [row["fallback_share"] for row in league.rows().values()] == [0, 0, 0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import re\ndef decide(view): re.match('(a+)+b', 'a' * 99)", "did not answer in time"),
        pytest.param(
            "class decide:\n def __init__(self):\n  while True: pass",
            "did not start within 5 s",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_code_that_never_returns_fails_its_episode_and_leaves_no_process(league, source, message):
    psutil = pytest.importorskip("psutil")
    league.write(source, "bot.py")
    league.short(SELFPLAY.replace("2", "1"))
    before = psutil.pids()
    with pytest.raises(SpilloverError, match=message):
        league.run("--wait", 0.05)
    assert not [child for child in psutil.Process().children() if child.pid not in before]


def test_an_import_that_hangs_is_refused_with_the_plan(league, monkeypatch):
    monkeypatch.setattr(player_process, "SHORTEST_WAIT_TO_START", 0)
    league.write("while True: pass", "bot.py")
    league.short(SELFPLAY)
    with pytest.raises(InputError, match=r"\[players.mine\].*did not load within 0.1 s"):
        league.run("--wait", 0.1)


@pytest.fixture
def package(league):
    league.write("from .brain import decide", "lib/mine/__init__.py")
    league.write(
        "from . import dials\ndef decide(view):\n    from .late import MOVE\n    return MOVE", "lib/mine/brain.py"
    )
    league.write("", "lib/mine/dials.py")
    league.write('MOVE = {"lockdown": 1, "testing": 1}', "lib/mine/late.py")
    return league.folder / "lib"


@pytest.mark.parametrize("seat", ["mine.brain:decide", "mine:decide"])
@pytest.mark.parametrize("beside_the_plan", [True, False])
@pytest.mark.usefixtures("warm_workers")
def test_a_package_loads_and_an_edit_to_any_of_its_modules_counts(league, package, seat, beside_the_plan, monkeypatch):
    if beside_the_plan:
        league.folder = package
    else:
        monkeypatch.syspath_prepend(package)
    league.short(f'seeds = 1\nformat = "selfplay"\nplayers.mine = "{seat}"')
    league.run()
    assert league.rows()["mine"]["fallback_share"] == 0
    (entrant,) = read_plan(league.plan).entries["contagion"].players.values()
    (package / "mine/late.py").write_text("MOVE = {}")
    with pytest.raises(InputError, match="source of 'mine' changed during the run"):
        entrant.check_unedited()
    with pytest.raises(InputError, match=r"a module that it imports,? has changed"):
        league.run()


@pytest.mark.usefixtures("warm_workers")
def test_a_file_in_files_that_changes_during_the_run_stops_it(league):
    league.write("1", "weights/a")
    league.write("def decide(view): open(__file__.replace('bot.py', 'weights/a'), 'w').write('2')", "bot.py")
    league.short('seeds = 1\nplayers.mine = { seat = "bot.py:decide", files = ["weights"] }')
    with pytest.raises(InputError, match="'files' of 'mine' changed during the run"):
        league.run()

    (entrant,) = read_plan(league.plan).entries["contagion"].players.values()
    league.write("2", "weights/a")
    entrant.check_unedited()
    for change in (league.folder / "weights/b").touch, lambda: (league.folder / "weights").rename(league.folder / "x"):
        change()
        with pytest.raises(InputError, match="'files' of 'mine' changed"):
            entrant.check_unedited()


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no affinity here")
def test_the_default_number_of_workers_is_the_cores_that_may_be_used():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert thread_count(None) == 1
    finally:
        os.sched_setaffinity(0, allowed)
