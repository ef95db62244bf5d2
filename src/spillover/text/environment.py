"""A game as Gymnasium would have it, but with chat messages for observations and a model's text for actions."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

import numpy as np

from spillover.bots.builtin import bot_decision
from spillover.bots.fallback import fallback_decision
from spillover.bots.sides import Seats, Sides, is_list
from spillover.episode import Episode, episode_of, match_of
from spillover.errors import InputError, brief, unknown
from spillover.game import Game
from spillover.games import find_game
from spillover.match import AnyMatch, Json, Match, Player
from spillover.replies.open_turn import OpenTurn
from spillover.seats.prompts import chat, system_prompt
from spillover.text.reward import INVALID, Grading, Position

TRAINING_SEEDS = range(2**24, 2**31)  # past the dev seeds that a league counts up to, and below its test seeds
REWARDS = ("advantage", "score")
LEARNER_NAME = "learner"


@dataclass
class TextEnv:
    """It holds only values that are never changed, so a copy of any depth plays on by itself."""

    game: str
    settings: Json
    sides: Sides
    has_seat_axis: bool
    system: str
    reward: str
    grading: Grading
    _next_seed: int | None = None
    _episode: Episode | None = None

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Any, Any]:
        """Without a seed, the next of a series that follows from the last one given."""
        game, seed = find_game(self.game), self._next_seed if seed is None else seed
        config = game.config.resolve(self.settings, seed=secrets.choice(TRAINING_SEEDS) if seed is None else seed)
        match: AnyMatch = Match.start(game.engine, config, players_of(game, self.sides))
        self._episode, self._next_seed = episode_of(game, match), Random(config.seed).choice(TRAINING_SEEDS)
        infos = [{"turn": 0, "score": match.scores[seat]} for seat in self.sides.learners]
        return self._messages(game, match), self._by_seat(infos)

    def step(self, text: str | Sequence[str]) -> tuple[Any, Any, bool, bool, Any]:
        """Play a turn. The fallback bot moves for an invalid reply, whose diagnosis is the `problem` in its info."""
        game, match, learners = find_game(self.game), match_of(self.episode()), self.sides.learners
        if match.done:
            raise InputError("The episode is over. Call reset() to begin the next.")
        texts = text if self.has_seat_axis else [text]
        if isinstance(texts, str) or not isinstance(texts, Sequence | np.ndarray) or len(texts) != len(learners):
            raise InputError(f"A step takes a list of {len(learners)} texts, one for each seat, not {brief(text)}.")
        turns = {seat: OpenTurn.of(game, match, seat, tries=1) for seat in learners}
        decisions = {seat: bot_decision(game, bot, match, seat) for seat, bot in self.sides.bots.items()}
        for (seat, turn), reply in zip(turns.items(), texts, strict=True):
            turn.take(checked_text(reply))
            decisions[seat] = turn.decision or fallback_decision(game, match, seat, turn.cause)
        after = match.after([decisions[seat] for seat in range(game.seats)])
        rewards, infos = zip(*(self._outcome(game, match, after, *turn) for turn in turns.items()), strict=True)
        self._episode = episode_of(game, after)
        return self._messages(game, after), self._by_seat(rewards), after.done, False, self._by_seat(infos)

    def episode(self) -> Episode:
        """The episode so far, to look into, review or save."""
        if self._episode is None:
            raise InputError("No episode has begun. Call reset() first.")
        return self._episode.clone()

    def _outcome(self, game: Game, before: AnyMatch, after: AnyMatch, seat: int, turn: OpenTurn) -> tuple[float, Json]:
        played = after.turns[-1].decisions
        info: Json = {"turn": len(after.turns), "score": after.scores[seat], "problem": turn.problem or None}
        info["corrected"] = bool(turn.decision) and played[seat].corrected
        if self.reward == "score":
            changes = [
                now - (then if before.turns else 0) for then, now in zip(before.scores, after.scores, strict=True)
            ]
            change = changes[seat] + self.grading.care * (sum(changes) - changes[seat])
            return change - (0 if turn.decision else self.grading.stakes * (1 + abs(self.grading.care))), info
        if not turn.decision:
            return INVALID, info | {"advantage": None, "spillover": None}
        position = Position(game, before, seat, [decision.action for decision in played], self.grading)
        advantage = position.advantage(played[seat].action)
        return position.reward(advantage, after), info | {"advantage": advantage.own, "spillover": advantage.others}

    def _messages(self, game: Game, match: AnyMatch) -> Any:
        return self._by_seat([chat(self.system, game.view(match, seat)) for seat in self.sides.learners])

    def _by_seat(self, values: Sequence[Any]) -> Any:
        return list(values) if self.has_seat_axis else values[0]


def text_env(
    game: str,
    *,
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    seat: Seats = 0,
    opponents: str | Sequence[str] | None = None,
    reward: Literal["advantage", "score"] = "advantage",
    care: float = 0.0,
    reference: str | None = None,
    rollouts: int | None = None,
    prompt: str = "",
    briefing: str | None = None,
) -> TextEnv:
    """An environment whose observations are a model seat's messages, and whose actions are its text.

    If `seat` is a list or "all", messages, texts, rewards and infos are lists in that order.
    """
    rules = find_game(game)
    settings = rules.config.resolve(config, variant=variant)
    if reward not in REWARDS:
        raise unknown("reward", reward, REWARDS)
    if reward == "score":  # it needs no reference, so a game with no expert can be trained on too
        reference = reference or rules.fallback_bot
    return TextEnv(
        game,
        settings.resolved(),
        sides_of_bots(rules, seat, opponents),
        is_list(seat) or isinstance(seat, str),
        system_prompt(rules, settings, prompt, briefing),
        reward,
        Grading.of(rules, settings, reference, rollouts, care),
        settings.seed if "seed" in settings.model_fields_set else None,
    )


def checked_text(reply: object) -> str:
    """Anything else is the caller's mistake, and must not be charged to the model."""
    if not isinstance(reply, str):
        raise InputError(f"A reply is a model's text, such as completion[0]['content'], not {brief(reply)}.")
    return reply


def sides_of_bots(game: Game, seat: Seats, opponents: str | Sequence[str] | None) -> Sides:
    sides = Sides.of(game, seat, opponents)
    if sides.policies:
        raise InputError("Opponents are built-in bots, by name. For a player of your own, add its seat to `seat`.")
    return sides


def players_of(game: Game, sides: Sides) -> list[Player]:
    bots = (sides.bots.get(seat) for seat in range(game.seats))
    return [Player(bot, "bot", bot=bot) if bot else Player(LEARNER_NAME, "model") for bot in bots]
