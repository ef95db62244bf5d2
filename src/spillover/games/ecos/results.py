"""What an episode came to: its results and its events."""

from collections.abc import Iterator

from spillover.games.ecos import records
from spillover.games.ecos.config import EcosMatch
from spillover.games.ecos.constants import ALIASES, ROLES
from spillover.games.ecos.records import State
from spillover.games.ecos.reply import by_dial
from spillover.match import Json, Source

SOURCE_NAMES: dict[Source, str] = {"bot": "scripted", "player": "llm", "retry": "retry", "fallback": "fallback"}

# By kind of row: the event's name, and the key of each number. The list index is for viewers, and has none.
_ROW_LAYOUTS: dict[int, tuple[str, tuple[str | None, ...]]] = {
    records.PREDATION: ("predation", (None, "x", "y", "e", "byX", "byY")),
    records.STARVE: ("starve", ("sp", None, "x", "y", "age")),
    records.BIRTH: ("birth", ("sp", "x", "y", "e", "px", "py")),
    records.ALARM: ("alarm", ("sp", "pop", "cap")),
    records.COLLAPSE: ("collapse", ("sp",)),
    records.GENERATION: ("generation", ("gen",)),
}


def results(match: EcosMatch) -> Json:
    state, scores = match.state, match.scores
    episode, population = state.episode, populations(state)
    return {
        "names": [player.name for player in match.players],
        "scores": scores,
        "win": [score == max(scores) for score in scores],
        "roles": roles(match),
        "biomass": [episode.biomass_total[species] // max(1, state.tick) for species in state.role],
        "population": [population[species] for species in state.role],
        "generations": state.turn,
        "births": [episode.births[species] for species in state.role],
        "starved": [episode.starved[species] for species in state.role],
        "predation": episode.eaten,
        **_outcome(match),
    }


def _outcome(match: EcosMatch) -> Json:
    if match.stop:
        return {"reason": match.stop.ending, "ending": match.stop.ending}
    if not match.done:
        return {"reason": "", "ending": ""}
    extinct = [role for role, count in zip(ROLES, populations(match.state), strict=True) if not count]
    return {"reason": "complete", "ending": f"collapse_{extinct[0]}" if extinct else "ten_generations"}


def populations(state: State) -> list[int]:
    return [bodies.count for bodies in state.bodies]


def roles(match: EcosMatch) -> list[str]:
    return [ROLES[species] for species in match.state.role]


def aliases(match: EcosMatch) -> list[str]:
    return [f"{alias} ({role})" for alias, role in zip(ALIASES, roles(match), strict=True)]


def headline(match: EcosMatch) -> str:
    state = match.state
    counts = ", ".join(f"{role} {count or 'extinct'}" for role, count in zip(ROLES, populations(state), strict=True))
    return f"Generation {state.turn} of {match.config.generations}: {counts}"


def events(match: EcosMatch) -> list[Json]:
    log: list[Json] = []
    for state, rows in match.ticks():
        if (state.tick - 1) % match.config.ticks_per_generation == 0:
            log += _doctrine_events(match, state)
        log += (_event(state, *row) for row in rows)
    if match.done:
        log.append({"t": match.state.tick, "k": "end", **_outcome(match), "scores": match.scores})
    return log


def _doctrine_events(match: EcosMatch, state: State) -> Iterator[Json]:
    """Those of the generation whose first tick has just run."""
    for seat, decision in enumerate(match.turns[state.turn].decisions):
        species = state.role[seat]
        yield {
            "t": state.tick - 1,
            "k": "doctrine",
            "seat": seat,
            "sp": ROLES[species],
            "gen": state.turn + 1,
            "fields": by_dial(species, state.doctrine.tolist()[species]),
            "source": SOURCE_NAMES[decision.source],
            "clamped": decision.corrected,
            "say": decision.say,
            "notes": decision.notes,
            "latencyMs": decision.latency_ms,
        }


def _event(state: State, kind: int, *numbers: int) -> Json:
    name, keys = _ROW_LAYOUTS[kind]
    event: Json = {"t": state.tick, "k": name}
    event |= {key: ROLES[number] if key == "sp" else number for key, number in zip(keys, numbers, strict=False) if key}
    if kind == records.GENERATION:
        event |= {"pop": populations(state), "bio": state.biomass.tolist()}
        event["score"] = state.last_generation.score.tolist()
    return event
