"""Showing a game as it goes, and how it ended."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console

from spillover.cli.output import say, score_text, warn
from spillover.cli.sheets import print_sheet
from spillover.game import Game
from spillover.match import AnyMatch
from spillover.referee.transcript import UNKNOWN
from spillover.referee.turns import Referee, Watcher
from spillover.seats.usage import Usage, dollars
from spillover.util.formatting import share
from spillover.util.sheet import Sheet
from spillover.util.terminal import one_line


class Commentary(Watcher):
    def __init__(self, game: Game, console: Console) -> None:
        self._game, self._console = game, console

    def turn_opened(self, match: AnyMatch) -> None:
        if len(match.turns) == (match.earlier[-1].last_turn if match.earlier else 0):
            # A person who knew the seed could work out all that is hidden.
            seed = "" if _has_person(match) else f", seed {match.config.seed}"
            say(f"{self._game.name} ({match.config.variant}{seed})", style="bold", console=self._console)

    def turn_played(self, match: AnyMatch) -> None:
        say(self._game.headline(match), console=self._console)
        if not _has_person(match):  # who hears talk is for the rules to say, and a person's view shows it
            for alias, decision in zip(self._game.aliases(match), match.turns[-1].decisions, strict=True):
                if decision.say:
                    say(f"    {alias}: {one_line(decision.say)}", style="cyan", console=self._console)

    def notice(self, text: str) -> None:
        warn(one_line(text))


def _has_person(match: AnyMatch) -> bool:
    return any(player.kind == "human" for player in match.players)


def conclude(referee: Referee, console: Console, print_json: Callable[[object], None] | None) -> None:
    """Write the files and show the scores. Either is done even if the other fails."""
    match = referee.match
    try:
        referee.save()
    finally:
        paths = referee.files.paths if referee.files else []
        if match.turns or paths or not (match.stop and match.stop.cause):
            print_scores(referee, console)
            print_paths(paths, console)
            if print_json:
                print_json(referee.game.results(match))
        else:
            say(f"Nothing was played ({match.stop.cause}), so nothing is written.", console=console)


def print_scores(referee: Referee, console: Console) -> None:
    match = referee.match
    rows = [
        {"Seat": seat, "Plays": alias, "Player": match.players[seat].name, "Score": score_text(match.scores[seat])}
        | _conduct(referee, seat)
        for seat, alias in enumerate(referee.game.aliases(match))
    ]
    headings = max(map(list, rows), key=len)
    say("", console=console)
    print_sheet(Sheet.plain(headings, ([row.get(heading, "") for heading in headings] for row in rows), 3), console)
    if (unsettled := sum(map(referee.transcript.usage, range(len(rows))), Usage()).unsettled) != 0:
        say(f"Calls that never returned may have cost more: up to {dollars(unsettled)}.", console=console)
    if match.stop:
        say(f"Ended early: {match.stop.cause or match.stop.ending}.", console=console)


def _conduct(referee: Referee, seat: int) -> dict[str, object]:
    if not referee.transcript.has_players:
        return {}
    decisions = referee.match.decisions_of(seat)[referee.transcript.header.first_turn - 1 :]
    usage = referee.transcript.usage(seat)
    idle = sum(decision.idle and decision.source in ("player", "retry") for decision in decisions)
    cells: dict[str, object] = {
        "Retries": sum(len(entry.attempts) > 1 for entry in referee.transcript.of_seat(seat)),
        "Fallbacks": sum(decision.source == "fallback" for decision in decisions),
        "No order": share(idle / max(1, len(decisions))),
    }
    if referee.seats[seat].kind == "model":
        for heading, tokens in ("Tokens in", usage.input_tokens), ("Tokens out", usage.output_tokens):
            cells[heading] = UNKNOWN if tokens is None else f"{tokens:,}"
        cells["Cost"] = UNKNOWN if usage.cost is None else f"${usage.cost:.4f}"
    return cells


def print_paths(paths: Sequence[Path], console: Console) -> None:
    for path in paths:
        say(f"{'Transcript' if path.name.endswith('.transcript.jsonl') else 'Replay'}: {path}", console=console)
