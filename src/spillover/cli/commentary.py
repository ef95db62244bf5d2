"""Showing a game as it goes, and how it ended."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from spillover.cli.output import print_table, say, score_text, warn
from spillover.game import Game
from spillover.match import AnyMatch
from spillover.referee import Referee, Watcher
from spillover.terminal import one_line
from spillover.transcript import UNKNOWN


class Commentary(Watcher):
    def __init__(self, game: Game, console: Console) -> None:
        self._game, self._console = game, console

    def turn_opened(self, match: AnyMatch) -> None:
        if not match.turns:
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


def print_scores(referee: Referee, console: Console) -> None:
    match, kinds = referee.match, {seat.kind for seat in referee.seats}
    headings = ["Seat", "Plays", "Player", "Score"]
    headings += ["Retries", "Fallbacks"] if kinds != {"bot"} else []
    headings += ["Tokens in", "Tokens out", "Cost"] if "model" in kinds else []
    rows = []
    for seat, (alias, player) in enumerate(zip(referee.game.aliases(match), match.players, strict=True)):
        retries = sum(len(line["attempts"]) > 1 for line in referee.transcript.lines[1:] if line["seat"] == seat)
        sources = Counter(decision.source for decision in match.decisions_of(seat))
        row = [seat, alias, player.name, score_text(match.scores[seat]), retries, sources["fallback"]]
        usage = referee.transcript.usage(seat)
        amounts = zip((usage.input_tokens, usage.output_tokens, usage.cost), ("{:,}", "{:,}", "${:.4f}"), strict=True)
        row += [
            "" if player.kind != "model" else UNKNOWN if value is None else form.format(value)
            for value, form in amounts
        ]
        rows.append(row[: len(headings)])
    say("", console=console)
    print_table(headings, rows, words=3, console=console)
    say("", console=console)
    if match.stop:
        say(f"Ended early: {match.stop.cause or match.stop.ending}.", console=console)


def print_paths(paths: Sequence[Path], console: Console) -> None:
    for label, path in reversed([*zip(("Replay", "Transcript"), paths, strict=False)]):
        say(f"{label}: {path}", console=console)
