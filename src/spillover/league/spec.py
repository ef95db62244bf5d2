"""A league as its store describes it: all that is needed to read the results, without the plan or the players."""

import hashlib
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from spillover.errors import unknown
from spillover.study import SocialSuite

Format = Literal["solo", "selfplay", "mixed"]
PlacesASeed = Literal["every", "one"]
Split = Literal["dev", "test", "secret"]
Kind = Literal["bot", "code", "model"]
Seeds = NDArray[np.int64]
Values = NDArray[np.float64]

Lineup = tuple[str | None, ...]
"""Who plays, by place. None is the background."""

# Ranges that never meet. Secret seeds are too many to scan, yet within the 15 digits that a spreadsheet keeps.
SPLITS = {"dev": range(2**31), "test": range(2**31, 3 * 2**30), "secret": range(2**32, 10**15)}
FIRST_REFERENCE_SEED = 3 * 2**30
LONGEST_LABEL = 100


def background_name(seat: str) -> str:
    return f"{seat[:LONGEST_LABEL]} (background)"


def reference_name(bot: str) -> str:
    return f"{bot} (reference)"


class Fixture(NamedTuple):
    """One episode of a league."""

    contest: str
    lineup: Lineup
    seed: int
    repeat: int


class Profile(BaseModel):
    kind: Kind
    seat: str
    identity: dict[str, Any]
    """All that its play depends on. Results from two identities are never mixed."""


class Measure(BaseModel):
    name: str
    by_place: bool
    shown: Literal["never", "mean", "each place"]


class Contest(BaseModel):
    """One game of a league, with its settings and its players."""

    label: str
    game: str
    config: dict[str, Any]
    """Resolved, but for the seed and the players' names."""

    changes: dict[str, Any] = {}
    """The part of the config that is not the variant's own."""

    rules_version: str
    format: Format
    places: PlacesASeed = "every"
    timed: bool
    repeats: int
    players: dict[str, Profile]
    background: list[Profile]
    """By seat."""

    rounds: list[list[Lineup]]
    """A seed is played by the lineups of one round, `seed % len(rounds)`. In each, all players have the same places."""

    place_names: list[str]
    places_are_roles: bool
    measures: list[Measure]
    notes: list[str]

    @property
    def seats(self) -> int:
        return len(self.place_names)

    @property
    def baseline(self) -> Lineup:
        return (None,) * self.seats

    @property
    def measure_count(self) -> int:
        return sum(self.seats if measure.by_place else 1 for measure in self.measures)

    @property
    def title(self) -> str:
        name = self.game if self.label == self.game else f"{self.label}: {self.game}"
        return f"{name}, {self.config['variant']}, {self.format}"

    def lineups(self, seeds: Seeds) -> Iterator[tuple[Lineup, NDArray[np.bool_]]]:
        """Each lineup, with a mask of the seeds that it plays."""
        rounds_of: dict[Lineup, list[int]] = {}
        for number, lineups in enumerate(self.rounds):
            for lineup in lineups:
                rounds_of.setdefault(lineup, []).append(number)
        for lineup, numbers in rounds_of.items():
            yield lineup, np.isin(seeds % len(self.rounds), numbers)

    def places_played(self, seeds: Seeds) -> NDArray[np.bool_]:
        """Seeds by places: those that each player has."""
        by_round = np.array([[any(names) for names in zip(*lineups, strict=True)] for lineups in self.rounds])
        played: NDArray[np.bool_] = by_round[seeds % len(self.rounds)]
        return played

    def kinds(self, lineup: Lineup) -> set[Kind]:
        """Whom the lineup may seat. Which of the background's seats are left depends on the seed."""
        profiles = [self.players[name] for name in lineup if name is not None]
        return {profile.kind for profile in profiles + self.background * (None in lineup)}

    def doubles_of(self, bot: str) -> list[str | None]:
        """Who plays just the episodes that this bot would as a reference. None is the background, at its own table."""

        def is_it(profile: Profile) -> bool:
            return profile.kind == "bot" and profile.seat == bot

        players = [name for name, profile in self.players.items() if is_it(profile) and self.format != "mixed"]
        return [None, *players] if all(map(is_it, self.background)) else [*players]

    def measure_columns(self) -> Iterator[tuple[Measure, slice]]:
        """Where each measure stands in an episode's flat row of them."""
        start = 0
        for measure in self.measures:
            yield measure, slice(start, start := start + (self.seats if measure.by_place else 1))


class League(BaseModel):
    split: Split
    numbers: int | list[int]
    """The plan's `seeds`: how many of the split's seeds, or which."""

    contests: list[Contest]
    social: SocialSuite | None = None
    """If the league is a social suite. Its contests are then the scenarios."""

    @property
    def references(self) -> set[str]:
        """The players that the suite enters, not the plan."""
        return set(map(reference_name, self.social.bots if self.social else ()))

    def seeds(self, secret: bytes = b"") -> Seeds:
        """In the order of play. Without the store's `secret`, secret seeds are stand-ins, good only for counting."""
        numbers = np.arange(self.numbers) if isinstance(self.numbers, int) else np.sort(self.numbers)
        split = SPLITS[self.split]
        if self.split != "secret":
            return split.start + numbers.astype(np.int64)
        # A keyed hash, left unsorted, so that the seeds that have been played say nothing of the rest.
        digests = (hashlib.blake2b(b"%d" % number, key=secret).digest() for number in numbers.tolist())
        return np.fromiter(dict.fromkeys(split[int.from_bytes(digest) % len(split)] for digest in digests), np.int64)

    def contest(self, label: str) -> Contest:
        by_label = {contest.label: contest for contest in self.contests}
        if label not in by_label:
            raise unknown("game of this league", label, by_label)
        return by_label[label]

    def contests_of(self, *players: str) -> list[Contest]:
        """Those in which all these players take part."""
        everyone = dict.fromkeys(name for contest in self.contests for name in contest.players)
        for player in players:
            if player not in everyone:
                raise unknown("player", player, everyone)
        return [contest for contest in self.contests if all(player in contest.players for player in players)]
