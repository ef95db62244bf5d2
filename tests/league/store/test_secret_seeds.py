import csv

import numpy as np
import pytest

import spillover
from spillover import InputError, SpilloverError
from spillover.league.spec import SPLITS, League
from spillover.league.store.database import reading
from tests.support.model_server import RESET, ModelServer

PLAN = 'split = "secret"\nplayers.dice = "random"\n'


def seeds_played(league, folder):
    league.command("export", folder)
    with (folder / "episodes.csv").open(encoding="utf-8-sig") as file:
        return {int(line["seed"]) for line in csv.DictReader(file)}


def test_each_league_draws_its_own_seeds_once(league):
    league.short(PLAN + "seeds = 3")
    league.run()
    first = seeds_played(league, league.out)
    league.short(PLAN + "seeds = 5")
    assert "of which 14 are left" in league.run("--dry-run")
    assert "All players on the same 5 secret seeds" in league.run()
    league.command("run", league.plan, "--out", league.folder / "other")
    more, other = seeds_played(league, league.out), seeds_played(league, league.folder / "other")
    assert first < more
    assert len(more | other) == 10
    scores = spillover.simulate("contagion", seeds=sorted(more), config={"weeks": 4})
    row = league.rows()["dice"]
    assert row["mean"] - row["gain"] == pytest.approx(scores.mean())
    with pytest.raises(InputError, match=r"secret seeds.*--include-test"):
        league.command("export", league.out, "--player", "dice")


def test_seeds_fill_their_range_in_no_order():
    seeds = League(split="secret", numbers=2000, contests=[]).seeds(b"a key")
    assert np.histogram(seeds, 10, (SPLITS["secret"].start, SPLITS["secret"].stop))[0].min() > 150
    assert 0.45 < np.mean(np.diff(seeds) > 0) < 0.55
    assert all(0.45 < np.mean(seeds >> bit & 1) < 0.55 for bit in range(45))


@pytest.mark.parametrize(
    ("game", "settings"),
    [("contagion", {"variant": "fog"}), ("signals", {}), ("ecos", {"config": {"generations": 1}})],
)
def test_every_bit_of_a_secret_seed_changes_the_episode(game, settings):
    seeds = [0, *(1 << bit for bit in range(SPLITS["secret"].stop.bit_length()))]
    first, *rest = spillover.simulate(game, seeds=seeds, **settings).tolist()
    assert first not in rest


def test_nothing_published_holds_the_key_or_a_seed_that_is_still_to_be_played(league):
    league.short(PLAN + "seeds = 2")
    league.run()
    with ModelServer(lambda request: RESET) as server:
        background = f'background = {{ seat = "openai:m", base_url = "{server.url()}", price = 0, retries = 0 }}'
        games = 'games.a = { game = "contagion", config.weeks = 4 }\ngames.b = { game = "contagion", ' + background
        league.write(PLAN + "seeds = 2\nreferences = false\n" + games + " }")
        with pytest.raises(SpilloverError, match="failed every try") as error:
            league.run()
    with reading(league.out) as store:
        hidden = [store.secret().hex(), *map(str, store.league().seeds(store.secret()))]
    league.command("report", league.out)
    league.command("export", league.out)
    files = [file.read_text() for pattern in ("*.html", "*.csv") for file in league.out.rglob(pattern)]
    published = "".join([str(error.value), league.text(), str(league.json("standings", league.out)), *files])
    assert "episodes failed" in published
    assert not any(text in published for text in hidden)
