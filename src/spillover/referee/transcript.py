"""The private record of how each decision was reached: JSON Lines, kept beside the replay and apart from it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import ValidationError, field_serializer, field_validator
from pydantic.alias_generators import to_camel

from spillover.errors import InputError, InvalidReplyError, brief
from spillover.game import Game
from spillover.match import AnyMatch, Decision, Json, PlayerKind, Source
from spillover.replay.chats import JsonRecord
from spillover.replay.container import json_object
from spillover.seats.base import Attempt
from spillover.seats.prompts import view_as_text
from spillover.seats.usage import Usage
from spillover.util.files import append, read_text, write_atomically
from spillover.util.validation import explain

FORMAT_VERSION = 1
LONGEST_TRANSCRIPT = 256 * 2**20
UNKNOWN = "unknown"
_KEYS = {name: to_camel(name) for name in vars(Attempt())}
_AMOUNTS = [_KEYS[name] for name in vars(Usage())]


class SeatHeader(JsonRecord):
    seat: int
    name: str
    kind: PlayerKind
    system: str | None


class Header(JsonRecord):
    type: Literal["header"] = "header"
    format: int = FORMAT_VERSION
    game: str
    run: str = ""
    config: Json
    briefing_version: int
    seats: list[SeatHeader]
    first_turn: int = 1
    """Of these seats' players, in an episode that they played on."""


class Entry(JsonRecord, strict=False):
    """One seat's turn. If it is `unplayed`, the run ended first, but its tries may still have cost something."""

    type: Literal["decision", "unplayed"]
    turn: int
    seat: int
    source: Source | None = None
    cause: str | None = None
    latency_ms: int | None = None
    attempts: list[Attempt]
    system: str | None = None
    """The system message of a player from before the header's."""

    def line(self) -> Json:
        return self.model_dump(by_alias=True, exclude_unset=True)

    @field_validator("attempts", mode="before")
    @classmethod
    def _read_unknowns(cls, attempts: Any) -> Any:
        for attempt in attempts if isinstance(attempts, list) else ():
            if isinstance(attempt, dict):
                attempt |= {key: None for key in _AMOUNTS if attempt.get(key) == UNKNOWN}
        return attempts

    @field_serializer("attempts")
    def _write_unknowns(self, attempts: list[Attempt]) -> list[Json]:
        lines = []
        for attempt in attempts:
            line = {_KEYS[name]: value for name, value in vars(attempt).items()}
            unanswered = attempt.unsettled != 0 and attempt.output is None  # its zeros are no counts
            unknown = [key for key in _AMOUNTS if line[key] is None or (unanswered and not line[key])]
            lines.append(line | dict.fromkeys(unknown, UNKNOWN))
        return lines


class _Saved(NamedTuple):
    path: Path
    size: int
    entries: int


@dataclass
class Transcript:
    header: Header
    entries: list[Entry]
    earlier: Sequence[Entry] = ()
    """Those that a run was handed with the match that it plays on. They are written, but not counted as its own."""

    _saved: _Saved | None = field(default=None, repr=False, compare=False)

    @classmethod
    def start(cls, game: Game, match: AnyMatch, system_prompts: Sequence[str | None], earlier: Sequence[Entry]) -> Self:
        seats = [
            SeatHeader(seat=seat, name=player.name, kind=player.kind, system=system)
            for seat, (player, system) in enumerate(zip(match.players, system_prompts, strict=True))
        ]
        config, version = match.config.resolved(), game.briefing.version
        header = Header(game=game.name, run=match.run, config=config, briefing_version=version, seats=seats)
        return cls(header.model_copy(update={"first_turn": len(match.turns) + 1}), [], earlier)

    @classmethod
    def from_lines(cls, lines: Sequence[Json]) -> Self:
        return cls(Header.model_validate(lines[0]), [Entry.model_validate(line) for line in lines[1:]])

    def lines(self) -> list[Json]:
        return [self.header.model_dump(by_alias=True), *map(Entry.line, (*self.earlier, *self.entries))]

    @property
    def has_players(self) -> bool:
        """Any but built-in bots, which have no entries."""
        return bool(self.earlier) or any(seat.kind != "bot" for seat in self.header.seats)

    def system_of(self, entry: Entry) -> str | None:
        return self.header.seats[entry.seat].system if entry.turn >= self.header.first_turn else entry.system

    def add(self, turn: int, seat: int, decision: Decision | None, attempts: list[Attempt]) -> None:
        if self.header.seats[seat].kind != "bot":
            played = {key: getattr(decision, key) for key in ("source", "cause", "latency_ms")} if decision else {}
            kind: Any = "decision" if decision else "unplayed"
            self.entries.append(Entry(type=kind, turn=turn, seat=seat, attempts=attempts, **played))

    def of_seat(self, seat: int) -> list[Entry]:
        return [entry for entry in self.entries if entry.seat == seat]

    def attempts(self, seat: int) -> list[Attempt]:
        return [attempt for entry in self.of_seat(seat) for attempt in entry.attempts]

    def usage(self, seat: int) -> Usage:
        return sum((attempt.usage for attempt in self.attempts(seat)), Usage())

    def save(self, path: Path) -> None:
        write_atomically(path, data := _json_lines(self.lines()))
        self._saved = _Saved(path, len(data), len(self.entries))

    def keep_up(self, path: Path) -> None:
        """As `save`, but to the file that it last wrote it only adds the entries since."""
        saved = self._saved
        if saved and saved.path == path and path.is_file() and path.stat().st_size == saved.size:
            append(path, data := _json_lines(map(Entry.line, self.entries[saved.entries :])))
            self._saved = _Saved(path, saved.size + len(data), len(self.entries))
        else:
            self.save(path)


