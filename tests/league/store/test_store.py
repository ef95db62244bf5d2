"""Stores of every format, in folders of every kind."""

import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from spillover import InputError
from spillover.league.store.database import reading, writing
from tests.support.paths import SAMPLES

NOBODY = 65534
PLAN = 'seeds = 2\nplayers.a = "random"'


@contextmanager
def read_only_copy(folder, *, without=()):
    """Root may write anywhere, so it looks at the copy as another user."""
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(shutil.copytree(folder, Path(temporary, "a #1?"), ignore=shutil.ignore_patterns(*without)))
        for path in *copy.iterdir(), copy, copy.parent:
            path.chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or NOBODY)
        try:
            yield copy
        finally:
            os.seteuid(user)


def released(league):
    """The sample of format 1, in WAL mode as a run left it."""
    league.out.mkdir()
    shutil.copy(SAMPLES / "league-format-1.sqlite", league.out / "league.sqlite")
    database = sqlite3.connect(league.out / "league.sqlite")
    database.execute("PRAGMA journal_mode = WAL")
    return closing(database)


posix = pytest.mark.skipif(os.name != "posix", reason="sets a folder's permissions")


@posix
@pytest.mark.parametrize("is_released", [False, True])
def test_a_finished_league_is_read_from_a_read_only_folder(league, is_released):
    if is_released:
        released(league).thing.close()
    else:
        league.short(PLAN)
        league.run()
    expected = league.json("standings", league.out)
    with read_only_copy(league.out) as copy:
        assert league.json("standings", copy) == expected


@posix
def test_results_that_a_killed_run_left_in_its_log_are_never_passed_over(league):
    league.short(PLAN)
    league.run()
    league.short(PLAN.replace("2", "3"))
    with closing(sqlite3.connect(league.out / "league.sqlite")) as keeps_the_log:
        keeps_the_log.execute("SELECT * FROM league").fetchall()
        league.run()
        with read_only_copy(league.out) as copy:
            assert league.json("standings", copy)[0]["seeds"] == 3
        with read_only_copy(league.out, without=["*-shm"]) as copy, pytest.raises(InputError, match="Copy the folder"):
            league.json("standings", copy)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(Path.mkdir, "unable to open"), (lambda lock: lock.write_text("Junk. " * 50), "not a database")],
)
def test_a_lock_that_cannot_be_had_is_not_blamed_on_another_run(tmp_path, spoil, cause):
    spoil(tmp_path / "league.lock")
    with pytest.raises(InputError, match=rf"Cannot lock .*league\.lock: .*{cause}"), writing(tmp_path):
        pass


def test_what_calls_that_never_returned_can_have_cost_is_shown_beside_what_was_spent(league):
    released(league).thing.close()
    assert league.rows()["model"]["unsettled"] == 0
    assert "up to" not in league.text().partition("Intervals are rough")[0]
    with writing(league.out) as store:
        store.set_balance(1.2, 4.8)
    with closing(sqlite3.connect(league.out / "league.sqlite")) as database, database:
        database.execute("UPDATE conduct SET unsettled = 0.25")
    assert league.rows()["model"]["unsettled"] == 3
    assert "up to $3.00 more" in league.text()
    assert "$1.20 spent, and up to $4.80 for calls that never returned." in league.text()
    league.command("export", league.out)
    assert (league.out / "seats.csv").read_text().count(",0.25,") == 12


def test_a_released_store_names_every_model_that_its_transcripts_do(league):
    with released(league) as database, database:
        row, data = database.execute("SELECT rowid, transcript FROM records").fetchone()
        lines = json.loads(zlib.decompress(data))
        [attempt for line in lines[1:] for attempt in line["attempts"]][-1]["model"] = "m-0002"
        changed = zlib.compress(json.dumps(lines).encode())
        database.execute("UPDATE records SET transcript = ? WHERE rowid = ?", (changed, row))
    assert league.rows()["model"]["served_by"] == ["m-0001", "m-0002"]
    assert "answered by more than one model: m-0001; m-0002" in league.text()
    league.command("export", league.out)
    assert (league.out / "seats.csv").read_text().count(",m-0001 | m-0002,") == 1


def test_a_store_of_format_2_is_still_read_and_gives_the_same_secret_seeds(league):
    league.out.mkdir()
    shutil.copy(SAMPLES / "league-format-2.sqlite", league.out / "league.sqlite")
    with reading(league.out) as store:
        assert store.league().seeds(store.secret()).tolist() == [279391895625701, 184609645624502]
    model = league.rows()["model"]
    assert [model[key] for key in ("mean", "normalised", "cost")] == pytest.approx([3374.6667, -127.62186, 0.0576])
    exported = league.command("export", league.out, "--player", "model", "--min-gain", "-inf", "--include-test")
    assert "Wrote 48 decisions" in exported.output
