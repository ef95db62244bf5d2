"""A plan, checked in full: the league that it describes, and who takes each seat."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spillover.bots.batch import MOST_EPISODES
from spillover.config import BaseConfig
from spillover.errors import InputError, brief, unknown
from spillover.game import Game
from spillover.games import find_game, game_names
from spillover.league.plan import social
from spillover.league.plan.lineups import rounds_for
from spillover.league.plan.players import SEAT_KEYS, Entrant, Entrants
from spillover.league.plan.python_values import as_document
from spillover.league.plan.schema import GameSection, PlanSection, PlayerSection, TomlTable, read_document, within
from spillover.league.spec import LONGEST_LABEL, SPLITS, Contest, Fixture, Format, League, Measure, background_name
from spillover.seats.spec import DEFAULT_WAIT
from spillover.study import Study, study_of
from spillover.util.files import expand_home

LONGEST_WAIT = 86_400
_SHARED_BY_GAMES = {"format", "places", "background", "repeats", "references"}
_NOT_AT_THE_TOP = {  # by suite
    None: {"variant", "config"},
    "standard": {"variant", "config", "format", "places", "background"},
    "social": {"format", "places", "background", "references"},
}


@dataclass(frozen=True)
class PlannedContest:
    """A contest, with what it takes to play it."""

    contest: Contest
    game: Game
    config: BaseConfig
    players: dict[str, Entrant]
    background: list[Entrant]
    references: bool

    @property
    def entrants(self) -> list[Entrant]:
        return [*self.players.values(), *self.background]

    def seated(self, fixture: Fixture, places: Iterable[int]) -> list[Entrant]:
        """By seat, given each seat's place."""
        names = [fixture.lineup[place] for place in places]
        return [self.background[seat] if name is None else self.players[name] for seat, name in enumerate(names)]


@dataclass(frozen=True)
class Plan:
    league: League
    entries: dict[str, PlannedContest]
    max_cost: float | None
    concurrency: int
    wait: float
    """Seconds for one answer, and for code to load."""

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for entry in self.entries.values() for entrant in entry.entrants]


def read_plan(source: str | os.PathLike[str] | Mapping[str, Any], **options: Any) -> Plan:
    """From a plan's file, or from a dict with its keys. The options are those of `plan_from`."""
    if isinstance(source, str | os.PathLike):
        path = expand_home(source)
        return plan_from(read_document(path), path.parent, **options)
    return plan_from(source, Path(), **options)


def plan_from(
    document: Mapping[str, Any],
    folder: Path,
    *,
    timed: bool = False,
    max_cost: float | None = None,
    concurrency: int | None = None,
    wait: float = DEFAULT_WAIT,
) -> Plan:
    """Paths are relative to `folder`. `max_cost` and `concurrency` outrank the document's.

    A seat may also be a Model, a function or a class, and a path may be a Path.
    """
    if not isinstance(wait, int | float) or not 0 < wait <= LONGEST_WAIT:
        raise InputError(f"The wait must be above 0 and at most {LONGEST_WAIT:,} seconds, not {brief(wait)}.")
    given = {key: value for key, value in (("max_cost", max_cost), ("concurrency", concurrency)) if value is not None}
    document = as_document(document) | as_document(given)
    with within("the plan"):
        top = PlanSection.read(document)
        _check_seeds(top)
    games = dict(_game_sections(top))
    suite = social.social_suite(top)[1] if top.suite == "social" else None
    seats = {_checked_name(name): _seats_by_game(name, table, games) for name, table in top.players.items()}
    if len(seats) < len(top.players):
        raise InputError("Two players have names that look the same.")
    references = social.reference_tables(suite, seats) if suite else {}
    entries, entrants = {}, Entrants(folder, wait)
    for label, section in games.items():
        tables = {name: by_game[label] for name, by_game in seats.items() if label in by_game}
        entries[label] = _entry(label, section, tables | references, entrants, timed)
    contests = [entry.contest for entry in entries.values()]
    if suite:
        social.check_measures(suite, contests[0])
    league = League(split=top.split, numbers=top.seeds, contests=contests, social=suite)
    plan = Plan(league, entries, top.max_cost, top.concurrency, wait)
    _check_size(plan)
    return plan


