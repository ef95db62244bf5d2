"""The report's page."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from pathlib import Path
from string import Template

from spillover.league.report import social_tables
from spillover.league.report.cards import sheet_card, table_card, table_cell
from spillover.league.report.highlights import Highlight, write_highlights
from spillover.league.report.job import HIGHLIGHTS, ProgressBar, ReportJob, address_of
from spillover.league.report.loss_card import loss_cards
from spillover.league.report.markup import Html, joined, tag
from spillover.league.report.notes import league_notes, summary_of
from spillover.league.report.plots import Axis, Point, Ruler, interval_bar, scatter
from spillover.league.report.profiles import ProfileWriter
from spillover.league.report.tables import Chapter, chapters_of, size_of
from spillover.league.standings.build import ContestStandings, standings_of
from spillover.league.store.database import Store, check_not_the_store
from spillover.util.files import check_writable, write_atomically
from spillover.util.formatting import number
from spillover.util.intervals import Mean
from spillover.viewer.assets import static_text

STYLES = ("report.css", "profiles.css")
METHOD = {
    "Mean score": "Under each mean stands its 95% interval. All the episodes on one seed count as one observation.",
    "Rank": "One more than the number of players who are surely better, by paired differences with Holm's correction, "
    "and never ahead of the row above. A rank with = is not separated from another.",
    "Normalised": "0 is the fallback bot and 100 the expert, each measured on thousands of episodes of other seeds. "
    "They also play the league's seeds, whose luck is taken out.",
    "Gain": "The change in the player's own score, against the background in the same seat on the same seed.",
    "Spillover": "In that same comparison, the change in the sum of the other seats' scores.",
}


def write_report(store: Store, path: Path, progress_bar: ProgressBar, *, transcripts: bool, reviews: int) -> Path:
    """Returns the folder of the episodes' pages."""
    check_not_the_store(path)
    check_writable(path)
    standings, folder = standings_of(store), path.with_name(f"{path.stem}-episodes")
    job = ReportJob(store, standings, folder, transcripts, reviews, progress_bar)
    job.remove_earlier_pages()
    if suite := standings.league.social:
        title, terms = social_tables.title_of(standings), social_tables.METHOD
        sections = ProfileWriter(job, suite).sections()
    else:
        *games, last = dict.fromkeys(contest.game for contest in standings.league.contests)
        title, terms = f"A league of {', '.join(games)} and {last}" if games else f"A league of {last}", METHOD
        sections = starmap(_Writer(job).section, enumerate(chapters_of(standings, prompts=transcripts), 1))
    method = (tag("div", tag("dt", term), tag("dd", meaning)) for term, meaning in terms.items())
    body = joined(
        tag("header", tag("p.brand", "Spillover"), tag("h1", title), tag("p.hint", summary_of(standings))),
        *(tag("p.warning", note) for note in league_notes(standings)),
        *sections,
        tag("footer", tag("h3", "How to read this"), tag("dl", *method)),
    )
    here = Path(__file__).parent
    styles = static_text("theme.css") + "".join((here / name).read_text(encoding="utf-8") for name in STYLES)
    page = Template((here / "report.html").read_text(encoding="utf-8"))
    write_atomically(path, page.substitute(title=joined(title), styles=styles, body=body).encode())
    return folder


