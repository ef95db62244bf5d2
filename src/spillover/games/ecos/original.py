"""Reading the original game's replays, `ecos.replay.v1`."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from spillover.errors import ReplayError
from spillover.games.ecos import constants as c
from spillover.games.ecos.config import Config, EcosMatch
from spillover.games.ecos.records import Bodies, State
from spillover.games.ecos.results import SOURCE_NAMES, events, populations, roles
from spillover.match import Decision, Json, Player, Stop
from spillover.recording import Mismatch, Recording, difference
from spillover.reply_values import text_in

SOURCES = {name: source for source, name in SOURCE_NAMES.items()}
FRAME_KEYS = "g", "h", "p"  # by species


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class Doctrine(Strict):
    seat: int
    sp: Literal[c.ROLES]  # type: ignore[valid-type]
    gen: int
    fields: dict[str, int]
    source: Literal[tuple(SOURCES)]  # type: ignore[valid-type]
    clamped: bool
    say: Any
    notes: Any
    latency_ms: int = Field(alias="latencyMs", lt=2**63)

    def decision(self) -> Decision:
        dials = c.DIAL_RANGES[c.ROLES.index(self.sp)]
        if self.fields.keys() != dials.keys():
            raise ReplayError(f"seat {self.seat}'s doctrine in generation {self.gen} is not one for the {self.sp}")
        return Decision(
            tuple(self.fields[name] for name in dials),
            say=text_in(self.say)[: c.LONGEST_SAY],
            notes=text_in(self.notes)[: c.LONGEST_NOTES],
            corrected=self.clamped,
            source=SOURCES[self.source],
            latency_ms=max(0, self.latency_ms),
        )


class Series(Strict):
    pop: list[Any]
    bio: list[Any]


class Document(Strict):
    game_version: Literal["1"] = Field(alias="gameVersion")
    seed: int
    role_offset: int = Field(alias="roleOffset")
    names: list[str]
    policy_names: list[str] = Field(alias="policyNames")
    roles: list[str]
    config: Json
    frames: list[Any]
    series: Series
    events: list[Json]
    results: Json


def read_original(document: Json) -> Recording | None:
    if document.get("protocol") != "ecos.replay.v1":
        return None
    replay = Document.model_validate(document)
    seating = {"seed": replay.seed, "roleOffset": replay.role_offset, "players": replay.policy_names}
    config = Config.loosely(replay.config | seating)
    doctrines = [Doctrine.model_validate(event) for event in replay.events if event.get("k") == "doctrine"]
    if any((doctrine.gen - 1, doctrine.seat) != divmod(index, c.SPECIES) for index, doctrine in enumerate(doctrines)):
        raise ReplayError("it does not have one doctrine for each seat in each generation, in order")
    decisions = [doctrine.decision() for doctrine in doctrines]
    reason = replay.results.get("reason")
    return Recording(
        config=config,
        players=[Player(name, "remote") for name in config.players],
        turns=[decisions[start : start + c.SPECIES] for start in range(0, len(decisions), c.SPECIES)],
        stop=Stop(reason) if reason in c.STOP_ENDINGS else None,
        results=replay.results,
        audit=partial(_audit, replay),
    )


def _audit(replay: Document, match: EcosMatch) -> Mismatch | None:
    if findings := [*filter(None, (_compare_frames(replay, match), _compare_events(replay, match)))]:
        return min(findings, key=lambda finding: finding.tick or 0)
    problem = (
        difference(replay.names, list(c.ALIASES), "names")
        or difference(replay.roles, roles(match), "roles")
        or difference(replay.config.get("references"), c.REFERENCE.tolist(), "config.references")
        or difference(replay.config.get("shadeRadius"), c.SHADE_RADIUS, "config.shadeRadius")
        or (None if match.done else "it stops before the episode has ended")
    )
    return Mismatch(problem) if problem else None


def _compare_frames(replay: Document, match: EcosMatch) -> Mismatch | None:
    recorded = zip_longest(replay.frames, replay.series.pop, replay.series.bio)
    for tick, rows in enumerate(zip_longest(recorded, _frames(match), fillvalue=(None, None, None))):
        for path, found, expected in zip(("frame", "series.pop", "series.bio"), *rows, strict=True):
            if problem := difference(found, expected, path):
                return Mismatch(problem, tick)
    return None


def _frames(match: EcosMatch) -> Iterator[tuple[Any, Any, Any]]:
    """For each tick from 0, its frame and its rows of the two series."""
    states: Iterator[State] = chain([match.opening], (state for state, _ in match.ticks()))
    for state in states:
        frame = {"t": state.tick} | dict(zip(FRAME_KEYS, map(_flat, state.bodies), strict=True))
        yield frame, [state.tick, *populations(state)], [state.tick, *state.biomass]


def _flat(bodies: Bodies) -> Any:
    places = np.asarray(bodies.place).view(np.int16).reshape(-1, 2)
    return np.column_stack([places, np.asarray(bodies.energy)])[: bodies.count].ravel().tolist()


def _compare_events(replay: Document, match: EcosMatch) -> Mismatch | None:
    for index, (recorded, recomputed) in enumerate(zip_longest(replay.events, events(match))):
        if recorded and recorded.get("k") == "doctrine":  # a player may claim a latency below zero; we keep 0
            recorded = recorded | {"latencyMs": max(0, recorded["latencyMs"])}
        if problem := difference(recorded, recomputed, f"events[{index}]"):
            ticks = [event.get("t") for event in (recorded, recomputed) if event]
            possible = [tick for tick in ticks if isinstance(tick, int) and 0 <= tick <= match.state.tick]
            return Mismatch(problem, min(possible, default=match.state.tick))
    return None
