"""One player's difference between two games of a league."""

import numpy as np
import pytest

import spillover
from spillover import InputError
from spillover.util.intervals import mean_with_interval


@pytest.fixture
def played(league):
    league.write("""
        seeds = 6
        format = "selfplay"
        references = false
        games.long = { game = "contagion", config.weeks = 6 }
        games.short = { game = "contagion", config.weeks = 4 }
        games.signals = {}
        players.dice = "random"
        players.late = { seat = "laggard", skip = ["short", "signals"] }
    """)
    league.run()
    return league


def test_the_difference_is_paired_by_seed(played):
    long, short = (
        spillover.simulate("contagion", fill="random", seeds=range(6), config={"weeks": weeks}) for weeks in (6, 4)
    )
    arguments = "compare", played.out, "long", "short", "--player", "dice"
    found = played.json(*arguments)
    expected = mean_with_interval(np.mean(long - short, axis=1))
    assert [found[key] for key in ("difference", "low", "high")] == pytest.approx(expected)
    assert (found["game"], found["player"], found["seeds"], found["separated"]) == ("contagion", "dice", 6, True)
    assert played.command(*arguments).output.startswith("dice: long − short = +")


def test_what_cannot_be_compared_is_refused_with_the_reason(played):
    for arguments, reason in {
        "long short": "name it with --player",
        "long shrot --player dice": "short",
        "long short --player dyce": "dice",
        "long short --player late": "'late' skips 'short'",
        "long signals --player dice": "cannot be compared",
    }.items():
        with pytest.raises(InputError, match=reason):
            played.command("compare", played.out, *arguments.split())
