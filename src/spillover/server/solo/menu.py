"""The games that a browser may ask for. It can only pick from here, so it names no file, model or setting itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spillover.errors import unknown
from spillover.game import Game
from spillover.match import AnyMatch, Json, Match
from spillover.seats.spec import SeatChoice, SeatSpec
from spillover.server.host import OPEN

AS_NAMED = "as in the terminal"
OF_ONE_GAME = ("seed", "variant", "tokens")


class Start(NamedTuple):
    game: Game
    match: AnyMatch
    choices: Sequence[SeatChoice]
    """Seat 0 is the person's."""


@dataclass(frozen=True)
class Menu:
    games: Mapping[str, Game]

    named: Start | None = None
    """What the command asked for. Its opponents and `settings` are on offer for that game alone."""

    settings: Mapping[str, Any] = field(default_factory=dict)

    def start(self, name: str, variant: str, opponents: str) -> Start:
        """A game with a fresh seed. InputError for anything that is not on offer."""
        if name not in self.games:
            raise unknown("game", name, self.games)
        game = self.games[name]
        if variant not in _variants(game):
            raise unknown("variant", variant, _variants(game))
        if opponents not in (tables := self._tables(game)):
            raise unknown("opponent", opponents, tables)
        config = game.config.resolve(self._settings(game), variant=variant)
        return Start(game, Match.start(game.engine, config), tables[opponents])

    def offer(self, playing: Start | None) -> Json:
        """For a page, whose form opens on what is being played."""
        return {"games": [*map(self._entry, self.games.values())], "playing": playing and self._choice_of(playing)}

    def _entry(self, game: Game) -> Json:
        def opponent(name: str, table: Sequence[SeatChoice]) -> Json:
            seats = ", ".join(SeatSpec.of(choice).name for choice in table[1:])
            return {"name": name, "summary": game.bots[name].summary if name in game.bots else f"Seats: {seats}."}

        return {
            "name": game.name,
            "summary": game.summary,
            "variants": [{"name": name, "summary": game.briefing.variants.get(name)} for name in _variants(game)],
            "opponents": [opponent(name, table) for name, table in self._tables(game).items()],
            "fallback": game.fallback_bot,
            "settings": self._settings(game),
        }

    def _choice_of(self, playing: Start) -> Json:
        opponents = next(name for name, table in self._tables(playing.game).items() if table == [*playing.choices])
        return {"game": playing.game.name, "variant": playing.match.config.variant, "opponents": opponents}

    def _tables(self, game: Game) -> dict[str, list[SeatChoice]]:
        tables: dict[str, list[SeatChoice]] = {bot: [OPEN, *[bot] * (game.seats - 1)] for bot in game.bots}
        if self.named and self.named.game is game and [*self.named.choices] not in tables.values():
            return {AS_NAMED: [*self.named.choices]} | tables
        return tables

    def _settings(self, game: Game) -> Json:
        given = self.settings if self.named and self.named.game is game else {}
        return {key: value for key, value in given.items() if key not in OF_ONE_GAME}


def _variants(game: Game) -> list[str]:
    """One that fixes the seed is the same game every time, and is meant for tests."""
    return [name for name, changes in game.config.variants.items() if "seed" not in changes]
