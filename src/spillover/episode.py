"""One episode, played a turn at a time."""

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spillover import replay
from spillover.errors import InputError, brief, unknown
from spillover.game import Game
from spillover.games import find_game
from spillover.match import AnyMatch, Decision, Json, Match, Player, Stop
from spillover.replay.names import claim_name
from spillover.replies.open_turn import decision_or_fallback
from spillover.reply_values import text_in
from spillover.util.validation import whole_number

LONGEST_CAUSE = 200


class Episode:
    """One episode of a game. Its course depends on the config and the replies alone."""

    def __init__(
        self, game: str, *, variant: str | None = None, seed: int | None = None, config: Mapping[str, Any] | None = None
    ) -> None:
        self._rules = find_game(game)
        settings = self._rules.config.resolve(config, variant=variant, seed=seed)
        self._match: AnyMatch = Match.start(self._rules.engine, settings)
        self._as_recorded: Json = {}
        self._file: Path | None = None

    @property
    def game(self) -> str:
        return self._rules.name

    @property
    def seats(self) -> int:
        """How many seats the game has."""
        return self._rules.seats

    @property
    def config(self) -> Json:
        """The resolved config, with the seed."""
        resolved: Json = self._match.config.resolved()
        return resolved

    @property
    def constants(self) -> Json:
        """Every public number of the rules."""
        return self._rules.briefing.constants(self._match.config)

    @property
    def players(self) -> tuple[Player, ...]:
        return self._match.players

    @property
    def turn(self) -> int:
        """How many turns have been played."""
        return len(self._match.turns)

    @property
    def done(self) -> bool:
        return self._match.done

    @property
    def scores(self) -> list[float]:
        """By seat, as things stand."""
        return self._match.scores

    @property
    def hashes(self) -> list[str]:
        """The state's hash after each tick so far, as 16 hex digits."""
        return [f"{value:016x}" for value in self._match.hashes]

    @property
    def decisions(self) -> list[tuple[Decision, ...]]:
        """By turn, then by seat."""
        return [turn.decisions for turn in self._match.turns]

    @property
    def stop_cause(self) -> str:
        """What was given to `stop`."""
        return self._match.stop.cause if self._match.stop else ""

    def players_in(self, turn: int) -> tuple[Player, ...]:
        """Who played that turn, counting from 1. It differs from `players` in an episode that others played on."""
        return self._match.players_in(whole_number("The turn", turn, 1, self.turn))

    def view(self, seat: int) -> Json:
        """All that a seat may know now. The dict is the caller's own."""
        return self._rules.view(self._match, whole_number("The seat", seat, 0, self.seats - 1))

    def step(self, replies: Sequence[Mapping[str, Any] | str | None]) -> None:
        """Play a turn. Each seat has a reply object, a model's text, or None. The fallback plays for an invalid one."""
        self._check_running()
        if isinstance(replies, str | bytes) or not isinstance(replies, Sequence) or len(replies) != self.seats:
            raise InputError(f"A turn of {self.game} takes a list of {self.seats} replies, not {brief(replies)}.")
        match = _in_the_callers_hands(self._match)
        self._match = match.after([decision_or_fallback(self._rules, match, *seated) for seated in enumerate(replies)])

    def stop(self, cause: str = "", *, ending: str = "deadline") -> None:
        """End the episode now, scored as things stand. The cause goes into the replay."""
        self._check_running()
        if ending not in self._rules.stop_endings:
            raise unknown("ending", ending, self._rules.stop_endings)
        self._match = replace(self._match, stop=Stop(ending, text_in(cause)[:LONGEST_CAUSE]))

    def results(self) -> Json:
        """The game's results document. Its `reason` is empty until the episode is done."""
        return self._rules.results(self._match) | copy.deepcopy(self._as_recorded)

    def events(self) -> list[Json]:
        """All that has happened, hidden things included, in the game's own terms."""
        return self._rules.events(self._match)

    def clone(self) -> "Episode":
        return episode_of(self._rules, self._match, self._as_recorded, self._file)

    def at(self, turn: int) -> "Episode":
        """A playable copy, as the episode stood after that many turns."""
        return episode_of(self._rules, self._match.at(whole_number("The turn", turn, 0, self.turn)), file=self._file)

    def save(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Write the replay and return its path. A file that is named is replaced; a generated name is a new one."""
        data = replay.encode(self._rules, self._match, self._as_recorded)
        target = claim_name(self._rules, self._match.config) if path is None else Path(path)
        replay.write(target, self._match, data)
        return target

    def __reduce__(self) -> tuple[Any, ...]:
        # As a replay, because kernels cannot be pickled, and the layout of a state is no stable format.
        return _from_bytes, (replay.encode(self._rules, self._match, self._as_recorded),)

    def __copy__(self) -> "Episode":
        return self.clone()

    def __deepcopy__(self, memo: object) -> "Episode":
        return self.clone()

    def __repr__(self) -> str:
        progress = "done after" if self.done else "at"
        return f"<Episode of {self.game}, seed {self._match.config.seed}, {progress} turn {self.turn}>"

    def _repr_html_(self) -> str | None:
        """A finished episode shows itself in a notebook."""
        from spillover.viewer import notebook_html

        return notebook_html(self._rules, self._match, self._as_recorded) if self.done else None

    def _check_running(self) -> None:
        if self.done:
            raise InputError(f"This episode is finished, after {self.turn} turns. `at(turn)` gives a playable copy.")


def load(path: str | os.PathLike[str]) -> Episode:
    """The episode in a replay file, ours or an original's. ReplayError says why a file does not verify."""
    return _verified(replay.read(Path(path)), Path(path).absolute())


def episode_of(game: Game, match: AnyMatch, as_recorded: Json | None = None, file: Path | None = None) -> Episode:
    """The public face of a match. `file` is the replay that it comes from, beside which its transcript may lie."""
    episode = Episode.__new__(Episode)
    episode._rules, episode._match, episode._as_recorded, episode._file = game, match, as_recorded or {}, file
    return episode


def match_of(episode: Episode) -> AnyMatch:
    if not isinstance(episode, Episode):
        raise InputError(f"This takes an Episode, such as spillover.load(FILE) gives, not {brief(episode)}.")
    return episode._match


def file_of(episode: Episode) -> Path | None:
    return episode._file


def _in_the_callers_hands(match: AnyMatch) -> AnyMatch:
    """Whoever steps an episode that others have played takes their seats, or they would be credited with its turns."""
    nameless = tuple(Player(f"Player{seat + 1}") for seat in range(match.engine.seats))
    is_own = match.players == nameless or (not match.run and match.players == tuple(map(Player, match.config.players)))
    return match if is_own else match.taken_over(nameless)


def _from_bytes(data: bytes) -> Episode:
    return _verified(replay.decode(data))


def _verified(played: replay.Replay, file: Path | None = None) -> Episode:
    played.raise_for_mismatch()
    return episode_of(played.game, played.match, played.recording.as_recorded, file)
