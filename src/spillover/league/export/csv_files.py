"""A league's episodes and seats, as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from spillover.league.export.episodes import Listed, listed_episodes
from spillover.league.store.database import Store
from spillover.league.store.results import Conduct
from spillover.util.files import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CONDUCT = [name for name in Conduct._fields if name not in ("place", "player", "problem")]
_EPISODE = ["episode", "game", "seed", "repeat"]
_SEAT = ["seat", "place", "player", "background", "score", "gain", "spillover", *_CONDUCT]

Line = dict[str, object]


def write_spreadsheets(store: Store, folder: Path) -> list[Path]:
    """The ranked episodes. The two files join on `episode`."""
    league = store.league()
    paths = [folder / "episodes.csv", folder / "seats.csv"]
    for path, by_place, columns in zip(paths, (False, True), (["players", "total_score"], _SEAT), strict=True):
        names = [m.name for contest in league.contests for m in contest.measures if m.by_place == by_place]
        measures = [f"measure_{name}" for name in dict.fromkeys(names)]
        _write(path, [*_EPISODE, *columns, *measures], _seat_lines(store) if by_place else _episode_lines(store))
    return paths


def _write(path: Path, columns: Sequence[str], lines: Iterable[Line]) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # the mark is how Excel knows UTF-8
        writer = csv.DictWriter(text, columns)
        writer.writeheader()
        writer.writerows({key: _as_cell(value) for key, value in line.items()} for line in lines)
        text.detach()


def _as_cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _episode_lines(store: Store) -> Iterator[Line]:
    for episode in listed_episodes(store):
        line = episode.as_json() | {"players": " | ".join(episode.names)}
        del line["scores"]
        yield line


def _seat_lines(store: Store) -> Iterator[Line]:
    for (label, lineup), episodes in groupby(listed_episodes(store), lambda episode: episode.fixture[:2]):
        conduct = {(fixture, done.place): done for fixture, done in store.conduct(label, lineup)}
        for episode in episodes:
            for place, line in zip(episode.places, _seats_of(episode), strict=True):
                if done := conduct.get((episode.fixture, place)):
                    line |= {name: getattr(done, name) for name in _CONDUCT} | {"served_by": " | ".join(done.models)}
                yield line


def _seats_of(episode: Listed) -> Iterator[Line]:
    contest, lineup, key, names = episode.contest, episode.fixture.lineup, episode.key, episode.names
    change = [score - baseline for score, baseline in zip(episode.scores, episode.baseline, strict=True)]
    measures = {f"measure_{m.name}": episode.measures[at] for m, at in contest.measure_columns() if m.by_place}
    for seat, place in enumerate(episode.places):
        line = key | {"seat": seat, "place": contest.place_names[place], "player": names[seat]}
        line |= {"background": int(lineup[place] is None), "score": episode.scores[place]}
        if contest.format != "mixed":
            line["gain"] = change[place]
        if contest.format == "solo" and lineup[place] is not None:
            line["spillover"] = sum(change) - change[place]
        yield line | {name: by_place[place] for name, by_place in measures.items()}
