"""A table as one reader may know it. docs/protocols.md has what a program gets, and static/types.js a page's."""

import gzip
from base64 import b64encode
from dataclasses import dataclass

from spillover import replay
from spillover.match import AnyMatch, Json
from spillover.server.live_game import LiveGame
from spillover.server.remote_seat import RemoteSeat


@dataclass(frozen=True)
class Reader:
    seat: RemoteSeat | None = None
    """None for a spectator."""

    sees_all: bool = False
    """It has the spectator token."""


class Snapshots:
    def __init__(self, table: LiveGame) -> None:
        self._table, self._game = table, table.game
        self._packed: tuple[AnyMatch, str] | None = None

    def for_program(self, reader: Reader) -> Json:
        table, game, match = self._table, self._game, self._table.match
        is_over = table.phase == "over"
        seats: list[Json] = [
            {"alias": alias, "connected": table.is_connected(seat), "deciding": table.is_deciding(seat)}
            for seat, alias in enumerate(game.aliases(match))
        ]
        snapshot: Json = {
            "type": "table",
            "game": game.name,
            "phase": table.phase,
            "turn": len(match.turns) + (table.phase == "deciding"),
            "secondsLeft": table.seconds_left,
            **self._moment(reader, match),
        }
        if not (reader.sees_all or is_over):  # who sits where can be hidden
            return snapshot | {"seats": sorted(seats, key=lambda seat: seat["alias"])}
        snapshot["seats"] = [seat | _particulars(match, number) for number, seat in enumerate(seats)]
        snapshot["replay"] = self._replay(match)
        return snapshot | ({"results": game.results(match)} if is_over else {})

    def for_page(self, reader: Reader, log: range) -> Json:
        """`log` holds the played turns that this page has yet to be told of, from 1."""
        match, snapshot = self._table.match, self.for_program(reader)
        snapshot["id"] = self._table.id
        snapshot["stop"] = vars(match.stop) if match.stop else None
        snapshot["log"] = [self._log_entry(reader, match.at(turn)) for turn in log]
        return snapshot | ({"you": self._you(reader.seat, snapshot["view"])} if reader.seat else {})

    def _moment(self, reader: Reader, match: AnyMatch) -> Json:
        headline = self._game.headline(match)
        if not reader.seat:
            return {"headline": headline, "view": self._table.dialect.public_view(match)}
        view = self._game.view(match, reader.seat.number)
        return {"headline": headline, "view": view, "description": self._game.briefing.describe(view)}

    def _log_entry(self, reader: Reader, match: AnyMatch) -> Json:
        """Who hears a line is for the rules to say, through the view. Its speaker and the token know it anyway."""
        decisions, aliases = match.turns[-1].decisions, self._game.aliases(match)
        known = range(len(decisions)) if reader.sees_all else [reader.seat.number] if reader.seat else []
        said = [{"alias": aliases[seat], "text": decisions[seat].say} for seat in known if decisions[seat].say]
        entry = {"turn": len(match.turns), "said": said, **self._moment(reader, match)}
        return entry | ({"byFallback": decisions[reader.seat.number].source == "fallback"} if reader.seat else {})

    def _you(self, seat: RemoteSeat, view: Json) -> Json:
        table, match = self._table, self._table.match
        return {
            "alias": self._game.aliases(match)[seat.number],
            "deciding": table.is_deciding(seat.number),
            "problem": seat.problem,
            "schema": self._game.briefing.reply_schema(view),
            "form": seat.held.form,
            "notes": match.latest_notes(seat.number),
            "lapses": self._lapses(seat),
            "wasCorrected": any(last.corrected for last in match.decisions_of(seat.number)[-1:]),
        }

    def _lapses(self, seat: RemoteSeat) -> list[Json]:
        """The turns that have gone by since the seat last sent a move. The open one is among them once it is lost."""
        match, decided = self._table.match, self._table.decisions.get(seat.number)
        decisions = match.decisions_of(seat.number) + ([decided] if decided else [])
        lapses: list[Json] = []
        for turn in range(len(decisions), match.earlier[-1].last_turn if match.earlier else 0, -1):
            if not (cause := seat.drafts_played.get(turn) or decisions[turn - 1].cause):
                break
            lapses.append({"turn": turn, "cause": cause, "hadDraft": turn in seat.drafts_played})
        return lapses[::-1]

    def _replay(self, match: AnyMatch) -> str:
        if not self._packed or self._packed[0] is not match:
            data = gzip.compress(replay.encode(self._game, match, {}), compresslevel=1)
            self._packed = match, b64encode(data).decode()
        return self._packed[1]


def _particulars(match: AnyMatch, seat: int) -> Json:
    decisions = match.decisions_of(seat)
    return {
        "name": match.players[seat].name,
        "score": match.scores[seat],
        "fallbacks": sum(decision.source == "fallback" for decision in decisions),
        "say": decisions[-1].say if decisions else "",
    }
