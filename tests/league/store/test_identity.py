"""Who counts as the same player. The sample was made by release 0.1.0, from `FILES` and `PLAN`."""

import gzip
from dataclasses import replace

import pytest

from spillover import InputError, Model
from spillover.games import find_game
from spillover.league.plan import players
from spillover.league.plan.resolve import read_plan
from spillover.league.store import database as store
from spillover.league.store.identity import check_extends
from tests.support.paths import SAMPLES

MOVE = 'def decide(view): return {"lockdown": 1, "testing": 1}\n'
FILES = {
    "bots/bot.py": "import params\n" + MOVE,
    "bots/params.py": "LEVEL = 1\n",
    "beside/__init__.py": "",
    "beside/brain.py": "import sibling\n" + MOVE,
    "beside/sibling.py": "LEVEL = 2\n",
    "installed/library/__init__.py": "from .brain import decide\n",
    "installed/library/brain.py": "from . import sibling\n" + MOVE,
    "installed/library/sibling.py": "LEVEL = 3\n",
    "weights.txt": "0.5\n",
}
PLAN = """
seeds = 1
format = "selfplay"
background = ["bots/bot.py:decide", { seat = "openai:b", base_url = "URL", price = 0 BRIEFING }]
players.bot = "laggard"
players.file = { seat = "bots/bot.py:decide", files = ["weights.txt"], revision = 2 }
players.beside = "beside.brain:decide"
players.installed = "library:decide"
players.model = { seat = "openai:m", base_url = "URL", price = 0, prompt = "Be brief.", temperature = 0.5 BRIEFING }
players.told = { seat = "openai:m", base_url = "URL", price = 0, briefing = "Own rules.", prompt = "Hurry." }
"""
EARLIER = PLAN.replace("BRIEFING", ', briefing_file = "earlier.txt"')


@pytest.fixture
def check(league, monkeypatch):
    """Checks a plan against the sample."""
    for name, text in FILES.items():
        league.write(text, name)
    monkeypatch.syspath_prepend(league.folder / "installed")
    league.out.mkdir()
    (league.out / "league.sqlite").write_bytes(
        gzip.decompress((SAMPLES / "identities-format-1.sqlite.gz").read_bytes())
    )
    earlier = (SAMPLES / "identities-format-1.briefing.txt").read_text(encoding="utf-8")
    (league.folder / "earlier.txt").write_text(earlier + "\n", encoding="utf-8-sig", newline="\r\n")

    def check(plan):
        league.short(plan.replace("BRIEFING", "").replace("URL", "http://127.0.0.1:1/v1"))
        with store.reading(league.out) as stored:
            assert len(stored.identities()) == 7
            check_extends(stored, read_plan(league.plan).league)

    return check


def only(player, plan):
    return "\n".join(line for line in plan.splitlines() if not line.startswith("players.") or f".{player} " in line)


def test_unchanged_players_go_on_in_a_released_store_and_changed_ones_do_not(check, league):
    check(EARLIER)
    check(only("told", EARLIER).replace('rules.", prompt = "Hurry."', 'rules.\\n\\n## Your strategy\\n\\nHurry."'))
    for player, name in ("beside", "beside/sibling.py"), ("installed", "installed/library/brain.py"):
        league.write(FILES[name] + "EDITED = True", name)
        with pytest.raises(InputError, match=f"'{player}': its source"):
            check(only(player, EARLIER))
    with pytest.raises(InputError, match=r"its prompt was 'Be brief\.'"):
        check(only("model", EARLIER).replace("brief.", "bold."))


def test_a_reworded_briefing_is_refused_with_the_way_to_go_on(check, league, monkeypatch):
    game = find_game("contagion")
    reworded = replace(game, briefing=replace(game.briefing, text=lambda config: "Reworded.\n"))
    monkeypatch.setattr("spillover.league.plan.resolve.find_game", lambda name: reworded)
    check(only("model", EARLIER))
    for plan, subject in (PLAN, "the game"), (EARLIER.replace('0.5 , briefing_file = "earlier.txt"', "0.5"), "'model'"):
        with pytest.raises(InputError, match=f"{subject}.*words the game's briefing differently.*as 'briefing_file'"):
            check(only("model", plan))
    league.write("Not the earlier text.", "other.txt")
    with pytest.raises(InputError, match="is not the text that it was sent"):
        check(only("model", EARLIER).replace('0.5 , briefing_file = "earlier', '0.5, briefing_file = "other'))


def test_a_new_option_counts_and_its_default_is_how_earlier_players_played(check, monkeypatch):
    class Newer(Model):
        top_z: float | None = None

    monkeypatch.setattr(players, "Model", Newer)
    monkeypatch.setattr("spillover.seats.spec.Model", Newer)
    monkeypatch.setattr(players, "MODEL_OPTIONS", [*players.MODEL_OPTIONS, "top_z"])
    monkeypatch.setattr("spillover.league.plan.resolve.SEAT_KEYS", [*players.SEAT_KEYS, "top_z"])
    check(only("model", EARLIER).replace("temperature", "retries = 1, temperature"))
    with pytest.raises(InputError, match=r"its top_z was None and is now 0\.9"):
        check(only("model", EARLIER).replace("temperature", "top_z = 0.9, temperature"))
