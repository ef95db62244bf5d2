"""Each of a league's exports, and what a terminal is told of it."""

from pathlib import Path

from rich.progress import track

from spillover.cli.output import err, say, warn
from spillover.league.export.chats import Selection, write_chats
from spillover.league.export.csv_files import write_spreadsheets
from spillover.league.export.files import INDEX, write_episodes, write_json_lines
from spillover.league.folder import LeagueResults
from spillover.league.store.database import reading
from spillover.util.formatting import count


def spreadsheets(folder: Path, out: Path) -> None:
    with reading(folder) as store:
        say(f"Wrote {' and '.join(map(str, write_spreadsheets(store, out)))}.")


def turns(folder: Path, out: Path, player: str | None, game: str | None, *, regret: bool) -> None:
    rows = LeagueResults(folder, warn).turns(player=player, game=game, regret=regret)
    written = write_json_lines(track(rows, "Decisions", console=err, transient=True, disable=not err.is_terminal), out)
    say(f"Wrote {count(written, 'decision')} to {out}.")


def episodes(folder: Path, out: Path, player: str | None, game: str | None) -> None:
    with reading(folder) as store:
        written = write_episodes(store, out, player, game)
    say(f"Wrote {count(written, 'episode')} to {out}. {INDEX} there lists them.")


def chats(folder: Path, out: Path, selection: Selection) -> None:
    with reading(folder) as store:
        done = write_chats(store, selection, out)
    say(
        f"Wrote {done.decisions:,} decisions to {out}, from the {done.chosen:,} of {done.seatings:,} seatings "
        f"whose gain is at least {selection.min_gain:g}."
    )
    if done.left_out:
        say(f"Left out {done.left_out:,} that the fallback made, or whose reply was too long to keep.")