def _check_seeds(top: PlanSection) -> None:
    count = len(SPLITS[top.split])
    for seed in top.seeds if isinstance(top.seeds, list) else ():
        if not 0 <= seed < count:
            raise InputError(f"The key 'seeds' takes numbers from 0 to {count - 1}, not {brief(seed)}.")


def _check_size(plan: Plan) -> None:
    seeds = plan.league.seeds()
    for entry in plan.entries.values():
        entry.game.config.resolve(entry.contest.config, seed=int(seeds[-1]))
    episodes = len(seeds) * sum(len(contest.rounds[0]) * contest.repeats for contest in plan.league.contests)
    if episodes > MOST_EPISODES:
        raise InputError(f"The plan comes to {episodes:,} episodes. A league holds at most {MOST_EPISODES:,}.")


def _checked_name(name: str) -> str:
    is_text = {"Cc", "Cs"}.isdisjoint(map(unicodedata.category, name))  # no control, and no half of a character
    if not name.strip() or len(name) > LONGEST_LABEL or not is_text:
        raise InputError(f"A name has from 1 to {LONGEST_LABEL} characters on one line, unlike {brief(name)}.")
    return unicodedata.normalize("NFC", name)


def _game_sections(top: PlanSection) -> Iterator[tuple[str, GameSection]]:
    is_social = top.suite == "social"  # which takes `game`, `variant` and `config` as its own
    if sum(map(bool, (top.game and not is_social, top.games, top.suite))) != 1:
        raise InputError("A plan needs exactly one of these: the key 'game', tables [games.NAME], or the key 'suite'.")
    if top.game and not is_social:
        yield top.game, top
        return
    for key in sorted(top.model_fields_set & _NOT_AT_THE_TOP[top.suite]):
        home = "a plan with games of its own" if top.suite else "a game's own table, [games.NAME]"
        raise InputError(f"The key '{key}' belongs in {home}.")
    shared = {key: getattr(top, key) for key in top.model_fields_set & _SHARED_BY_GAMES}
    for label, table in (social.scenario_tables(top) if is_social else top.games or _standard_suite()).items():
        with within(f"[games.{label}]"):
            yield _checked_name(label), GameSection.read({"game": label} | shared | table)


def _standard_suite() -> dict[str, TomlTable]:
    variants = {name: study_of(find_game(name)).suite_variant for name in game_names()}
    return {name: {"variant": variant} for name, variant in variants.items() if variant}


def _seats_by_game(name: str, table: TomlTable, games: dict[str, GameSection]) -> dict[str, TomlTable]:
    """A player's table for each game that it plays."""
    with within(f"[players.{name}]"):
        _check_keys(table, [*SEAT_KEYS, *PlayerSection.model_fields])
        common = {key: value for key, value in table.items() if key in SEAT_KEYS}
        section = PlayerSection.read({key: value for key, value in table.items() if key not in common})
        for label in (*section.games, *section.skip):
            if label not in games:
                raise unknown("game of this plan", label, games)
            _check_keys(section.games.get(label, {}), SEAT_KEYS)
        if set(section.skip) >= set(games):
            raise InputError("It skips every game.")
    return {label: _overlaid(common, section.games.get(label, {})) for label in games if label not in section.skip}


def _check_keys(table: TomlTable, known: Sequence[str]) -> None:
    for key in table:
        if key not in known:
            misplaced = key in PlanSection.model_fields
            raise (
                InputError(f"The key '{key}' is the plan's own: move it above the first [table].")
                if misplaced
                else unknown("key", key, known)
            )


