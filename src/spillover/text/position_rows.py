"""Single positions to train on, and their reward as a pure function."""

import base64
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any, Literal

from pydantic import BaseModel

from spillover.analysis.reviewing import MOST_ROLLOUTS
from spillover.bots.builtin import bot_decision, find_bot
from spillover.bots.sides import Sides
from spillover.config import SEED_RANGE, BaseConfig
from spillover.errors import InputError, brief, unknown
from spillover.game import Game
from spillover.games import find_game
from spillover.league.spec import SPLITS
from spillover.match import AnyMatch, Decision, Json, Match
from spillover.replies.open_turn import OpenTurn
from spillover.seats.prompts import chat, system_prompt
from spillover.study import study_of
from spillover.text.environment import TRAINING_SEEDS, checked_text, players_of, sides_of_bots
from spillover.text.reward import INVALID, Grading, Position
from spillover.util.validation import whole_number

SEEDS = {"train": TRAINING_SEEDS, "test": SPLITS["test"]}
MOST_POSITIONS = 100_000_000
POSITIONS_AN_EPISODE = 3
CHANCE_OF_A_NEW_BOT = 0.25  # in each turn of the seat's past, so that it holds good runs, bad runs and recoveries
LONGEST_POSITION = 2**20  # bytes, unpacked


class PackedPosition(BaseModel, strict=True, defer_build=True):
    """The JSON in a row's string. Talk is left out, since no reward depends on it."""

    format: Literal[1]
    game: str
    rules_version: str
    config: Json
    seat: int
    opponents: list[str]
    grading: Grading
    turns: list[list[tuple[int, ...]]]
    """The last is the turn to play. The seat's own action there means nothing."""


def positions(
    game: str,
    count: int,
    *,
    seed: int = 0,
    split: Literal["train", "test"] = "train",
    variant: str | None = None,
    config: Mapping[str, Any] | None = None,
    opponents: str | Sequence[str] | None = None,
    care: float = 0.0,
    reference: str | None = None,
    rollouts: int | None = None,
    prompt: str = "",
    briefing: str | None = None,
) -> Iterator[Json]:
    """Rows with a `prompt`, which is a model seat's messages, and a `position` for `grade`, which no model may see.

    `seed` decides which are drawn. The two splits never share an episode, whatever the seeds.
    """
    rules = find_game(game)
    settings = rules.config.resolve(config, variant=variant)
    if not isinstance(split, str) or split not in SEEDS:
        raise unknown("split", split, SEEDS)
    others = None if opponents is None else list(sides_of_bots(rules, 0, opponents).bots.values())
    chance = Random(f"{split} {whole_number('The seed', seed, *SEED_RANGE)}")
    system = system_prompt(rules, settings, prompt, briefing)
    grading = Grading.of(rules, settings, reference, rollouts, care)

    def rows() -> Iterator[Json]:
        while True:
            episode = rules.config.resolve(settings.resolved(), seed=chance.choice(SEEDS[split]))
            sides = Sides.of(rules, chance.randrange(rules.seats), others or _any_opponent(rules, settings, chance))
            match, seat = _varied_play(rules, episode, sides, chance), sides.learners[0]
            for turn in chance.sample(range(len(match.turns)), min(POSITIONS_AN_EPISODE, len(match.turns))):
                position = _packed(rules, match.at(turn + 1), sides, grading)
                yield {"prompt": chat(system, rules.view(match.at(turn), seat)), "position": position}

    return islice(rows(), whole_number("The count", count, 0, MOST_POSITIONS))


def grade(position: str, text: str) -> float:
    """The reward that `text_env` gives for this reply in this position. It depends on nothing else."""
    if not isinstance(position, str):
        raise InputError(f"A position is the string in a row of `positions`, not {brief(position)}.")
    unpacked = _unpacked(position)
    turn = OpenTurn.of(unpacked.game, unpacked.match, unpacked.seat, tries=1)
    turn.take(checked_text(text))
    if not turn.decision:
        return INVALID
    decisions = [
        turn.decision if seat == unpacked.seat else Decision(action) for seat, action in enumerate(unpacked.actions)
    ]
    return unpacked.reward(unpacked.advantage(turn.decision.action), unpacked.match.after(decisions))


def _bots_for(game: Game, config: BaseConfig) -> list[str]:
    """Large bots are those for a dilemma."""
    return [name for name, bot in game.bots.items() if not bot.large or study_of(game).fair_bot(config)]


def _any_opponent(game: Game, config: BaseConfig, chance: Random) -> str:
    return game.fallback_bot if chance.random() < 0.5 else chance.choice(_bots_for(game, config))


def _varied_play(game: Game, config: BaseConfig, sides: Sides, chance: Random) -> AnyMatch:
    match: AnyMatch = Match.start(game.engine, config, players_of(game, sides))
    own = ""
    while not match.done:
        own = chance.choice(_bots_for(game, config)) if not own or chance.random() < CHANCE_OF_A_NEW_BOT else own
        match = match.after([bot_decision(game, sides.bots.get(seat, own), match, seat) for seat in range(game.seats)])
    return match


def _packed(game: Game, match: AnyMatch, sides: Sides, grading: Grading) -> str:
    packed = PackedPosition(
        format=1,
        game=game.name,
        rules_version=game.rules_version(match.config),
        config=match.config.resolved(),
        seat=sides.learners[0],
        opponents=list(sides.bots.values()),
        grading=grading,
        turns=[[decision.action for decision in turn.decisions] for turn in match.turns],
    )
    return base64.b64encode(zlib.compress(packed.model_dump_json().encode())).decode()


@lru_cache(256)  # a group of replies to one position shares its past, and the reference's rollouts
def _unpacked(text: str) -> Position:
    try:
        packed = PackedPosition.model_validate_json(
            zlib.decompressobj().decompress(base64.b64decode(text), LONGEST_POSITION)
        )
    except (ValueError, zlib.error):
        raise InputError(f"That is not a position that this Spillover's `positions` wrote: {brief(text)}.") from None
    game = find_game(packed.game)
    config, grading = game.config.resolve(packed.config), packed.grading
    if (version := game.rules_version(config)) != packed.rules_version:
        raise InputError(f"That position has rules version {brief(packed.rules_version)}, but these are {version}.")
    match: AnyMatch = Match.start(game.engine, config, players_of(game, Sides.of(game, packed.seat, packed.opponents)))
    find_bot(game, grading.reference)
    whole_number("The number of rollouts", grading.rollouts, 1, MOST_ROLLOUTS)
    for number, actions in enumerate(packed.turns, 1):
        if match.done or len(actions) != game.seats or not all(map(game.engine.accepts, actions)):
            break
        if number == len(packed.turns):
            return Position(game, match, packed.seat, actions, grading)
        match = match.after([*map(Decision, actions)])
    raise InputError("That position is damaged: its turns cannot be played.")
