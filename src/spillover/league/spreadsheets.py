"""A league's episodes and seats, as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from spillover.files import check_writable, replacing
from spillover.league.outcomes import Conduct, Stored
from spillover.league.store import Store
from spillover.league.tally import lineups_played, whole_seeds
from spillover.league.terms import Contest, League, Lineup, Seeds, background_name

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_CONDUCT = [name for name in Conduct._fields if name not in ("place", "player", "problem")]
_EPISODE = ["episode", "game", "seed", "repeat"]
_SEAT = ["seat", "place", "player", "background", "score", "gain", "spillover", *_CONDUCT]

Line = dict[str, object]


def write_spreadsheets(store: Store, folder: Path) -> list[Path]:
    """The ranked episodes. The two files join on `episode`."""
    league = store.league()
    seeds, paths = whole_seeds(store, league), [folder / "episodes.csv", folder / "seats.csv"]
    for path, by_place, columns in zip(paths, (False, True), (["players", "total_score"], _SEAT), strict=True):
        names = [m.name for contest in league.contests for m in contest.measures if m.by_place == by_place]
        measures = [f"measure_{name}" for name in dict.fromkeys(names)]
        _write(path, [*_EPISODE, *columns, *measures], _lines(store, league, seeds, by_place))
    return paths


def _write(path: Path, columns: Sequence[str], lines: Iterable[Line]) -> None:
    check_writable(path)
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


def _lines(store: Store, league: League, seeds: Seeds, by_place: bool) -> Iterator[Line]:
    number = 0
    for contest in league.contests:
        baseline = store.episodes(contest, contest.baseline, seeds).scores  # in order, by seed and repeat
        columns = [(f"measure_{m.name}", at) for m, at in contest.measure_columns() if m.by_place == by_place]
        for lineup, stored in lineups_played(store, contest, seeds):
            conduct = {(*fixture[2:], done.place): done for fixture, done in store.conduct(contest.label, lineup)}
            changes = stored.scores - baseline[np.searchsorted(seeds, stored.seeds) * contest.repeats + stored.repeats]
            for row, (seed, repeat) in enumerate(zip(stored.seeds.tolist(), stored.repeats.tolist(), strict=True)):
                episode: Line = {
                    "episode": (number := number + 1),
                    "game": contest.label,
                    "seed": seed,
                    "repeat": repeat,
                }
                names, measures = _names(contest, lineup, stored, row), stored.measures[row].tolist()
                scores, change = stored.scores[row].tolist(), changes[row].tolist()
                if not by_place:
                    own = {name: measures[at.start] for name, at in columns}
                    yield episode | {"players": " | ".join(names), "total_score": sum(scores)} | own
                    continue
                for seat, place in enumerate(stored.places[row].tolist()):
                    line = episode | {"seat": seat, "place": contest.place_names[place], "player": names[seat]}
                    line |= {"background": int(lineup[place] is None), "score": scores[place]}
                    if contest.format != "mixed":
                        line["gain"] = change[place]
                    if contest.format == "solo" and lineup[place] is not None:
                        line["spillover"] = sum(change) - change[place]
                    if done := conduct.get((seed, repeat, place)):
                        line |= {name: getattr(done, name) for name in _CONDUCT} | {
                            "served_by": " | ".join(done.models)
                        }
                    yield line | {name: measures[at][place] for name, at in columns}


def _names(contest: Contest, lineup: Lineup, stored: Stored, row: int) -> list[str]:
    """By seat."""
    places = enumerate(stored.places[row].tolist())
    return [lineup[place] or background_name(contest.background[seat].seat) for seat, place in places]
