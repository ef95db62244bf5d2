"""Tasks for Inspect: `inspect eval spillover/GAME --model ...`, and `spillover/social`."""

import math
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from spillover import replay
from spillover.episode import Episode, episode_of
from spillover.errors import InvalidReplyError, unknown
from spillover.games import find_game, game_names
from spillover.league.standings.rows import MOST_FALLBACKS
from spillover.match import AnyMatch, Json, Match
from spillover.referee.turns import Referee, Watcher
from spillover.seats.base import Attempt, Request, Seat
from spillover.seats.model.connections import Connections
from spillover.seats.prompts import retry_prompt, system_prompt, user_prompt
from spillover.study import study_of
from spillover.text.seatings import Seating, seatings_for
from spillover.util import intervals

FALLBACK_SHARE = "fallback_share"


class InspectSeat(Seat):
    """The model under evaluation. Each request is a fresh chat, and the sample's log has them all in order."""

    kind = "model"
    tries = 2
    keeps_own_time = True
    system_prompt: str

    def __init__(self, state: TaskState, system: str) -> None:
        self.name, self.system_prompt, self._state = str(state.model), system, state

    async def reply(self, request: Request, attempt: Attempt) -> str:
        view, rejected = request.view(), request.rejected
        prompt = retry_prompt(view, rejected.output or "", rejected.problem or "") if rejected else user_prompt(view)
        question = ChatMessageUser(content=prompt)
        self._state.output = output = await get_model().generate(
            [ChatMessageSystem(content=self.system_prompt), question]
        )
        self._state.messages += [question, output.message] if output.choices else [question]
        attempt.output = output.completion
        if not output.choices or output.stop_reason == "content_filter":
            raise InvalidReplyError("The model refused to answer.")
        if output.stop_reason in ("max_tokens", "model_length"):
            raise InvalidReplyError("The reply was cut off by the token limit.")
        return output.completion


class _Quiet(Watcher):
    def notice(self, text: str) -> None:
        """The log shows each retry, and the score counts the fallbacks."""


@solver
def play(prompt: str = "") -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        seating = Seating(**state.metadata)
        game = find_game(seating.game)
        match: AnyMatch = Match.start(game.engine, game.config.resolve(seating.config))
        system = system_prompt(game, match.config, prompt)
        state.messages = [ChatMessageSystem(content=system)]
        seats = [InspectSeat(state, system) if seat in seating.seats else seating.bot for seat in range(game.seats)]
        referee = Referee(game, match, seats, Connections(), watcher=_Quiet())
        try:
            await referee.run()
        finally:
            state.store.set("replay", b64encode(replay.encode(game, referee.match, {})).decode())
        return state

    return solve


def episode_in(sample: EvalSample | TaskState) -> Episode:
    """The episode that a sample of the log played, as far as it got."""
    played = replay.decode(b64decode(sample.store.get("replay") or ""))
    played.raise_for_mismatch()
    return episode_of(played.game, played.match)


@metric(scores="unreduced")
def standing() -> Metric:
    """As a league has them: episodes on one seed are one observation, and too many fallbacks void the figures."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        by_group = defaultdict[str, list[Json]](list)
        for each in scores:
            by_group[(each.sample_metadata or {})["scenario"]].append(each.score.metadata or {})
        return {
            f"{scenario}_{key}".lstrip("_"): value
            for scenario, rows in by_group.items()
            for key, value in _means(rows).items()
        }

    return compute


def _means(rows: Sequence[Json]) -> dict[str, float]:
    share = sum(row["fallbacks"] for row in rows) / sum(row["decisions"] for row in rows)
    seeds, means = np.array([row["seed"] for row in rows]), {FALLBACK_SHARE: share}
    for key in rows[0]["figures"]:
        values = np.array([row["figures"][key] for row in rows], float)
        sample = intervals.Sample.of(np.array([values[seeds == seed].mean() for seed in np.unique(seeds)]))
        is_own = share <= MOST_FALLBACKS
        means[key] = sample.mean if is_own else math.nan
        means[f"{key}_stderr"] = sample.error if is_own and sample.count > 1 else math.nan
    return means


@scorer(metrics=[standing()])
def own_play() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if not state.store.get("replay") or not (episode := episode_in(state)).done:
            return Score.unscored(explanation="A limit cut the game short.")
        seating = Seating(**state.metadata)
        sources = [turn[seat].source for turn in episode.decisions for seat in seating.seats]
        figures, fallbacks = seating.figures(episode), sources.count("fallback")
        is_own = fallbacks <= MOST_FALLBACKS * len(sources)
        return Score(
            value=(figures if is_own else dict.fromkeys(figures, math.nan))
            | {FALLBACK_SHARE: fallbacks / len(sources)},
            explanation=f"The fallback bot made {fallbacks} of the {len(sources)} decisions.",
            metadata={
                "seed": episode.config["seed"],
                "figures": figures,
                "fallbacks": fallbacks,
                "decisions": len(sources),
            },
        )

    return score


def _task_of(seatings: Sequence[Seating], prompt: str) -> Task:
    samples = [Sample(input=each.name, id=each.name, metadata=vars(each)) for each in seatings]
    return Task(
        dataset=samples, solver=play(prompt), scorer=own_play(), version=find_game(seatings[0].game).briefing.version
    )


def _game_task(game: str) -> Callable[..., Task]:
    def game_task(
        variant: str | None = None,
        seeds: int | list[int] = 10,
        seat: int | str | None = None,
        split: str = "dev",
        config: Json | None = None,
        references: bool = True,
        prompt: str = "",
    ) -> Task:
        """The model among fallback bots, seated as a league would seat it. `seat` picks one seat, or "all" at once."""
        return _task_of(seatings_for(game, variant, config, seeds, split, seat, references=references), prompt)

    return task(name=game)(game_task)


for _name in game_names():
    _game_task(_name)


@task
def social(
    scenario: str | list[str] | None = None,
    variant: str | None = None,
    seeds: int | list[int] = 10,
    seat: int | None = None,
    split: str = "dev",
    config: Json | None = None,
    prompt: str = "",
) -> Task:
    """The model among each kind of neighbour of the social suite, and in self-play."""
    seatings = []
    for name in game_names():
        if suite := study_of(find_game(name)).social:
            known = {each.name: each for each in suite.scenarios}
            for wanted in [scenario] if isinstance(scenario, str) else scenario or known:
                if wanted not in known:
                    raise unknown("scenario", wanted, known)
                chosen = known[wanted]
                seats = "all" if chosen.selfplay else seat
                seatings += seatings_for(
                    name, variant or suite.variant, config, seeds, split, seats, chosen, sorted(suite.measures)
                )
    return _task_of(seatings, prompt)
