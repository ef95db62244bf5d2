"""Contagion in a league."""

from spillover.games.contagion.config import FOG, Config
from spillover.games.contagion.constants import REGION_NAMES
from spillover.games.contagion.deals.breaches import breaches
from spillover.games.contagion.social import SOCIAL_SUITE
from spillover.study import Dilemma, Study

FEW_SCENARIOS = (
    "Up to symmetry this variant has only 20 scenarios, so seeds soon repeat them: a narrow interval says that a "
    "player is steady on those 20, not that it would cope with another epidemic. In the variant fog, seeds differ."
)


def notes(config: Config) -> list[str]:
    has_fog = any(config.resolved().get(key) for key in FOG)
    return [] if has_fog else [FEW_SCENARIOS]


STUDY = Study(
    places=lambda state: state.position,
    place_names=REGION_NAMES,
    notes=notes,
    bots_ignore="talk or gifts",
    suite_variant="fog",
    fair_bot=lambda config: "reciprocator" if config.deals else None,
    rollouts=lambda config: 100 if config.deals else 1000,  # reciprocators weigh every region's past
    breaches=breaches,
    dilemma=Dilemma(cooperator="cooperator", freerider="freerider", reciprocator="reciprocator"),
    social=SOCIAL_SUITE,
)
