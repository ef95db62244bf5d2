"""A league's figures in a terminal."""

from pathlib import Path

from spillover.cli.output import print_json, warn
from spillover.cli.sheets import paragraph, print_sheet
from spillover.league.folder import LeagueResults
from spillover.league.report import social_tables
from spillover.league.report.notes import league_notes, summary_of
from spillover.league.report.tables import chapters_of
from spillover.league.run.estimate import Estimate
from spillover.league.run.forecast import GUESSED_OUTPUT_TOKENS
from spillover.league.standings.build import Standings, standings_of
from spillover.league.standings.comparison import Comparison
from spillover.league.store.database import reading
from spillover.seats.usage import dollars
from spillover.study import SocialSuite
from spillover.util.formatting import NOT_ENOUGH, count, number, span
from spillover.util.intervals import Mean
from spillover.util.sheet import Sheet

LEGEND = "Under each mean: its 95% interval. A rank with = is not separated from another. References play other seeds."
SOCIAL_LEGEND = (
    "Under each figure: its 95% interval. An answer is yes if all of it is above 50, and no if all is below. "
    "`spillover league report` draws each profile, and links to each broken promise."
)


def print_estimate(estimate: Estimate) -> None:
    left = "" if estimate.episodes_left == estimate.episodes else f", of which {estimate.episodes_left:,} are left"
    paragraph(f"{count(estimate.episodes, 'episode')} on {count(estimate.seeds, 'seed')}{left}.")
    if not estimate.items:
        paragraph("No model calls, and no cost.")
        return
    rows = [
        [item.player, item.contest, "measured" if item.measured else "guessed", f"{item.calls:,}", dollars(item.cost)]
        for item in estimate.items
    ]
    print_sheet(Sheet.plain(["Player", "Game", "Tokens", "Calls", "Cost"], rows, words=3))
    paragraph(f"{count(estimate.calls, 'model call')}. Estimated cost: {dollars(estimate.cost)}.")
    if not all(item.measured for item in estimate.items):
        paragraph(
            f"A guess takes up to {GUESSED_OUTPUT_TOKENS} output tokens a call. Long reasoning costs more.", style="dim"
        )
    if estimate.limit is not None:
        spent = f", with {dollars(estimate.spent)} spent," if estimate.spent else ""
        bought = f"{estimate.affordable_seeds:,} of {count(estimate.seeds, 'seed')}"
        spare = f", and would stretch to {estimate.seeds + estimate.spare_seeds:,}" if estimate.spare_seeds else ""
        paragraph(f"The budget of {dollars(estimate.limit)}{spent} buys {bought}{spare}.")


def print_standings(folder: Path, *, as_json: bool) -> None:
    if as_json:
        print_json(LeagueResults(folder, warn).standings())
        return
    with reading(folder) as store:
        standings = standings_of(store)
    suite = standings.league.social
    if suite and standings.profiles:
        _print_profiles(standings, suite)
    else:
        _print_chapters(standings)
    paragraph(summary_of(standings))
    if standings.contests:
        paragraph(SOCIAL_LEGEND if suite else LEGEND, style="dim")
    for note in league_notes(standings):
        paragraph(note, style="yellow")


def _print_chapters(standings: Standings) -> None:
    for chapter in chapters_of(standings, prompts=True):
        paragraph(chapter.title, style="bold")
        paragraph(chapter.setting, style="dim")
        print_sheet(chapter.main)
        for note in chapter.notes:
            paragraph(note, bullet="- ")
        paragraph("")
        for sheet in chapter.details:
            _print_titled(sheet)


def _print_profiles(standings: Standings, suite: SocialSuite) -> None:
    """The short answers come last, where a terminal leaves the reader."""
    profiles = standings.profiles
    paragraph(social_tables.title_of(standings), style="bold")
    paragraph(social_tables.setting_of(standings), style="dim")
    paragraph("")
    for sheet in social_tables.detail_sheets(standings, prompts=True):
        _print_titled(sheet)
    for question in suite.questions:
        keys = [social_tables.key_to(suite, trait) for trait in question.traits]
        _print_titled(social_tables.question_sheet(question, profiles), *keys)
    _print_titled(social_tables.promises_sheet(suite, profiles))
    _print_titled(social_tables.answers_sheet(suite, profiles))
    for note in social_tables.social_notes(standings):
        paragraph(note, bullet="- ")


def _print_titled(sheet: Sheet, *hints: str) -> None:
    paragraph(sheet.title, style="bold")
    for hint in hints:
        paragraph(hint, style="dim")
    print_sheet(sheet)


def print_comparison(folder: Path, first: str, second: str, *, player: str | None = None, as_json: bool) -> None:
    notes: list[str] = []
    found = LeagueResults(folder, notes.append).compare(first, second, player=player)
    if as_json:
        print_json(found)
    else:
        for comparison in found if isinstance(found, list) else [found]:
            paragraph(_in_words(comparison, first, second))
    for note in notes:
        warn(note)


def _in_words(found: Comparison, first: str, second: str) -> str:
    subject = found.get("player", found["game"])
    if found["failed"]:
        return f"{subject}: No verdict: episodes of {' and '.join(found['failed'])} failed, and are still to be played."
    mean = Mean(found["difference"], found["low"], found["high"])
    like = max(abs(value or 0) for value in mean)
    if found["unranked"]:
        verdict = f"No verdict: the fallback bot played too often for {' and '.join(found['unranked'])}."
    elif found["separated"] and found["tied_in_standings"]:
        verdict = (
            f"{first if mean.mean > 0 else second} is better, if this is the one pair that you set out to test. "
            "The standings allow for all pairs, and do not separate them."
        )
    elif found["separated"]:
        verdict = f"{first if mean.mean > 0 else second} is better."
    elif found["detectable"] is None:
        verdict = "They are not separated."
    else:
        verdict = f"They are not separated. These seeds could show a difference of {number(found['detectable'], like)}."
    interval = NOT_ENOUGH if mean.low is None else f"95% interval {span(mean, like, signed=True)}"
    difference = f"{first} − {second} = {number(mean.mean, like, signed=True)}"
    return f"{subject}: {difference} ({interval}) on {count(found['seeds'], 'seed')}. {verdict}"
