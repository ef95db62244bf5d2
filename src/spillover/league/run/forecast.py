"""What a league's models are expected to cost. The account keeps the limit; this spends it on whole blocks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from spillover.bots.fallback import fallback_decision
from spillover.errors import CostLimitError
from spillover.league.plan.resolve import Plan, PlannedContest
from spillover.league.run.jobs import places_for
from spillover.league.spec import Fixture
from spillover.league.store.database import Store
from spillover.match import AnyMatch, Match
from spillover.seats.model.account import Account
from spillover.seats.model.options import Model
from spillover.seats.model.pricing import cost_of, worst_case
from spillover.seats.prompts import system_prompt, user_prompt
from spillover.seats.usage import dollars

CHARACTERS_A_TOKEN = 3
GUESSED_OUTPUT_TOKENS = 500
DECISIONS_TO_MEASURE = 3
MARGIN = 1.1  # episodes differ, and a block that the limit cuts short is money for nothing

Seatings = Mapping[Fixture, Sequence[str]]
"""Episodes, each with the names of its models."""


@dataclass
class Rate:
    """What one model costs in one game, in dollars. NaN is unknown."""

    model: Model
    turns: int
    guess: float
    worst_call: float
    decisions: int = 0
    paid: float = 0.0
    has_finished: bool = False
    """A whole episode is among those decisions. A game's first turns can be its cheapest."""

    @property
    def is_measured(self) -> bool:
        return self.decisions >= DECISIONS_TO_MEASURE

    @property
    def for_decision(self) -> float:
        return self.paid / self.decisions if self.is_measured else self.guess

    @property
    def headroom(self) -> float:
        """What must be left over at the end, since even the last call reserves its worst case."""
        return max(0, self.worst_call - self.for_decision)

    def for_episode(self, cautious: bool = False) -> float:
        return self.turns * (2 * self.worst_call if cautious and not self.has_finished else self.for_decision)


@dataclass
class Block:
    """The episodes of one seed that are under way."""

    seatings: Counter[tuple[str, str]] = field(default_factory=Counter)
    paid: float = 0.0
    why_given_up: str = ""
    """Once one episode has stopped for the limit, the rest might fit it, but could no longer make a whole block."""


