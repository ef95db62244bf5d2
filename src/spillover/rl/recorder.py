"""The recent choices of learners and policies, from which an environment's episode is played again in full."""

from typing import Any

from spillover.bots.builtin import bot_decision
from spillover.bots.sides import Sides
from spillover.match import AnyMatch, Decision, Match, Player
from spillover.rl.encoding import Choices, Encoder, name_of

LEARNER_NAME = "learner"


class Recorder:
    """Stepping keeps no hashes and no history. They follow from the seed and the choices, when someone asks."""

    def __init__(self, encoder: Encoder, sides: Sides) -> None:
        self._encoder, self._sides = encoder, sides
        self._steps: list[Choices] = []
        self._forgotten = 0
        self._matches: dict[int, tuple[tuple[int, int], AnyMatch]] = {}  # so that a frame costs one turn, not all

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_matches": {}}

    def add(self, choices: Choices) -> None:
        self._steps.append(choices)

    def keep_last(self, steps: int) -> None:
        surplus = len(self._steps) - steps
        del self._steps[:surplus]
        self._forgotten += surplus

    def match(self, env: int, seed: int, turns: int) -> AnyMatch:
        """The match that this environment began with that seed, that many steps ago."""
        first = len(self._steps) - turns
        key = seed, self._forgotten + first
        known, match = self._matches.get(env, (None, None))
        if match is None or known != key:
            match = self._start(seed)
        for choices in self._steps[first + len(match.turns) :]:
            match = match.after([self._decision(match, seat, choices[env]) for seat in range(match.engine.seats)])
        self._matches[env] = key, match
        return match

    def _start(self, seed: int) -> AnyMatch:
        game = self._encoder.game
        players = [self._player(seat) for seat in range(game.seats)]
        return Match.start(game.engine, self._encoder.config.model_copy(update={"seed": seed}), players)

    def _player(self, seat: int) -> Player:
        opponent = self._sides.opponents.get(seat)
        if isinstance(opponent, str):
            return Player(opponent, "bot", bot=opponent)
        return Player(LEARNER_NAME if opponent is None else name_of(opponent))

    def _decision(self, match: AnyMatch, seat: int, choices: Choices) -> Decision:
        game = self._encoder.game
        if seat in self._sides.bots:
            return bot_decision(game, self._sides.bots[seat], match, seat)
        seen, chosen = game.read_view(game.view(match, seat)), choices[self._sides.encoded.index(seat)]
        return game.read_reply(match, seat, self._encoder.reply(seen, chosen))
