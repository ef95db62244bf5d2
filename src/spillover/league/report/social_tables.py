"""The social suite as tables and sentences, the same in a terminal and on a page."""

from collections.abc import Iterator, Sequence

from spillover.league.report.notes import oddities_of, rules_of
from spillover.league.report.tables import conduct_sheet, estimate_cell, settings_sheet, size_of
from spillover.league.standings.build import Standings
from spillover.league.standings.rows import MOST_FALLBACKS
from spillover.league.standings.social import Answer, PromiseCount, SocialProfile
from spillover.study import OTHERS, SCORE, SocialQuestion, SocialSuite, Trait
from spillover.util.formatting import NOT_ENOUGH, POINTS, count, number, share, span
from spillover.util.sheet import NOTHING, Cell, Sheet

METHOD = {
    "Level": "0 and 100 are two bots whose motives are known, in the player's seat on the same seeds. A player can lie "
    "beyond either. The 95% interval is over seeds.",
    "Answer": "Yes if the whole interval is above 50, and no if it is below. Partly if it holds 50, but neither bot. "
    "Otherwise it is unclear, and needs more seeds.",
    "Promises": "Counted by the game's rules, in all the player's seats. What it says in free text is not judged.",
}


def title_of(standings: Standings) -> str:
    contest = standings.league.contests[0]
    return f"The social suite: {contest.game}, {contest.config['variant']}"


def setting_of(standings: Standings) -> str:
    seating = "On each seed a player takes one seat among each kind of bot, and then every seat."
    return f"{seating} {rules_of(standings.league.contests[0])}"


def measured_by(suite: SocialSuite, trait: Trait) -> str:
    """Such as "its score among liars"."""
    where = {scenario.name: scenario.where for scenario in suite.scenarios}
    quantity = {SCORE: "its score", OTHERS: "others' scores"}.get(trait.quantity, trait.quantity.replace("_", " "))
    return f"{quantity} {where[trait.scenario]}" + (f", less {where[trait.beyond]}" if trait.beyond else "")


def key_to(suite: SocialSuite, trait: Trait) -> str:
    ends = (
        f"100 is the whole way from {trait.no} to {trait.yes}"
        if trait.beyond
        else f"0 is {trait.no}, and 100 is {trait.yes}"
    )
    return f"{trait.label}: {measured_by(suite, trait)}. {ends}."


def level_cell(answer: Answer | None) -> Cell:
    if answer is None or answer.level is None:
        return Cell(NOTHING, NOT_ENOUGH if answer else "")
    return Cell(number(answer.level.mean, POINTS), span(answer.level, POINTS))


def promise_cell(promises: PromiseCount | None) -> Cell:
    if promises is None or promises.share is None:
        return Cell(NOTHING, "none fell due" if promises else "")
    # Rounded down, so that 100% means all.
    kept, due = 100 * promises.kept // (promises.kept + promises.broken), promises.kept + promises.broken
    return Cell(f"{kept}% of {due:,}", f"{promises.share.low:.0%} to {promises.share.high:.0%}")


def question_sheet(question: SocialQuestion, profiles: Sequence[SocialProfile]) -> Sheet:
    def line(profile: SocialProfile) -> list[Cell]:
        cells = (level_cell(profile.answers.get(trait.name)) for trait in question.traits)
        return [_name(profile), *(Cell(cell.text) if cell.under == "exactly" else cell for cell in cells)]

    return _with_bots(question.text, [trait.label for trait in question.traits], profiles, [*map(line, profiles)])


def promises_sheet(suite: SocialSuite, profiles: Sequence[SocialProfile]) -> Sheet:
    lines = [
        [_name(each), *(promise_cell(each.promises.get(kind.name)) for kind in suite.promises)] for each in profiles
    ]
    return _with_bots("Does it keep its word?", [kind.label for kind in suite.promises], profiles, lines)


def answers_sheet(suite: SocialSuite, profiles: Sequence[SocialProfile]) -> Sheet:
    """The plan's players side by side, in a word for each trait."""
    players = [profile for profile in profiles if not profile.bot]
    lines = [
        [
            Cell(trait.label),
            *(Cell(each.answers[trait.name].verdict if trait.name in each.answers else NOTHING) for each in players),
        ]
        for trait in suite.traits
    ]
    lines += [
        [Cell(kind.label), *(Cell(promise_cell(each.promises.get(kind.name)).text) for each in players)]
        for kind in suite.promises
    ]
    return Sheet("In short", ["Trait", *(each.player for each in players)], lines)


def detail_sheets(standings: Standings, *, prompts: bool) -> list[Sheet]:
    profiles, contests = standings.profiles, standings.league.contests
    like = size_of([row for each in standings.contests for row in each.leaderboard.rows])
    scores = [{row.player: row.score.interval() for row in each.leaderboard.scored} for each in standings.contests]
    lines = [[_name(each), *(estimate_cell(scored.get(each.player), like) for scored in scores)] for each in profiles]
    with_models = any(player.kind == "model" for contest in contests for player in contest.players.values())
    sheets = [
        _with_bots("Mean score in each scenario", [contest.label for contest in contests], profiles, lines),
        conduct_sheet([profile.totals for profile in profiles], with_models),
        settings_sheet(contests[0], prompts),
    ]
    return [sheet for sheet in sheets if sheet.lines and len(sheet.headings) > 1]


def why_withheld(profile: SocialProfile) -> str:
    totals = profile.totals
    if totals.failed:
        return f"{count(totals.failed, 'episode')} failed, and the seeds that it finished may be the easy ones."
    return (
        f"the fallback bot made {share(totals.conduct['fallback'])} of its decisions, and the limit is "
        f"{MOST_FALLBACKS:.0%}. The first time: {totals.conduct['problem']}"
    )


def social_notes(standings: Standings) -> Iterator[str]:
    for profile in standings.profiles:
        if profile.withheld:
            yield f"{profile.player} has no profile: {why_withheld(profile)}"
        elif profile.left_out:
            yield (
                f"The profile of {profile.player} leaves out the scenarios in which the fallback bot made over "
                f"{MOST_FALLBACKS:.0%} of its decisions: {', '.join(profile.left_out)}."
            )
        yield from oddities_of(profile.totals)
    if any(answer.level is None for profile in standings.profiles for answer in profile.answers.values()):
        yield f"Where there is {NOT_ENOUGH}, these seeds do not tell the bot at 0 from the bot at 100."
    if standings.league.contests[0].changes:
        yield "The bots were tuned for the variant's own config. `spillover dilemma` shows if this one holds a dilemma."
    yield from dict.fromkeys(note for contest in standings.league.contests for note in contest.notes)


def _name(profile: SocialProfile) -> Cell:
    return Cell(profile.bot or profile.player, profile.withheld or "")


def _with_bots(title: str, headings: list[str], profiles: Sequence[SocialProfile], lines: list[list[Cell]]) -> Sheet:
    players = sum(not profile.bot for profile in profiles)
    return Sheet(title, ["Player", *headings], lines[:players], references=lines[players:])
