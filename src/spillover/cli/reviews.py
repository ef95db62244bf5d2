"""A review in a terminal."""

import json
import shlex
from itertools import pairwise
from pathlib import Path

from spillover.analysis.reviewing import Review
from spillover.cli.sheets import paragraph, print_sheet
from spillover.episode import Episode, match_of
from spillover.games import find_game
from spillover.match import Json
from spillover.referee.start import SAME
from spillover.util.formatting import number
from spillover.util.sheet import Sheet
from spillover.util.terminal import one_line

WORST_SHOWN = 3
LEGEND = "Regret is the points that a move lost, and error its standard error. Spillover is what it gave the others."


def print_review(episode: Episode, review: Review, file: Path) -> None:
    aliases, seat, like = find_game(episode.game).aliases(match_of(episode)), review.seat, review.stakes
    paragraph(one_line(f"Seat {seat}, {aliases[seat]}: {_players_of(episode, seat)}"), style="bold")
    lines = [
        [
            row["turn"],
            ", ".join(filter(None, [row["verdict"], "by the fallback" * (row["source"] == "fallback")])),
            number(row["regret"], like),
            number(row["error"], like),
            number(row["spillover"], like, signed=True),
        ]
        for row in review
    ]
    regret, spillover = (sum(row[key] for row in review) for key in ("regret", "spillover"))
    total = ["All", "", number(regret, like), "", number(spillover, like, signed=True)]
    print_sheet(Sheet.plain(["Turn", "Verdict", "Regret", "Error", "Spillover"], [*lines, total], words=2))
    worst = _worst_of(review)
    for row in worst:
        paragraph(_loss_in(row, like), style="bold")
        for line in _moves_in(row, review.reference):
            paragraph(line, bullet="  ")
    for row in review:
        for breach in row["breaches"]:
            paragraph(f"Turn {row['turn']}: broke {breach['promise']}. {_price(breach, aliases, like)}")
    if worst:
        seats = f"--seat {SAME} " * seat + "--seat SEAT"
        again = f"spillover play --from {shlex.quote(str(file))} --turn {worst[0]['turn'] - 1} {seats}"
        paragraph(f"To try another player at turn {worst[0]['turn']}: {again}")
    paragraph("")
    for note in LEGEND, *review.notes:
        paragraph(note, style="dim")


def summary_of(review: Review) -> list[str]:
    """A few lines, for a reader with no terminal."""
    regret, spillover = (number(sum(row[key] for row in review), review.stakes) for key in ("regret", "spillover"))
    lines = [f"Review, against the bot {review.reference}: your moves lost {regret}, and gave the others {spillover}."]
    for row in _worst_of(review):
        lines.append(" ".join([_loss_in(row, review.stakes), *_moves_in(row, review.reference)]))
    return lines + review.notes


def _players_of(episode: Episode, seat: int) -> str:
    names = [episode.players_in(turn)[seat].name for turn in range(1, episode.turn + 1)] or [episode.players[seat].name]
    changes = (f"{now} from turn {turn}" for turn, (then, now) in enumerate(pairwise(names), 2) if now != then)
    return ", then ".join([names[0], *changes])


def _worst_of(review: Review) -> list[Json]:
    lost = (row for row in review if row["verdict"] and row["regret"] > 0)
    return sorted(lost, key=lambda row: -row["regret"])[:WORST_SHOWN]


def _loss_in(row: Json, like: float) -> str:
    return f"Turn {row['turn']}: {row['verdict']}, {number(row['regret'], like)} lost."


def _moves_in(row: Json, reference: str) -> list[str]:
    played, better = row["reply"], row["expert"]
    return [f"played: {_apart_from(better, played)}", f"{reference}: {_apart_from(played, better)}"]


def _apart_from(other: Json, reply: Json) -> str:
    return json.dumps({key: value for key, value in reply.items() if other.get(key) != value}, ensure_ascii=False)


def _price(breach: Json, aliases: list[str], like: float) -> str:
    if breach["gain"] is None:
        return "No move could have kept it."
    changes = zip(aliases, (number(change, like, signed=True) for change in breach["spillover_by_seat"]), strict=True)
    others = ", ".join(f"{alias} {change}" for alias, change in changes if change != "0") or "nothing"
    return f"For itself: {number(breach['gain'], like, signed=True)}. For the others: {others}."
