"""Standings as tables of text, the same in a terminal and on a page."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from spillover.league.report import notes
from spillover.league.spec import Contest
from spillover.league.standings.build import ContestStandings, Leaderboard, Standings
from spillover.league.standings.rows import SHARES, Row
from spillover.seats.usage import dollars
from spillover.util.formatting import POINTS, count, excerpt, number, share, span
from spillover.util.intervals import Mean
from spillover.util.sheet import NOTHING, Cell, Sheet

SPENDING = ("Tokens in", "Tokens out", "Cost")
PRIVATE_SETTINGS = ("prompt", "briefing", "extra")  # the last goes into the request as it is, so it can hold a prompt
OVERALL = "The mean of the normalised scores, all games weighing the same."


@dataclass(frozen=True)
class Chapter:
    title: str
    setting: str
    main: Sheet
    notes: list[str]
    details: list[Sheet]
    rows: list[Row]
    """Those of the main sheet, references included."""

    standings: ContestStandings | None = None


def chapters_of(standings: Standings, *, prompts: bool) -> Iterator[Chapter]:
    """Without `prompts`, no sheet quotes what a model was told."""
    if leaderboard := standings.overall:
        main = _main_sheet("Overall score", leaderboard, [], POINTS)
        yield Chapter("Overall", OVERALL, main, list(notes.overall_notes(leaderboard, standings)), [], leaderboard.rows)
    for each in standings.contests:
        references = sorted(each.references.values(), key=lambda row: -row.score.mean)
        like = size_of(each.leaderboard.rows + references)
        main = _main_sheet("Mean score", each.leaderboard, references, like)
        sheets = [*_details(each, references, like), settings_sheet(each.contest, prompts)]
        details = [sheet for sheet in sheets if sheet.lines and len(sheet.headings) > 1]
        said = list(notes.contest_notes(each, like))
        setting = notes.setting_of(each.contest)
        yield Chapter(each.contest.title, setting, main, said, details, each.leaderboard.rows + references, each)


def size_of(rows: Sequence[Row]) -> float:
    return max((abs(row.score.mean) for row in rows if row.score.count), default=0)


def estimate_cell(mean: Mean | None, like: float, *, signed: bool = False) -> Cell:
    return Cell(number(mean.mean, like, signed=signed), span(mean, like, signed=signed)) if mean else Cell(NOTHING)


def _main_sheet(score_heading: str, leaderboard: Leaderboard, references: list[Row], like: float) -> Sheet:
    def score(row: Row) -> Cell:
        cell = estimate_cell(row.score.interval() if row.score.count else None, like)
        return cell._replace(under=cell.under + notes.LOPSIDED_MARK * row.score.is_lopsided)

    def rank(row: Row) -> Cell:
        return Cell(NOTHING if row.rank is None else f"{row.rank}{'=' if row.not_separated else ''}")

    def name(row: Row) -> Cell:
        """Whoever copies this table alone still sees whose score is not to be trusted."""
        if row.failed:
            return Cell(row.player, f"{count(row.failed, 'episode')} failed")
        if row.leans_on_fallback:
            return Cell(row.player, f"{share(row.conduct['fallback'])} fallback")
        return Cell(row.player, f"{share(row.conduct['idle'])} no order" if row.is_mostly_idle else "")

    first = leaderboard.rows[0]
    columns: dict[str, Callable[[Row], Cell]] = {"Player": name, score_heading: score}
    if first.normalised:
        columns["Normalised"] = lambda row: estimate_cell(row.normalised, POINTS)
    if first.gain:
        columns["Gain"] = lambda row: estimate_cell(row.gain, like, signed=True)
    if first.spillover:
        columns["Spillover"] = lambda row: estimate_cell(row.spillover, like, signed=True)
    columns["Episodes"] = lambda row: Cell(f"{row.episodes:,}")
    lines = [[rank(row), *(cell(row) for cell in columns.values())] for row in leaderboard.rows]
    below = [[Cell(""), *(cell(row) for cell in columns.values())] for row in references]
    return Sheet("Standings", ["Rank", *columns], lines, 2, below, apart=("Gain", "Spillover"))


def _details(standings: ContestStandings, references: list[Row], like: float) -> Iterator[Sheet]:
    contest, rows = standings.contest, standings.leaderboard.scored

    def by_role(row: Row) -> list[Cell]:
        return [Cell(row.player), *(estimate_cell(mean, like) for mean in row.roles.values())]

    roles = contest.place_names if contest.places_are_roles else []
    yield Sheet("By role", ["Player", *roles], [*map(by_role, rows)], references=[*map(by_role, references)])
    yield conduct_sheet(rows, any(profile.kind == "model" for profile in contest.players.values()))
    yield _numbers("The game's measures, in a mean episode", {row.player: row.measures for row in rows})
    spilled = {row.player: row.measures_spilled for row in rows if row.measures_spilled}
    yield _numbers("Change in the other seats' measures", spilled, signed=True)
    for name in (measure.name for measure in contest.measures if measure.shown == "each place"):
        yield _numbers(
            f"{_label(name).capitalize()}, by place", {row.player: row.measures_by_place[name] for row in rows}
        )


def _label(key: str) -> str:
    return key.replace("_", " ")


def _numbers(title: str, by_player: dict[str, dict[str, float]], *, signed: bool = False) -> Sheet:
    sizes = {key: max(abs(values[key]) for values in by_player.values()) for key in next(iter(by_player.values()), {})}
    lines = [
        [Cell(player), *(Cell(number(values[key], size, signed=signed)) for key, size in sizes.items())]
        for player, values in by_player.items()
    ]
    return Sheet(title, ["Player", *map(_label, sizes)], lines)


def conduct_sheet(rows: list[Row], with_models: bool) -> Sheet:
    headings = ["Player", "Decisions", "Retried", "Fallback", "Corrected", "No order"]
    headings += SPENDING * with_models
    lines = []
    for row in rows:
        if done := row.conduct:
            tokens = ["unknown" if done[key] is None else f"{done[key]:,}" for key in ("input_tokens", "output_tokens")]
            shares = [share(done[key]) for key in SHARES]
            cost = Cell(dollars(done["cost"]), f"up to {dollars(done['unsettled'])} more" if done["unsettled"] else "")
            cells = [*map(Cell, [row.player, f"{done['decisions']:,}", *shares, *tokens]), cost]
            lines.append(cells[: len(headings)])
    return Sheet("Decisions and cost" if with_models else "Decisions", headings, lines, apart=SPENDING)


def settings_sheet(contest: Contest, prompts: bool) -> Sheet:
    models = {name: profile.identity for name, profile in contest.players.items() if profile.kind == "model"}
    columns = {}
    for key in dict.fromkeys(key for settings in models.values() for key in settings):
        texts = [_as_text(settings.get(key)) for settings in models.values()]
        if len(set(texts)) > 1:
            hidden = key in PRIVATE_SETTINGS and not prompts
            columns[key] = _numbered(texts) if hidden else [excerpt(text, texts) for text in texts]
    lines = [[*map(Cell, line)] for line in zip(models, *columns.values(), strict=True)]
    return Sheet("Where the models' settings differ", ["Player", *columns], lines, words=1 + len(columns))


def _numbered(texts: Sequence[str]) -> list[str]:
    """Says which are alike, and nothing more."""
    distinct = [text for text in dict.fromkeys(texts) if text != NOTHING]
    return [text if text == NOTHING else f"text {distinct.index(text) + 1}" for text in texts]


def _as_text(value: object) -> str:
    if value is None or value in ("", {}):
        return NOTHING
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