def _json_lines(lines: Iterable[Json]) -> bytes:
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode()


def read_transcript(path: Path, game: Game, match: AnyMatch) -> Transcript:
    """It must be the transcript of this very match."""
    lines, texts = [], read_text(path, LONGEST_TRANSCRIPT).split("\n")
    if not match.done and texts[-1].startswith("{") and json_object(texts[-1]) is None:
        texts.pop()  # its process was killed while it added this line, whose turn the replay does not hold yet
    for number, text in enumerate(texts, 1):
        if (line := json_object(text) if text.strip() else {}) is None:
            raise InputError(f"{path} is not a transcript: line {number} is not a JSON object.")
        lines += [line] if line else []
    if not lines or lines[0].get("type") != "header":
        raise InputError(f"{path} is not a transcript: it has no header.")
    if lines[0].get("format") != FORMAT_VERSION:
        raise InputError(f"{path} has format {brief(lines[0].get('format'))}. It needs a newer Spillover.")
    try:
        transcript = Transcript.from_lines(lines)
    except ValidationError as error:
        raise InputError(f"{path} is damaged. {explain(error, 'key')}") from None
    for difference in _differences(transcript, game, match):
        raise InputError(f"{path} is the transcript of another episode: {difference} from the replay's.")
    return transcript


def _differences(transcript: Transcript, game: Game, match: AnyMatch) -> Iterator[str]:
    """The run's name settles it, but for a copy that was played on differently, and for files that name no run."""
    header = transcript.header
    if (header.game, header.config) != (game.name, match.config.resolved()):
        yield "its game or config differs"
    if header.run != match.run:
        yield "its run differs"
    if len(header.seats) != game.seats or any(
        seat.kind != "remote" and (seat.name, seat.kind) != (player.name, player.kind)  # a remote one says so later
        for seat, player in zip(header.seats, match.players, strict=False)
    ):
        yield "its players differ"
    entries = {(entry.turn, entry.seat): entry for entry in transcript.entries if entry.type == "decision"}
    # A process that is killed between the two files leaves its transcript ahead, by all the turns that share a save.
    if match.done and max((turn for turn, _ in entries), default=0) > len(match.turns):
        yield "its length differs"
    for turn in range(len(match.turns)):
        for seat, decision in enumerate(match.turns[turn].decisions):
            entry = entries.get((turn + 1, seat))
            is_due = turn + 1 >= header.first_turn and header.seats[seat].kind != "bot"
            if not _leads_to(entry, decision, game, match.at(turn)) if entry else is_due:
                yield f"seat {seat}'s decision in turn {turn + 1} differs"


def _leads_to(entry: Entry, decision: Decision, game: Game, before: AnyMatch) -> bool:
    if (entry.source, entry.cause, entry.latency_ms) != (decision.source, decision.cause, decision.latency_ms):
        return False
    if not entry.attempts:
        return True
    last, view = entry.attempts[-1], game.view(before, entry.seat)
    if last.prompt and view_as_text(view) not in last.prompt:
        return False
    # Only a bare object is sure to be read today as it was then.
    if decision.source == "fallback" or (reply := json_object(last.output or "")) is None:
        return True
    try:
        again = game.read_reply(before, entry.seat, reply)
    except InvalidReplyError:
        return True
    return again.corrected or again.idle or again.action == decision.action
