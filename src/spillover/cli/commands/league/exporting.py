"""Each of a league's exports, and what a terminal is told of it."""

from pathlib import Path

from spillover.cli.output import say, tracked, warn
from spillover.league.export.chats import Selection, write_chats
from spillover.league.export.csv_files import write_spreadsheets
from spillover.league.export.replay_files import INDEX, write_episodes
from spillover.league.folder import LeagueResults
from spillover.league.store.database import check_not_the_store, reading
from spillover.util.files import write_json_lines
from spillover.util.formatting import count


def spreadsheets(folder: Path, out: Path) -> None:
    with reading(folder) as store:
        say(f"Wrote {' and '.join(map(str, write_spreadsheets(store, out)))}.")


def turns(folder: Path, out: Path, player: str | None, game: str | None, *, regret: bool) -> None:
    rows = LeagueResults(folder, warn).turns(player=player, game=game, regret=regret)
    check_not_the_store(out)
    written = write_json_lines(out, tracked(rows, "Decisions"))
    say(f"Wrote {count(written, 'decision')} to {out}.")


def episodes(folder: Path, out: Path, player: str | None, game: str | None) -> None:
    with reading(folder) as store:
        written = write_episodes(store, out, player, game)
    say(f"Wrote {count(written, 'episode')} to {out}. {INDEX} there lists them.")


def chats(folder: Path, out: Path, selection: Selection) -> None:
    with reading(folder) as store:
        done = write_chats(store, selection, out)
    say(
        f"Wrote {count(done.decisions, 'decision')} to {out}, from the {done.chosen:,} of "
        f"{count(done.seatings, 'seating')} whose gain is at least {selection.min_gain:g}."
    )
    if done.left_out:
        say(f"Left out {done.left_out:,} that the fallback made, or whose reply was too long to keep.")
