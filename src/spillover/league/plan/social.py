"""The social suite as the games of a plan: one for each scenario, with the suite's bots entered beside the players."""

from collections.abc import Iterable

from spillover.errors import InputError
from spillover.game import Game
from spillover.games import find_game, game_names
from spillover.league.plan.schema import PlanSection, TomlTable
from spillover.league.spec import Contest, reference_name
from spillover.study import SocialSuite, study_of


def social_suite(top: PlanSection) -> tuple[Game, SocialSuite]:
    """That of the plan's `game`, or else of the first game that has one."""
    for game in map(find_game, [top.game] if top.game else game_names()):
        if suite := study_of(game).social:
            return game, suite
    raise InputError(f"The game {top.game} has no social suite.")


def scenario_tables(top: PlanSection) -> dict[str, TomlTable]:
    """The suite's bots are its references, so it needs no others."""
    game, suite = social_suite(top)
    common = {"game": game.name, "variant": top.variant or suite.variant, "config": top.config, "references": False}
    alone = {"format": "solo", "places": "one"}
    return {
        scenario.name: common | {"background": scenario.bot} | ({"format": "selfplay"} if scenario.selfplay else alone)
        for scenario in suite.scenarios
    }


def reference_tables(suite: SocialSuite, players: Iterable[str]) -> dict[str, TomlTable]:
    tables = {reference_name(bot): {"seat": bot} for bot in suite.bots}
    for name in sorted(tables.keys() & players):
        raise InputError(f"The social suite has a player '{name}' of its own. Give yours another name.")
    return tables


def check_measures(suite: SocialSuite, contest: Contest) -> None:
    if lacking := sorted(suite.measures - {measure.name for measure in contest.measures}):
        raise InputError(f"The social suite needs measures that this config turns off: {', '.join(lacking)}.")
