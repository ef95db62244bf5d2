"""The report's card of where players lose their points: a bar for each turn, and links to the worst decisions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from spillover.errors import SpilloverError
from spillover.league.report.job import ReportJob, address_of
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
                name: losses_in(job, each, stem.with_name(f"{stem.name}-player{at}"), advance)
                for at, (name, each) in enumerate(appearances.items(), 1)
            }
    except SpilloverError as error:  # such as a game with no expert
        yield tag("div.card.wide", tag("h3", "Where the points are lost"), tag("p.hint", f"No reviews. {error}"))
        return
    yield _card(found, job.colours, len(players) - len(found), named_games=len(contests) > 1)


def _card(found: Mapping[str, Losses], colours: Mapping[str, str], left_out: int, *, named_games: bool) -> Html:
    first = next(iter(found.values()))
    hint = (
        f"Each move is compared with that of the bot {first.reference} from the same view, by playing both out. "
        f"{_what_a_bar_is(first)} One below the line is a gain, or noise. "
        "One decision's figure also depends on what was hidden."
    )
    hint += f" Only the first {len(found)} players are reviewed, which leaves out {left_out}." * bool(left_out)
    values = [0.0, *(value for losses in found.values() for value in losses.by_turn)]
    axis = Axis(min(values), max(values)) if any(values) else Axis(0, 1)
    turns = max(len(losses.by_turn) for losses in found.values())
    like = 10 * max(abs(losses.total.mean) for losses in found.values())
    lines = (
        tag(
            "div.losses",
            tag(
                "div",
                tag("b", name),
                tag("p", _in_words(losses, like)),
                tag("small", " · ".join(f"{role} {number(loss, like)}" for role, loss in losses.by_role.items())),
                tag("small", _sample(losses)),
            ),
            _bars(losses, axis, turns, like),
            tag("ul", *(_bad_move(move, like, named_games) for move in losses.worst))
            if losses.worst
            else tag("p.hint", "No decision stands out."),
            style=f"--player:{colours[name]}",
        )
        for name, losses in found.items()
    )
    return tag("div.card.wide", tag("h3", "Where the points are lost"), tag("p.hint", hint), *lines)


def _what_a_bar_is(losses: Losses) -> str:
    if losses.in_a_dilemma:
        return "A bar is what a turn's move costs the whole table, since a seat's own loss may be a gift."
    if losses.appearances[0].contest.format == "selfplay":
        return "A bar is what a turn's moves in all its seats cost the player. A link gives one seat's own loss."
    return "A bar is what a turn's move costs the player."


def _sample(losses: Losses) -> str:
    seats, episodes = len(losses.appearances), len({appearance.fixture for appearance in losses.appearances})
    return f"From {f'{seats} seats in ' * (seats > episodes)}{count(episodes, 'episode')}"


def _in_words(losses: Losses, like: float) -> str:
    total, turns = losses.total, losses.costliest_turns
    if not losses.by_turn.any():
        return f"Plays as {losses.reference} does."
    amount = f"{number(total.mean, like)} an episode ({span(total, like)})"
    if (total.mean if total.low is None else total.low) <= 0:
        return f"No sure loss: {amount}."
    when = f"turns {turns[0]} to {turns[-1]}" if len(turns) > 1 else f"turn {turns[0]}"
    return f"Loses {amount}, half of it in {when}."


def _bars(losses: Losses, axis: Axis, turns: int, like: float) -> Html:
    """All players' have the same axes, even if one's episodes ended early."""
    bars = []
    for turn, loss in zip_longest(range(1, turns + 1), losses.by_turn, fillvalue=0):
        low, high = sorted(map(axis.percent, (0, loss)))
        bar = tag("i" if loss > 0 else "i.won", style=f"bottom:{low}%;height:{high - low:.2f}%")
        bars.append(tag("span", bar, title=f"Turn {turn}: {number(loss, like)}"))
    chart = tag("div.turns", *bars, style=f"--zero:{axis.percent(0)}%", role="img", aria_label="Points lost, by turn")
    most = losses.by_turn.max()
    peak = f"most in turn {losses.by_turn.argmax() + 1}: {number(most, like)}" if most > 0 else ""
    return tag("div", chart, tag("p.ends", *(tag("small", text) for text in ("turn 1", peak, str(turns)))))


def _bad_move(move: BadMove, like: float, named_games: bool) -> Html:
    contest, fixture, place = move.appearance
    address = address_of(move.page) + decision_link(move.turn, move.seat)
    where = [contest.label] * named_games + [contest.place_names[place], f"seed {fixture.seed}"]
    link = tag("a", f"Turn {move.turn} loses {number(move.loss, like)} ({move.verdict})", href=address)
    return tag("li", link, tag("small", ", ".join(where)))
