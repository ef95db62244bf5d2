"""Ecos in a league."""

from spillover.games.ecos.constants import ROLES
from spillover.study import Study

STUDY = Study(
    places=lambda state: state.role,
    place_names=ROLES,
    places_are_roles=True,
    unlisted_measures=("role",),
    suite_variant="standard",
    rollouts=lambda config: 96,
    turns_left=lambda state: state.params.generations - state.turn,
)
