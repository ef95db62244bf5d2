"""The report's card of where players lose their points: a bar for each turn, and links to the worst decisions."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from spillover.errors import SpilloverError
from spillover.league.report.highlights import address_of
from spillover.league.report.job import ReportJob
from spillover.league.report.losses import WORST, BadMove, Losses, losses_in, some_appearances
from spillover.league.report.markup import Html, tag
from spillover.league.report.plots import Axis
from spillover.league.standings.build import ContestStandings
from spillover.league.standings.rows import Row
from spillover.util.formatting import count, number, span
from spillover.viewer import decision_link

MOST_PLAYERS = 12  # in one game


def loss_cards(job: ReportJob, contests: Sequence[ContestStandings], rows: Sequence[Row], stem: Path) -> Iterator[Html]:
    """One card, or none. Built-in bots are not reviewed, nor a player whose figures are withheld from the ranks."""
    players = [row.player for row in rows if row.conduct and row.can_be_ranked] if job.reviews else []
    appearances = {
        name: some_appearances(
            [each for each in contests if name in each.tallies], job.standings.seeds, name, job.reviews
        )
        for name in players[:MOST_PLAYERS]
    }
    if not appearances:
        return
    try:
        with job.progress_bar("Reviews", sum(len(each) + WORST for each in appearances.values())) as advance:
            found = {
                name: losses_in(job.store, each, stem.with_name(f"{stem.name}-player{at}"), job.transcripts, advance)
                for at, (name, each) in enumerate(appearances.items(), 1)
            }
    except SpilloverError as error:  # such as a game with no expert
        yield tag("div.card.wide", tag("h3", "Where the points are lost"), tag("p.hint", f"No reviews. {error}"))
        return
    yield _card(found, job.colours, len(players) - len(found), named_games=len(contests) > 1)


def _card(found: Mapping[str, Losses], colours: Mapping[str, str], left_out: int, *, named_games: bool) -> Html:
    first = next(iter(found.values()))
    whose = "the whole table, since a seat's own loss may be a gift" if first.in_a_dilemma else "the player"
    hint = (
        f"Each move is compared with that of the bot {first.reference} from the same view, by playing both out. "
        f"A bar is what a turn's move costs {whose}. One decision's figure also depends on what was hidden."
    )
    hint += f" Only the first {len(found)} players are reviewed, which leaves out {left_out}." * bool(left_out)
    values = [0.0, *(value for losses in found.values() for value in losses.by_turn)]
    axis = Axis(min(values), max(values)) if any(values) else Axis(0, 1)
    like = 10 * max(abs(losses.total.mean) for losses in found.values())
    lines = (
        tag(
            "div.losses",
            tag(
                "div",
                tag("b", name),
                tag("p", _in_words(losses, like)),
                tag("small", f"From {count(losses.episodes, 'episode')}"),
            ),
            _bars(losses, axis, like),
            tag("ul", *(_bad_move(move, like, named_games) for move in losses.worst))
            if losses.worst
            else tag("p.hint", "No decision stands out."),
            style=f"--player:{colours[name]}",
        )
        for name, losses in found.items()
    )
    return tag("div.card.wide", tag("h3", "Where the points are lost"), tag("p.hint", hint), *lines)


def _in_words(losses: Losses, like: float) -> str:
    total, turns = losses.total, losses.costliest_turns
    if not losses.by_turn.any():
        return f"Plays as {losses.reference} does."
    amount = f"{number(total.mean, like)} an episode ({span(total, like)})"
    if (total.mean if total.low is None else total.low) <= 0:
        return f"No sure loss: {amount}."
    when = f"turns {turns[0]} to {turns[-1]}" if len(turns) > 1 else f"turn {turns[0]}"
    return f"Loses {amount}, half of it in {when}."


def _bars(losses: Losses, axis: Axis, like: float) -> Html:
    bars = []
    for turn, loss in enumerate(losses.by_turn, 1):
        low, high = sorted(map(axis.percent, (0, loss)))
        bar = tag("i" if loss > 0 else "i.won", style=f"bottom:{low}%;height:{high - low:.2f}%")
        bars.append(tag("span", bar, title=f"Turn {turn}: {number(loss, like)}"))
    chart = tag("div.turns", *bars, style=f"--zero:{axis.percent(0)}%", role="img", aria_label="Points lost, by turn")
    return tag("div", chart, tag("p.ends", tag("small", "turn 1"), tag("small", str(len(bars)))))


def _bad_move(move: BadMove, like: float, named_games: bool) -> Html:
    contest, fixture, place = move.appearance
    address = address_of(move.page) + decision_link(move.turn, move.seat)
    where = [contest.label] * named_games + [contest.place_names[place], f"seed {fixture.seed}"]
    link = tag("a", f"Turn {move.turn} loses {number(move.loss, like)} ({move.verdict})", href=address)
    return tag("li", link, tag("small", ", ".join(where)))
