import sqlite3
from contextlib import closing

import pytest

from spillover import InputError, SpilloverError
from spillover.league.store.database import writing

pytestmark = pytest.mark.usefixtures("warm_workers")

PLAN = 'seeds = 2\n[players.mine]\nseat = "mine.py:decide"\nfiles = ["weights"]\nrevision = 1\n'


@pytest.fixture
def played(league):
    league.write("def decide(view):\n    from parts import dials\n    return dials.REPLY", "mine.py")
    league.write("from .levels import REPLY", "parts/dials.py")
    league.write('REPLY = {"lockdown": 1, "testing": 2}', "parts/levels.py")
    league.write("0.5", "weights/layer.txt")
    league.short(PLAN)
    league.run()
    return league


def test_more_seeds_and_players_extend_a_run_to_what_one_run_gives(league):
    league.short('seeds = 4\nplayers.a = "random"')
    league.run()
    league.short('seeds = 9\nrepeats = 2\nplayers = { b = "laggard", a = "random" }')
    assert "234 episodes on 9 seeds, of which 206 are left" in league.run()
    assert "of which 0 are left" in league.run()
    league.command("run", league.plan, "--out", league.folder / "at once")
    assert league.json("standings", league.out) == league.json("standings", league.folder / "at once")


def test_a_change_that_would_mix_unlike_results_is_refused_with_the_reason(played):
    before = played.rows()
    for name, old, new, reason in [
        ("mine.py", "dials.REPLY", "{}", "'mine': its source"),
        ("parts/levels.py", "1", "2", "a module that it imports"),
        ("weights/layer.txt", "5", "6", "its 'files' have changed"),
        ("plan.toml", "revision = 1", "revision = 2", "its revision was 1 and is now 2"),
        ("plan.toml", "weeks = 4", "weeks = 5", "config key 'weeks' was 4 and is now 5"),
        ("plan.toml", "seeds", 'split = "test"\nseeds', "split was 'dev'"),
        ("plan.toml", "seeds", 'background = "laggard"\nseeds', "background has changed"),
        ("plan.toml", "seeds", 'format = "selfplay"\nseeds', "format was 'solo'"),
    ]:
        original = (played.folder / name).read_text()
        played.write(original.replace(old, new), name)
        with pytest.raises(InputError, match=reason):
            played.run()
        played.write(original, name)
    with closing(sqlite3.connect(played.out / "league.sqlite")) as database, database:
        database.execute(
            """UPDATE identities SET identity = json_set(identity, '$."rules version"', '0') WHERE player = ''"""
        )
    with pytest.raises(InputError, match="rules version was '0'"):
        played.run()
    assert played.rows() == before


def test_an_edit_in_the_middle_of_a_run_stops_it(league):
    league.write("def decide(view):\n    print('# edited', file=open(__file__, 'a'))", "restless.py")
    league.short('seeds = 1\nplayers.restless = "restless.py:decide"')
    with pytest.raises(InputError, match="'restless' changed during the run"):
        league.run()


def test_a_second_run_is_refused_while_standings_can_be_read(league):
    league.short('seeds = 2\nplayers.a = "random"')
    league.run()
    with writing(league.out):
        with pytest.raises(InputError, match="Another run"):
            league.run()
        assert league.rows()["a"]["seeds"] == 2


def test_a_source_saved_again_by_another_editor_is_the_same_player(played):
    source = (played.folder / "mine.py").read_text()
    (played.folder / "mine.py").write_text(source + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert "of which 0 are left" in played.run()


def test_code_that_kills_its_process_is_tried_again(league):
    league.write(
        """
        import os, pathlib
        def decide(view):
            if not (mark := pathlib.Path(__file__).with_name("died")).exists():
                mark.touch()
                os._exit(1)
            return {"lockdown": 1, "testing": 2}
        """,
        "frail.py",
    )
    league.short('seeds = 1\nformat = "selfplay"\nplayers.frail = "frail.py:decide"')
    assert "code died" in league.run()
    assert league.rows()["frail"]["fallback_share"] == 0


def test_code_that_is_late_is_never_scored(league):
    league.write("import time\ndef decide(view): time.sleep(600)", "sleepy.py")
    league.short('seeds = 1\nformat = "selfplay"\nplayers.sleepy = "sleepy.py:decide"')
    with pytest.raises(SpilloverError, match=r"1 episode failed every try.*did not answer in time"):
        league.run("--wait", 0.05)
    assert league.rows()["sleepy"]["mean"] is None


def test_code_that_raises_is_listed_but_not_ranked(league):
    league.write("def decide(view): return 1 / 0", "broken.py")
    league.short('seeds = 1\nplayers.broken = "broken.py:decide"')
    assert "ZeroDivisionError: division by zero (broken.py, line 1)" in league.run()
    assert league.rows()["broken"]["rank"] is None


def test_a_folder_that_holds_no_readable_league_is_named(league):
    with pytest.raises(InputError, match="no league in"):
        league.rows()
    league.write("Not a database. " * 20, "out/league.sqlite")
    with pytest.raises(SpilloverError, match="not a database"):
        league.rows()
    (league.out / "league.sqlite").unlink()
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match=r"format 99\. It needs a newer Spillover"):
        league.rows()
