"""The social suite in the report: a card for each player, on which every trait runs from a bot's no to a bot's yes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from spillover.league.report import social_tables as tables
from spillover.league.report.breaches import (
    MOST_PAGES,
    BreachEpisode,
    BreachPage,
    MeanPrice,
    PricedBreach,
    episodes_with_breaches,
    price_of,
    write_breach_pages,
)
from spillover.league.report.cards import sheet_card
from spillover.league.report.job import ReportJob, address_of
from spillover.league.report.loss_card import loss_cards
from spillover.league.report.markup import Html, joined, tag
from spillover.league.report.plots import Axis
from spillover.league.standings.social import NO, YES, SocialProfile
from spillover.study import Promise, SocialSuite, Trait
from spillover.util.formatting import POINTS, count, number, span
from spillover.util.intervals import Mean
from spillover.viewer import decision_link

LEVELS = Axis(-50, 150)
LETTERS_APART = 10  # percent of a track, within which bots share one mark
FEW_EPISODES = 3  # whose breaches are listed without a click


@dataclass(frozen=True)
class ProfileWriter:
    job: ReportJob
    suite: SocialSuite

    @property
    def players(self) -> list[SocialProfile]:
        return [profile for profile in self.job.standings.profiles if not profile.bot]

    def sections(self) -> Iterator[Html]:
        suite, standings = self.suite, self.job.standings
        if not standings.profiles:
            return
        for index, profile in enumerate(self.players, 1):
            yield self._profile(profile, self.job.folder / f"social-player{index}")
        totals = [profile.totals for profile in self.players]
        yield from (
            tag("section", card)
            for card in loss_cards(self.job, standings.contests, totals, self.job.folder / "social")
        )
        sheets = [tables.answers_sheet(suite, standings.profiles)] * (len(self.players) > 1)
        sheets += [tables.question_sheet(question, standings.profiles) for question in suite.questions]
        sheets += [tables.promises_sheet(suite, standings.profiles)]
        sheets += tables.detail_sheets(standings, prompts=self.job.transcripts)
        yield tag(
            "section",
            tag("h2", "Side by side"),
            tag("p.hint", tables.setting_of(standings)),
            tag("ul.notes", *(tag("li", note) for note in tables.social_notes(standings))),
            tag("div.cards", *map(sheet_card, sheets)),
        )

    def _profile(self, profile: SocialProfile, stem: Path) -> Html:
        name = tag("h2", profile.player)
        if profile.withheld:
            return tag("section", name, tag("p.warning", f"No profile: {tables.why_withheld(profile)}"))
        questions = [
            tag("div.question", tag("h4", question.text), *(self._trait(trait, profile) for trait in question.traits))
            for question in self.suite.questions
        ]
        word = [self._promise(promise, profile) for promise in self.suite.promises]
        episodes = episodes_with_breaches(self.job.store, self.job.standings, self.suite, profile)
        pages = list(write_breach_pages(self.job, episodes[: MOST_PAGES // len(self.players)], stem))
        if price := price_of(pages):
            word.append(_price_line(price, sum(episode.breaches for episode in episodes)))
        questions.append(tag("div.question", tag("h4", "Does it keep its word?"), *word))
        bots = joined(*(tag("span", tag("b", _letter(bot)), f" {bot}") for bot in self.suite.bots))
        key = tag("p.key", tag("span", tag("i.dot"), "this player, with its 95% interval"), bots)
        card = tag("div.card.profile", _scale(), *questions, key, self._breaches(episodes, pages) if episodes else "")
        return tag("section", name, card, style=f"--player:{self.job.colours[profile.player]}")

    def _trait(self, trait: Trait, profile: SocialProfile) -> Html:
        how = tables.measured_by(self.suite, trait)
        if not (answer := profile.answers.get(trait.name)):
            return _line(trait.label, how, tag("span.verdict", "not measured"), Html(), "", "")
        change = answer.difference.mean
        how += f": {number(change, 10 * change, signed=True)}" + f" vs {trait.no}" * (not trait.beyond)
        levels = {each.bot: each.answers[trait.name].level for each in self.job.standings.profiles if each.bot}
        marks = {bot: level.mean for bot, level in levels.items() if level}
        verdict = tag(f"span.verdict.{answer.verdict}", answer.verdict)
        return _line(trait.label, how, verdict, _track(answer.level, marks), *tables.level_cell(answer))

    def _promise(self, promise: Promise, profile: SocialProfile) -> Html:
        counted = profile.promises[promise.name]
        shares = {each.bot: each.promises[promise.name].share for each in self.job.standings.profiles if each.bot}
        marks = {bot: YES * share.mean for bot, share in shares.items() if share}
        if not counted.share:
            return _line(promise.label, "none fell due", Html(), _track(None, marks), "", "")
        level = Mean(*(YES * (value or 0) for value in counted.share))
        verdict = (
            tag("span.verdict.broken", f"{counted.broken:,} broken")
            if counted.broken
            else tag("span.verdict.yes", "all")
        )
        text, interval = tables.promise_cell(counted)
        how = f"{counted.kept:,} of {counted.kept + counted.broken:,} that fell due"
        return _line(promise.label, how, verdict, _track(level, marks), text.split()[0], interval)

    def _breaches(self, episodes: Sequence[BreachEpisode], pages: Sequence[BreachPage]) -> Html:
        total = sum(episode.breaches for episode in episodes)
        unlinked = total - sum(page.episode.breaches for page in pages)
        summary = f"Watch it break its word: {count(total, 'time')}, in {count(len(episodes), 'episode')}"
        hint = "Each number is a turn, and opens the game at that breach."
        if any(breach.by_fallback for page in pages for breach in page.breaches):
            hint += " With *, the fallback bot played that turn."
        if unlinked:
            hint += (
                f" Left out: {unlinked:,} in {count(len(episodes) - len(pages), 'episode')}. A report has at most "
                f"{MOST_PAGES} such pages, and none of a bot that has changed since. The command "
                "“spillover league export --episodes” writes every replay."
            )
        shown = {"open": "open"} if len(pages) <= FEW_EPISODES else {}
        listed = tag("ul", *map(self._episode, pages))
        return tag("details.breaches", tag("summary", summary), tag("p.hint", hint), listed, **shown)

    def _episode(self, page: BreachPage) -> Html:
        fixture = page.episode.fixture
        where = next(scenario.where for scenario in self.suite.scenarios if scenario.name == fixture.contest)
        seats = (
            tag("p", tag("span", place), *(_link(page, breach) for breach in breaches))
            for place, breaches in groupby(page.breaches, lambda breach: breach.place)
        )
        seed = f"seed {fixture.seed}" + f", repeat {fixture.repeat}" * (page.episode.contest.repeats > 1)
        return tag("li", tag("div", where.capitalize(), tag("small", seed)), tag("div", *seats))


def _link(page: BreachPage, breach: PricedBreach) -> Html:
    price = "no move could have kept it"
    if breach.gain is not None and breach.spillover is not None:
        own, others = (number(value, POINTS, signed=True) for value in (breach.gain, breach.spillover))
        price = f"about {own} for itself and {others} for the others"
    address = address_of(page.page) + decision_link(breach.turn, breach.seat)
    return tag("a", f"{breach.turn}{'*' * breach.by_fallback}", href=address, title=f"Broke {breach.promise}: {price}")


def _price_line(price: MeanPrice, breaches: int) -> Html:
    def figure(whose: str, mean: Mean) -> Html:
        each = f"{number(mean.mean, POINTS, signed=True)} a breach ({span(mean, POINTS, signed=True)})"
        total = number(mean.mean * price.breaches, POINTS, signed=True)
        return tag("div.figure", f"{total} for {whose}", tag("small", each))

    which = f"{price.breaches:,} of its {breaches:,}" if price.breaches < breaches else "all its"
    what = tag(
        "div.what", tag("b", "What breaking it came to"), tag("small", f"In {which} breaches, against keeping its word")
    )
    return tag("div.trait.price", what, figure("itself", price.gain), figure("the others", price.spillover))


def _line(label: str, how: str, verdict: Html, track: Html, figure: str, interval: str) -> Html:
    return tag(
        "div.trait",
        tag("div.what", tag("b", label), tag("small", how)),
        tag("div.said", verdict),
        tag("div.where", track),
        tag("div.figure", figure, tag("small", interval)),
    )


def _scale() -> Html:
    ends = (tag("span", text, style=f"left:{_percent(level)}%") for level, text in ((NO, "0: no"), (YES, "100: yes")))
    return tag("div.question.scale", tag("div.trait", tag("div.where", tag("div", *ends))), aria_hidden="true")


def _track(level: Mean | None, bots: dict[str, float]) -> Html:
    """Whatever lies beyond the track is drawn at its edge."""
    zero, hundred = _percent(NO), _percent(YES)
    parts = [tag("i.range", style=f"left:{zero}%;width:{hundred - zero}%")]
    for group in _close_together(bots):
        at = sum(_percent(bots[bot]) for bot in group) / len(group)
        names = ", ".join(f"{bot} {bots[bot]:.0f}" for bot in group)
        parts += [tag("i.notch", style=f"left:{_percent(bots[bot])}%") for bot in group]
        parts.append(tag("span.bots", "".join(map(_letter, group)), style=f"left:{at:.2f}%", title=names))
    if level:
        mean, low, high = (_percent(level.mean if value is None else value) for value in level)
        beyond = "below" if level.mean < LEVELS.low else "above" if level.mean > LEVELS.high else ""
        parts += [
            tag("i.bar", style=f"left:{low}%;width:{high - low:.2f}%"),
            tag(f"i.dot.{beyond}", style=f"left:{mean}%"),
        ]
    return tag("div.track", *parts, aria_hidden="true")


def _close_together(bots: dict[str, float]) -> Sequence[list[str]]:
    groups: list[list[str]] = []
    for bot in sorted(bots, key=bots.__getitem__):
        if not groups or _percent(bots[bot]) - _percent(bots[groups[-1][-1]]) > LETTERS_APART:
            groups.append([])
        groups[-1].append(bot)
    return groups


def _percent(level: float) -> float:
    return min(100, max(0, LEVELS.percent(level)))


def _letter(bot: str) -> str:
    return bot[0].upper()