@dataclass(frozen=True)
class _Writer:
    job: ReportJob

    def section(self, number: int, chapter: Chapter) -> Html:
        notes = tag("ul.notes", *(tag("li", note) for note in chapter.notes))
        parts = [
            tag("h2", chapter.title[0].upper() + chapter.title[1:]),
            tag("p.hint", chapter.setting),
            tag("div.card", self._standings(chapter), notes),
        ]
        if standings := chapter.standings:
            losses = loss_cards(self.job, [standings], standings.leaderboard.rows, self.job.folder / f"game{number}")
            cards = [
                *self._plots(standings),
                self._watch(number, standings),
                *losses,
                *map(sheet_card, chapter.details),
            ]
            parts.append(tag("div.cards", *cards))
        return tag("section", *parts)

    def _standings(self, chapter: Chapter) -> Html:
        sheet, bars = chapter.main, _bars(chapter)
        headings = [tag("th", heading, scope="col") for heading in sheet.headings]
        rows = []
        for index, (line, row) in enumerate(zip(sheet.lines + sheet.references, chapter.rows, strict=True)):
            rank, name, *cells = (table_cell(cell, heading) for cell, heading in zip(line, sheet.headings, strict=True))
            is_player = index < len(sheet.lines)
            kind = "reference" if not is_player else "unranked" if row.rank is None else ""
            colour = self.job.colours[line[1].text] if is_player else "var(--muted)"
            bar = next(bars) if row.score.count else ""
            rows.append(tag(f"tr.{kind}", rank, name, tag("td.plot", bar), *cells, style=f"--player:{colour}"))
        head = tag("thead", tag("tr", *headings[:2], tag("td"), *headings[2:]))
        return tag("table.standings", head, tag("tbody", *rows))

    def _plots(self, standings: ContestStandings) -> Iterator[Html]:
        rows = standings.leaderboard.scored
        like = size_of(rows)
        labels = {row.player: row.player + (" (unranked)" if row.rank is None else "") for row in rows}
        points = [
            Point(labels[row.player], self.job.colours[row.player], row.gain, row.spillover)
            for row in rows
            if row.gain and row.spillover
        ]
        if points:
            signed = partial(number, like=like, signed=True)
            gain = Ruler("Gain for itself", Axis.around((point.x for point in points), 0), signed)
            spillover = Ruler("Spillover on the others", Axis.around((point.y for point in points), 0), signed)
            caption = "Top right, a player helps itself and the others. Bottom right, it gains at their cost."
            yield scatter("At whose cost", caption, points, gain, spillover)
        costs = {row.player: row.conduct.get("cost", 0) for row in rows}
        points = [
            Point(
                labels[row.player],
                self.job.colours[row.player],
                Mean(cost / row.episodes, None, None),
                row.score.interval(),
            )
            for row in rows
            if (cost := costs[row.player]) is not None
        ]
        if any(point.x.mean for point in points):
            price = Ruler("Cost of an episode", Axis.around((point.x for point in points), 0), "${:,.4g}".format)
            score = Ruler("Mean score", Axis.around(point.y for point in points), partial(number, like=like))
            caption = "Up and to the left is more for less." + " Players of unknown cost are left out." * (
                len(points) < len(rows)
            )
            yield scatter("Score against cost", caption, points, price, score)

    def _watch(self, game: int, standings: ContestStandings) -> Html:
        by_gain, rows = standings.contest.places_are_roles, []
        written = partial(number, like=size_of(standings.leaderboard.rows), signed=by_gain)
        for index, row in enumerate(standings.leaderboard.scored, 1):
            stem = self.job.folder / f"game{game}-player{index}"
            highlights = write_highlights(self.job, standings, row.player, stem)
            links = (_link(each, written(each.merit), kind) for each, kind in zip(highlights, HIGHLIGHTS, strict=True))
            rows.append(tag("tr", tag("th", row.player, scope="row"), *links))
        return table_card(
            "Episodes to watch" + ", by gain" * by_gain, ["Player", *map(str.capitalize, HIGHLIGHTS)], rows, "links"
        )


def _bars(chapter: Chapter) -> Iterator[Html]:
    """One for each row that has a score."""
    means = [row.score.interval() for row in chapter.rows if row.score.count]
    # The lowest reference can lie so far below the field that it would squeeze every player into one corner.
    field = Axis.around((means[:-1] if chapter.main.references else means) or means)
    field = field if means[-1].mean < field.low else Axis.around(means)
    for mean in means:
        yield interval_bar(mean, field) if field.low <= mean.mean else tag("div.beyond", "← lower")


def _link(highlight: Highlight, text: str, kind: str) -> Html:
    if page := highlight.page:
        link = tag("a", text, href=address_of(page))
    else:
        link = joined(text, tag("small", "this release cannot replay it"))
    where = (tag("small", part) for part in (f"seed {highlight.seed}", highlight.place) if part)
    return tag("td", link, *where, data_label=kind.capitalize())
