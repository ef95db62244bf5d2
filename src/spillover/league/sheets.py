"""Standings as tables of text, the same in a terminal and on a page."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spillover.intervals import Mean
from spillover.league import notes
from spillover.league.rows import SHARES, Row
from spillover.league.standings import ContestStandings, Standings, Table
from spillover.league.wording import NOTHING, POINTS, dollars, number, share, span

LONGEST_SETTING = 60


class Cell(NamedTuple):
    text: str
    interval: str = ""


@dataclass(frozen=True)
class Sheet:
    title: str
    headings: list[str]
    lines: list[list[Cell]]
    words: int = 1
    """How many of the first columns hold words, not numbers."""

    references: list[list[Cell]] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    title: str
    main: Sheet
    notes: list[str]
    details: list[Sheet]
    rows: list[Row]
    """Those of the main sheet, references included."""

    standings: ContestStandings | None = None


def sections_of(standings: Standings) -> Iterator[Section]:
    if table := standings.overall:
        main = _main_sheet("Overall score", table, [], POINTS)
        yield Section("Overall", main, list(notes.overall_notes(table, standings)), [], table.rows)
    for each in standings.contests:
        references = sorted(each.references.values(), key=lambda row: -row.score.mean)
        like = size_of(each.table.rows + references)
        main = _main_sheet("Mean score", each.table, references, like)
        details = [sheet for sheet in _details(each, references, like) if sheet.lines and len(sheet.headings) > 1]
        said = list(notes.contest_notes(each, like))
        yield Section(each.contest.title, main, said, details, each.table.rows + references, each)


def size_of(rows: Sequence[Row]) -> float:
    return max(abs(row.score.mean) for row in rows)


def _estimate(mean: Mean | None, like: float, *, signed: bool = False) -> Cell:
    return Cell(number(mean.mean, like, signed=signed), span(mean, like, signed=signed)) if mean else Cell(NOTHING)


def _main_sheet(score_heading: str, table: Table, references: list[Row], like: float) -> Sheet:
    def score(row: Row) -> Cell:
        cell = _estimate(row.score.interval(), like)
        return cell._replace(interval=cell.interval + notes.LOPSIDED_MARK * row.score.is_lopsided)

    def rank(row: Row) -> Cell:
        return Cell(NOTHING if row.rank is None else f"{row.rank}{'=' if row.not_separated else ''}")

    first = table.rows[0]
    columns: dict[str, Callable[[Row], Cell]] = {"Player": lambda row: Cell(row.player), score_heading: score}
    if first.normalised:
        columns["Normalised"] = lambda row: _estimate(row.normalised, POINTS)
    if first.gain:
        columns["Gain"] = lambda row: _estimate(row.gain, like, signed=True)
    if first.spillover:
        columns["Spillover"] = lambda row: _estimate(row.spillover, like, signed=True)
    columns["Episodes"] = lambda row: Cell(f"{row.episodes:,}")
    lines = [[rank(row), *(cell(row) for cell in columns.values())] for row in table.rows]
    below = [[Cell(""), *(cell(row) for cell in columns.values())] for row in references]
    return Sheet("Standings", ["Rank", *columns], lines, 2, below)


def _details(standings: ContestStandings, references: list[Row], like: float) -> Iterator[Sheet]:
    contest, rows = standings.contest, standings.table.rows

    def by_role(row: Row) -> list[Cell]:
        return [Cell(row.player), *(_estimate(mean, like) for mean in row.roles.values())]

    yield Sheet("By role", ["Player", *rows[0].roles], [*map(by_role, rows)], references=[*map(by_role, references)])
    yield _conduct(rows)
    yield _numbers("The game's measures, in a mean episode", {row.player: row.measures for row in rows})
    yield _numbers(
        "Change in the other seats' measures", {row.player: row.measures_spilled for row in rows}, signed=True
    )
    for name in (measure.name for measure in contest.measures if measure.shown == "each place"):
        yield _numbers(f"{_label(name)}, by place", {row.player: row.measures_by_place[name] for row in rows})
    yield _settings(standings)


def _label(key: str) -> str:
    return key if key.isupper() else key.replace("_", " ").capitalize()


def _numbers(title: str, by_player: dict[str, dict[str, float]], *, signed: bool = False) -> Sheet:
    sizes = {key: max(abs(values[key]) for values in by_player.values()) for key in next(iter(by_player.values()))}
    lines = [
        [Cell(player), *(Cell(number(values[key], size, signed=signed)) for key, size in sizes.items())]
        for player, values in by_player.items()
    ]
    return Sheet(title, ["Player", *map(_label, sizes)], lines)


def _conduct(rows: list[Row]) -> Sheet:
    headings = [
        "Player",
        "Decisions",
        "Retried",
        "Fallback",
        "Corrected",
        "No order",
        "Tokens in",
        "Tokens out",
        "Cost",
    ]
    lines = []
    for row in rows:
        if done := row.conduct:
            tokens = ["unknown" if done[key] is None else f"{done[key]:,}" for key in ("input_tokens", "output_tokens")]
            shares = [share(done[key]) for key in SHARES]
            lines.append([*map(Cell, [row.player, f"{done['decisions']:,}", *shares, *tokens, dollars(done["cost"])])])
    return Sheet("Decisions and cost", headings, lines)


def _settings(standings: ContestStandings) -> Sheet:
    models = {name: profile.identity for name, profile in standings.contest.players.items() if profile.kind == "model"}
    keys = next(iter(models.values()), {})
    differing = [key for key in keys if len({json.dumps(settings.get(key)) for settings in models.values()}) > 1]
    lines = [
        [Cell(name), *(Cell(_setting(settings.get(key))) for key in differing)] for name, settings in models.items()
    ]
    return Sheet("Where the models' settings differ", ["Player", *differing], lines, words=1 + len(differing))


def _setting(value: object) -> str:
    if value is None or value in ("", {}):
        return NOTHING
    text = " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_SETTING else f"{text[:LONGEST_SETTING]}… ({len(text):,} characters)"
