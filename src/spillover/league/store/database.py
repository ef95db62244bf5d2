"""A league's results, in one SQLite file. Each write is a transaction, so a run can be killed at any moment."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from spillover.errors import InputError, SpilloverError
from spillover.league.spec import Contest, Fixture, League, Lineup, Seeds, Values
from spillover.league.store.lock import locked
from spillover.league.store.results import AnswerKey, Conduct, Played, Reference, Scored, Stored
from spillover.seats.base import Attempt
from spillover.util.files import check_writable
from spillover.util.terminal import one_line

FORMAT_VERSION = 2
FILE_NAME = "league.sqlite"
DOUBLES = "<f8"
_AT_FIXTURE = "WHERE lineup = ? AND seed = ? AND repeat = ?"


def has_begun(folder: Path) -> bool:
    if not (folder / FILE_NAME).is_file():
        return False
    with _connected_to_read(folder / FILE_NAME) as database:
        return bool(_format_of(database, folder) and database.execute("SELECT 1 FROM league").fetchone())


def check_not_the_store(path: Path) -> None:
    if path.resolve().name.startswith(FILE_NAME):
        raise InputError(f"That would replace {path}, which holds a league's results. Give --out another name.")


@contextmanager
def reading(folder: Path) -> Iterator["Store"]:
    """The store as it is now, whatever a run goes on to write."""
    if not has_begun(folder):
        raise InputError(f"There is no league in {folder}. `spillover league run PLAN.toml --out DIR` makes one.")
    with _connected_to_read(folder / FILE_NAME) as database:
        database.execute("BEGIN")
        if (version := _format_of(database, folder)) == FORMAT_VERSION:
            yield Store(database)
            return
        with closing(sqlite3.connect("")) as copy:  # a temporary one: reading changes nothing
            database.backup(copy)
            _migrate(copy, version)
            yield Store(copy)


@contextmanager
def writing(folder: Path) -> Iterator["Store"]:
    """The store, made if need be, for one run at a time."""
    check_writable(folder / FILE_NAME)
    with locked(folder), _connected(folder / FILE_NAME) as database:
        database.execute("PRAGMA journal_mode = WAL")
        _migrate(database, _format_of(database, folder))
        database.execute("PRAGMA synchronous = NORMAL")
        yield Store(database)


@contextmanager
def _connected(path: Path, options: str = "") -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path.resolve().as_uri() + options, timeout=60, uri=True)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        kind = SpilloverError if isinstance(error, sqlite3.OperationalError) else InputError
        raise kind(f"Cannot use {path}: {error}.") from error


def _connected_to_read(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    """Even to read, SQLite wants to make a log and its index beside the file, unless told that nobody writes."""
    try:
        check_writable(path)
    except InputError:
        log, index = (Path(f"{path.resolve()}-{suffix}") for suffix in ("wal", "shm"))
        if not log.exists():  # a run would have one
            return _connected(path, "?immutable=1")
        if not index.exists():
            raise InputError(
                f"Some results are still in {log}, which cannot be read in a read-only folder. Copy the folder."
            ) from None
    return _connected(path)


def _format_of(database: sqlite3.Connection, folder: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise InputError(f"The league in {folder} has format {version}. It needs a newer Spillover.")
    return version


def _migrate(database: sqlite3.Connection, version: int) -> None:
    """A new store goes through every format too, so that migrating is never the untried path."""
    database.create_function("models_in", 3, _models_in)
    for step in range(version + 1, FORMAT_VERSION + 1):
        script = (files(__package__) / "schema" / f"{step}.sql").read_text(encoding="utf-8")
        database.executescript(f"BEGIN; {script} PRAGMA user_version = {step}; COMMIT;")


def _models_in(transcript: bytes, places: bytes, place: int) -> str:
    """For format 2's migration: every model that answered the seat at a place."""
    _, *lines = json.loads(zlib.decompress(transcript))
    attempts = [attempt for line in lines if line.get("seat") == places.index(place) for attempt in line["attempts"]]
    return "\n".join(dict.fromkeys(one_line(attempt["model"]) for attempt in attempts if attempt["model"]))


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._run = database, database.execute
        self._read_lineups()

    def league(self) -> League:
        return League.model_validate_json(self._run("SELECT terms FROM league").fetchone()[0])

    def secret(self) -> bytes:
        """What the split `secret` draws its seeds from. Empty until a league is adopted."""
        return bytes(self._run("SELECT coalesce(max(secret), x'') FROM league").fetchone()[0])

    def spent(self) -> float:
        return float(self._run("SELECT total(spent) FROM league").fetchone()[0])

    def unsettled(self) -> float:
        """The most that calls which have not returned can cost."""
        return float(self._run("SELECT total(unsettled) FROM league").fetchone()[0])

    def set_balance(self, spent: float, unsettled: float) -> None:
        with self._database:
            self._run("UPDATE league SET spent = ?, unsettled = ?", (spent, unsettled))

    def identities(self) -> dict[tuple[str, str], dict[str, Any]]:
        """By contest and player, of those that have a result or an answer here. A contest's own player is ""."""
        played: set[tuple[str, str]] = set()
        any_result = "SELECT 1 FROM episodes WHERE lineup = :id UNION ALL SELECT 1 FROM answers WHERE lineup = :id"
        for (contest, lineup), number in self._lineups.items():
            if self._run(any_result, {"id": number}).fetchone():
                played |= {(contest, name or "") for name in (None, *lineup)}
        rows = self._run("SELECT contest, player, identity FROM identities")
        return {(contest, name): json.loads(identity) for contest, name, identity in rows if (contest, name) in played}

    def adopt(self, league: League, identities: Mapping[tuple[str, str], dict[str, Any]]) -> None:
        """Make this the league that is run and ranked. Results that it does not call for stay, unused."""
        lineups = [(contest.label, json.dumps(who)) for contest in league.contests for r in contest.rounds for who in r]
        with self._database:
            carried = self.spent(), self.unsettled(), self.secret() or secrets.token_bytes()
            self._run("DELETE FROM league")
            self._put("league", [(league.model_dump_json(), *carried)])
            self._put("identities", [(*whose, json.dumps(identity)) for whose, identity in identities.items()])
            self._database.executemany("INSERT OR IGNORE INTO lineups (contest, players) VALUES (?, ?)", lineups)
        self._read_lineups()

    def finished(self, contest: str, lineup: Lineup, repeat: int) -> Seeds:
        query = "SELECT seed FROM episodes WHERE lineup = ? AND repeat = ?"
        return np.fromiter((seed for (seed,) in self._run(query, (self._id(contest, lineup), repeat))), np.int64)

    def episodes(self, contest: Contest, lineup: Lineup, seeds: Seeds) -> Stored:
        """Those on these seeds that the contest calls for."""
        query = (
            "SELECT seed, repeat, places, scores, measures FROM episodes "
            "WHERE lineup = ? AND repeat < ? AND seed BETWEEN ? AND ? ORDER BY 1, 2"
        )
        span = (int(seeds.min()), int(seeds.max())) if len(seeds) else (None, None)
        rows = self._run(query, (self._id(contest.label, lineup), contest.repeats, *span)).fetchall()
        on_seeds, repeats, places, scores, measures = zip(*rows, strict=True) if rows else [()] * 5
        stored = Stored(
            np.array(on_seeds, np.int64),
            np.array(repeats, np.int64),
            np.frombuffer(b"".join(places), np.uint8).reshape(len(rows), contest.seats),
            np.frombuffer(b"".join(scores), DOUBLES).reshape(len(rows), contest.seats),
            np.frombuffer(b"".join(measures), DOUBLES).reshape(len(rows), contest.measure_count),
        )
        wanted = np.isin(stored.seeds, seeds)
        return Stored._make(column[wanted] for column in stored)

    def conduct(self, contest: str, lineup: Lineup) -> Iterator[tuple[Fixture, Conduct]]:
        query = "SELECT * FROM conduct WHERE lineup = ? ORDER BY seed, repeat, place"
        for _, seed, repeat, *conduct in self._run(query, (self._id(contest, lineup),)):
            yield Fixture(contest, lineup, seed, repeat), Conduct(*conduct)

    def record(self, fixture: Fixture) -> tuple[bytes, bytes] | None:
        """The replay and the transcript."""
        row = self._run(f"SELECT replay, transcript FROM records {_AT_FIXTURE}", self._key(fixture)).fetchone()
        return (zlib.decompress(row[0]), zlib.decompress(row[1])) if row else None

    def add_scored(self, fixtures: Sequence[Fixture], scored: Scored) -> None:
        with self._database:
            self._put_scored(fixtures, scored)

    def add_played(self, fixture: Fixture, played: Played) -> None:
        key = self._key(fixture)
        with self._database:
            self._put_scored([fixture], played.scored)
            self._put("conduct", [(*key, *conduct) for conduct in played.conduct])
            self._put("records", [(*key, zlib.compress(played.replay), zlib.compress(played.transcript))])
            self._run(f"DELETE FROM answers {_AT_FIXTURE}", key)
            self._run(f"DELETE FROM failures {_AT_FIXTURE}", key)

    def answers(self, fixture: Fixture) -> dict[AnswerKey, Attempt]:
        rows = self._run(f"SELECT question, attempt FROM answers {_AT_FIXTURE}", self._key(fixture))
        return {AnswerKey.read(question): Attempt(**json.loads(attempt)) for question, attempt in rows}

    def begun(self, contest: str, lineup: Lineup) -> list[Fixture]:
        """The unfinished episodes that have answers here."""
        rows = self._run("SELECT DISTINCT seed, repeat FROM answers WHERE lineup = ?", (self._id(contest, lineup),))
        return [Fixture(contest, lineup, seed, repeat) for seed, repeat in rows]

    def add_answer(self, fixture: Fixture, question: AnswerKey, attempt: Attempt) -> None:
        with self._database:
            self._put("answers", [(*self._key(fixture), str(question), json.dumps(vars(attempt)), attempt.cost)])

    def failures(self) -> dict[Fixture, str]:
        return dict(self._by_fixture("SELECT * FROM failures ORDER BY seed, lineup, repeat"))

    def add_failure(self, fixture: Fixture, reason: str) -> None:
        with self._database:
            self._put("failures", [(*self._key(fixture), reason)])

    def references(self, contest: Contest) -> dict[str, Reference]:
        rows = self._run("SELECT reference, bot, scores FROM reference_scores WHERE contest = ?", (contest.label,))
        return {
            name: Reference(bot, np.frombuffer(data, DOUBLES).reshape(-1, contest.seats)) for name, bot, data in rows
        }

    def set_references(self, contest: Contest, references: Mapping[str, Reference]) -> None:
        """A reference that plays otherwise than before loses its controls, whose true mean it no longer gives."""
        label, before = contest.label, self.references(contest)
        rows = [(label, name, bot, scores.astype(DOUBLES).tobytes()) for name, (bot, scores) in references.items()]
        with self._database:
            for name in before:
                if name not in references or not np.array_equal(before[name].scores, references[name].scores):
                    self._run("DELETE FROM control_scores WHERE contest = ? AND reference = ?", (label, name))
            self._run("DELETE FROM reference_scores WHERE contest = ?", (label,))
            self._put("reference_scores", rows)

    def controls(self, contest: Contest, reference: str, seeds: Seeds) -> Values:
        """Its scores as seeds by places. NaN where it has not played."""
        query = "SELECT seed, scores FROM control_scores WHERE contest = ? AND reference = ?"
        stored = dict(self._run(query, (contest.label, reference)))
        unplayed = np.full(contest.seats, np.nan, DOUBLES).tobytes()
        scores = b"".join(stored.get(seed, unplayed) for seed in seeds.tolist())
        return np.frombuffer(scores, DOUBLES).reshape(len(seeds), contest.seats)

    def add_controls(self, contest: Contest, reference: str, seeds: Seeds, scores: Values) -> None:
        by_seed = zip(seeds.tolist(), scores.astype(DOUBLES), strict=True)
        with self._database:
            self._put("control_scores", [(contest.label, reference, seed, row.tobytes()) for seed, row in by_seed])

    def _put_scored(self, fixtures: Sequence[Fixture], scored: Scored) -> None:
        columns = scored.places, scored.scores.astype(DOUBLES), scored.measures.astype(DOUBLES)
        rows = zip(fixtures, *columns, strict=True)
        self._put("episodes", [(*self._key(at), *(numbers.tobytes() for numbers in row)) for at, *row in rows])

    def _put(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._database.executemany(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _by_fixture(self, query: str) -> Iterable[tuple[Fixture, Any]]:
        lineups = {number: whose for whose, number in self._lineups.items()}
        return ((Fixture(*lineups[number], seed, repeat), value) for number, seed, repeat, value in self._run(query))

    def _read_lineups(self) -> None:
        rows = self._run("SELECT id, contest, players FROM lineups")
        self._lineups: dict[tuple[str, Lineup], int] = {
            (contest, tuple(json.loads(players))): number for number, contest, players in rows
        }

    def _id(self, contest: str, lineup: Lineup) -> int | None:
        """None, which matches no row, for a lineup that only a dry run has thought of."""
        return self._lineups.get((contest, lineup))

    def _key(self, fixture: Fixture) -> tuple[int | None, int, int]:
        return self._id(fixture.contest, fixture.lineup), fixture.seed, fixture.repeat