class Forecast:
    def __init__(self, plan: Plan, store: Store | None) -> None:
        self.account = _account(plan, store)
        self.rates = {key: rate for entry in plan.entries.values() for key, rate in _rates(entry)}
        self._paid: defaultdict[Fixture, float] = defaultdict(float)
        self._open: dict[int, Block] = {}
        if store:
            self._learn_from(plan, store)

    def check_limit(self) -> None:
        for rate in self.rates.values():
            self.account.check_covers(rate.model, None if math.isnan(rate.worst_call) else rate.worst_call)

    def covers(self, episodes: Seatings) -> bool:
        """A guess is trusted with one block only. Others join it before its cost is known if the worst case fits."""
        block = self._block_of(episodes)
        if self.account.limit is None or not self._needed([block]):
            return True
        return self._needed([*self._open.values(), block], MARGIN, cautious=bool(self._open)) <= self.account.left

    def why_not(self, episodes: Seatings) -> str:
        return self._shortfall(self._block_of(episodes), MARGIN)

    def open(self, episodes: Seatings) -> None:
        for fixture in list(episodes)[:1]:
            self._open[fixture.seed] = self._block_of(episodes)

    def check_worth_going_on(self, fixture: Fixture) -> None:
        """CostLimitError once the answers show that the limit will cut this episode's block short."""
        if self.account.limit is None:
            return
        own, blocks = self._open[fixture.seed], [block for seed, block in self._open.items() if seed <= fixture.seed]
        if not own.why_given_up and self._needed(blocks, 1 / MARGIN) > self.account.left:
            own.why_given_up = self._shortfall(own, 1)
        if own.why_given_up:
            raise CostLimitError(own.why_given_up)

    def learn(self, fixture: Fixture, player: str, cost: float | None, *, is_retry: bool) -> None:
        if cost is not None and (rate := self.rates.get((fixture.contest, player))):
            rate.decisions += not is_retry
            rate.paid += cost
            self._paid[fixture] += cost
            if fixture.seed in self._open:
                self._open[fixture.seed].paid += cost

    def close(self, fixture: Fixture, models: Sequence[str], *, finished: bool) -> None:
        block = self._open[fixture.seed]
        block.paid -= self._paid.pop(fixture, 0.0)
        block.seatings -= Counter((fixture.contest, name) for name in models)
        if not block.seatings:
            del self._open[fixture.seed]
        for name in models:
            self.rates[fixture.contest, name].has_finished |= finished

    def _block_of(self, episodes: Seatings) -> Block:
        seatings = Counter((fixture.contest, name) for fixture, models in episodes.items() for name in models)
        return Block(seatings, sum(self._paid.get(fixture, 0.0) for fixture in episodes))

    def _needed(self, blocks: Sequence[Block], margin: float = 1, cautious: bool = False) -> float:
        """What must be left of the limit to finish these blocks."""
        expected = sum(
            max(0, sum(self.rates[key].for_episode(cautious) * n for key, n in block.seatings.items()) - block.paid)
            for block in blocks
        )
        headroom = max((self.rates[key].headroom for block in blocks for key in block.seatings), default=0)
        return margin * expected + headroom

    def _shortfall(self, block: Block, margin: float) -> str:
        headroom = max(self.rates[key].headroom for key in block.seatings)
        return (
            f"{self.account.summary()} To finish another seed takes about {dollars(self._needed([block], margin))}, "
            f"of which {dollars(headroom)} is room for one call that runs to its max_tokens."
        )

    def _learn_from(self, plan: Plan, store: Store) -> None:
        for contest in plan.league.contests:
            for lineup, _ in contest.lineups(np.arange(0)):
                for _, seat in store.conduct(contest.label, lineup):
                    if (rate := self.rates.get((contest.label, seat.player))) and seat.cost is not None:
                        rate.decisions += seat.decisions
                        rate.paid += seat.cost + (seat.unsettled or 0)
                        rate.has_finished = True
                for fixture in store.begun(contest.label, lineup):
                    entry = plan.entries[contest.label]
                    seated = entry.seated(fixture, places_for(entry.game, entry.config, [fixture.seed])[0])
                    for question, attempt in store.answers(fixture).items():
                        self.learn(fixture, seated[question.seat].name, attempt.cost, is_retry=question.is_retry)


def _account(plan: Plan, store: Store | None) -> Account:
    if store is None:
        return Account(plan.max_cost)
    return Account(plan.max_cost, spent=store.spent(), unsettled=store.unsettled(), on_change=store.set_balance)


def _rates(entry: PlannedContest) -> Iterator[tuple[tuple[str, str], Rate]]:
    models = {entrant.name: entrant.model for entrant in entry.entrants if entrant.model}
    prompts = _sample_prompts(entry) if models else []
    for name, model in models.items():
        system = system_prompt(entry.game, entry.config, model.prompt, model.briefing)
        input_tokens = round((len(system) + sum(map(len, prompts)) / len(prompts)) / CHARACTERS_A_TOKEN)
        guess = cost_of(model, input_tokens, min(model.output_limit, GUESSED_OUTPUT_TOKENS))
        worst = worst_case(model, system, max(prompts, key=len))
        yield (entry.contest.label, name), Rate(model, len(prompts), _or_nan(guess), _or_nan(worst))


def _or_nan(cost: float | None) -> float:
    return math.nan if cost is None else cost


def _sample_prompts(entry: PlannedContest) -> list[str]:
    """By turn, in the longest of a few episodes of the fallback bot."""
    game, longest = entry.game, list[str]()
    for seed in range(3):
        match: AnyMatch = Match.start(game.engine, game.config.resolve(entry.contest.config, seed=seed))
        prompts = []
        while not match.done:
            prompts.append(user_prompt(game.view(match, 0)))
            match = match.after([fallback_decision(game, match, seat, "") for seat in range(game.seats)])
        longest = max(longest, prompts, key=len)
    return longest