def _overlaid(common: TomlTable, own: TomlTable) -> TomlTable:
    """A prompt for one game replaces the common one, whichever of the two is in a file."""
    replaced = {key.removesuffix("_file") for key in own}
    return {key: value for key, value in common.items() if key.removesuffix("_file") not in replaced} | own


def _entry(
    label: str, section: GameSection, tables: dict[str, TomlTable], entrants: Entrants, timed: bool
) -> PlannedContest:
    with within("the plan" if isinstance(section, PlanSection) else f"[games.{label}]"):
        game = find_game(section.game or label)
        for key in sorted(section.config.keys() & {"seed", "players", "tokens"}):
            raise InputError(f"The config key '{key}' has no place in a league, which sets seeds and names itself.")
        config = game.config.resolve(section.config, variant=section.variant, seed=0)
        if not tables:
            raise InputError("Every player skips this game.")
        layout = section.format or ("selfplay" if game.shared_score else "solo")
        study = study_of(game)
        if section.places == "one":
            _check_one_place_will_do(game, study, layout)
        rounds = rounds_for(game, layout, list(tables), section.places)
    with within(f"the background of {label}"):
        background = _background(section.background or [{"seat": game.fallback_bot}], game, config, entrants)
    players = {}
    for name, table in tables.items():
        with within(f"[players.{name}]"):
            players[name] = entrants.read(name, table, game, config)

    notes = []
    meets_bots = any(None in lineup for lineup in rounds[0][1:]) and any(
        seat.profile.kind == "bot" for seat in background
    )
    if study.bots_ignore and meets_bots:
        notes.append(
            f"These scores say nothing of persuasion by {study.bots_ignore}, which the background's bots ignore."
        )
    resolved = {key: value for key, value in config.resolved().items() if key not in ("seed", "players")}
    usual = game.config.resolve({}, variant=resolved["variant"], seed=0).resolved()
    contest = Contest(
        label=label,
        game=game.name,
        config=resolved,
        changes={key: value for key, value in resolved.items() if value != usual.get(key)},
        rules_version=game.rules_version(config),
        format=layout,
        places=section.places,
        timed=timed,
        repeats=section.repeats,
        players={name: entrant.profile for name, entrant in players.items()},
        background=[entrant.profile for entrant in background],
        rounds=rounds,
        place_names=list(study.place_names) or [f"seat {seat}" for seat in range(game.seats)],
        places_are_roles=study.places_are_roles,
        measures=list(_measures(game, config, study)),
        notes=[*study.notes(config), *notes],
    )
    return PlannedContest(contest, game, config, players, background, section.references)


def _check_one_place_will_do(game: Game, study: Study, layout: Format) -> None:
    if layout != "solo":
        raise InputError(f"places = \"one\" is for the format 'solo', not '{layout}'.")
    if study.places_are_roles:
        raise InputError(f'places = "one" needs places that are alike, and those of {game.name} are roles.')


def _background(tables: list[TomlTable], game: Game, config: BaseConfig, entrants: Entrants) -> list[Entrant]:
    if len(tables) > game.seats:
        raise InputError(f"It has {len(tables)} seats, but {game.name} has {game.seats}.")
    seats = []
    for table in tables:
        _check_keys(table, SEAT_KEYS)
        entrant = entrants.read("", table, game, config)
        seats.append(replace(entrant, name=background_name(entrant.profile.seat)))
    return [seats[seat % len(seats)] for seat in range(game.seats)]


def _measures(game: Game, config: BaseConfig, study: Study) -> Iterator[Measure]:
    dtype = game.engine.measures.dtype
    for name in game.measure_names(config):
        measure = Measure(name=name, by_place=bool(dtype[name].shape), shown="mean")
        if name in study.unlisted_measures:
            measure.shown = "never"
        elif name in study.measures_by_place:
            measure.shown = "each place"
        yield measure
