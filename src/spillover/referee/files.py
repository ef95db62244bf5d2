"""Keeping an episode's replay and transcript on disk as it is played, so that nothing paid for is lost."""

import time
from pathlib import Path

from spillover import replay
from spillover.errors import InputError
from spillover.game import Game
from spillover.match import AnyMatch
from spillover.referee.transcript import Entry, Transcript, read_transcript
from spillover.replay.names import claim_name, claim_unused, share_a_file, stem_of, transcript_path
from spillover.util.files import check_writable

SECONDS_WORTH_KEEPING = 1  # of programs' play, which is mostly quicker to repeat than to write down


class RecordFiles:
    """Without `out`, they get a new name here. A run that is cut short never replaces a finished game."""

    def __init__(self, game: Game, out: Path | None, source: Path | None = None, *, as_it_goes: bool = True) -> None:
        """`source` is the replay that is played on, if that is not `out`."""
        check_writable(out or Path(f"{game.name}.replay"))
        self.paths: list[Path] = []
        """Those last written: the transcript, unless only bots play, and the replay."""

        self.replay: Path | None = None
        """The absolute path of the replay last written."""

        self._game, self._out, self._sources = game, out, [*filter(None, dict.fromkeys([source, out]))]
        self._as_it_goes = as_it_goes
        self._growing = replay.GrowingReplay(game)
        self._unfinished: Path | None = None
        self._saved_at = time.monotonic()

    def entries_leading_to(self, match: AnyMatch) -> list[Entry]:
        """From the transcript of the source, or else of `out`, if there is one and the match is a part of it."""
        return next(filter(None, (self._entries_beside(source, match) for source in self._sources)), [])

    def _entries_beside(self, source: Path, match: AnyMatch) -> list[Entry]:
        try:
            whole = replay.read(source).match
        except InputError:
            return []
        turns = len(match.turns)
        played, kept = ([turn.decisions for turn in each.turns[:turns]] for each in (whole, match))
        if (whole.config, played) != (match.config, kept) or not transcript_path(source).exists():
            return []
        try:
            transcript = read_transcript(transcript_path(source), self._game, whole)
        except InputError as error:
            if self._out and share_a_file(source, self._out):
                raise InputError(f"{error} Playing on would replace it, so give the new replay another name.") from None
            return []
        return [
            entry.model_copy(update={"system": transcript.system_of(entry)})
            for entry in transcript.entries
            if entry.turn <= turns + (entry.type == "unplayed") and 0 <= entry.seat < self._game.seats
        ]

    def keep_up(self, match: AnyMatch, transcript: Transcript) -> None:
        """After a turn. A save waits for the disk, so programs' quick turns share one."""
        is_cheap = all(player.kind in ("bot", "code", "remote") for player in match.players)
        is_due = not is_cheap or time.monotonic() - self._saved_at > SECONDS_WORTH_KEEPING
        if self._as_it_goes and is_due and transcript.has_players and not match.done:
            try:
                self.save(match, transcript)
            finally:
                self._saved_at = time.monotonic()  # only now, or a slow save would make the next one due

    def save(self, match: AnyMatch, transcript: Transcript) -> None:
        """Each file is written even if the other cannot be."""
        path = self._out if self._out and is_finished(match) else self._path_until_finished(match)
        self.paths = []
        try:
            if transcript.has_players:
                (transcript.save if match.done else transcript.keep_up)(transcript_path(path))
                self.paths.append(transcript_path(path))
        finally:
            replay.write(path, match, self._growing.encode(match, {}))
            self.paths.append(path)
            self.replay = path.absolute()
        if self._unfinished not in (None, path):
            self._unfinished.unlink(missing_ok=True)
            transcript_path(self._unfinished).unlink(missing_ok=True)

    def _path_until_finished(self, match: AnyMatch) -> Path:
        if self._unfinished is None:
            if self._out is None:
                self._unfinished = claim_name(self._game, match.config)
            elif _holds_finished_game(self._out):
                self._unfinished = claim_unused(self._out.parent, f"{stem_of(self._out)}.unfinished")
            else:
                self._unfinished = self._out
        return self._unfinished


def is_finished(match: AnyMatch) -> bool:
    """By the game's own rules or clocks, whose endings have no cause."""
    return match.done and not (match.stop and match.stop.cause)


def _holds_finished_game(path: Path) -> bool:
    try:
        return is_finished(replay.read(path).match)
    except InputError:
        return False
