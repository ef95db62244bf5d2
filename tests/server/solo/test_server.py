"""One game after another, asked for over HTTP as the page asks."""

import gc

import pytest

import spillover
from spillover.server.live_game import LiveGame
from spillover.server.solo import server
from tests.server.solo.servers import saved_in, solo_server
from tests.server.tables import SHORT, dial, eventually, http, next_frame, socket_url

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

CONTAGION = {"game": "contagion", "variant": "standard", "opponents": "idle"}


@pytest.mark.parametrize(
    ("game", "variant", "others", "yardsticks"),
    [
        ("contagion", "commons", "mercenary", ["sentinel", "expert", "reciprocator"]),
        ("signals", "grid4x4", "auto", ["greedy", "expert"]),
        ("ecos", "standard", "opportunist", ["steward", "expert"]),
    ],
)
def test_the_feedback_is_what_play_and_review_give(tmp_path, game, variant, others, yardsticks):
    with solo_server(game) as owner:
        played = owner.start(game, variant, others)
        assert owner.ask("GET", "comparison", id=played).status_code == 409  # it would tell of what is hidden
        owner.play(game, "random")
        comparison, review = (owner.ask("GET", report, id=played).json() for report in ("comparison", "review"))
    (episode,) = saved_in(tmp_path)
    assert SHORT[game].items() <= episode.config.items()
    assert (episode.config["variant"], episode.config["seed"] != 5, episode.players[1].bot) == (variant, True, others)
    expected = {bot: spillover.play(game, [bot], fill=others, config=episode.config).scores[0] for bot in yardsticks}
    assert {bot["name"]: bot["score"] for bot in comparison["bots"]} == expected
    assert review["review"]["rows"] == spillover.review(episode, 0)


def test_trying_again_keeps_the_turns_before_and_the_first_file(tmp_path):
    with solo_server("contagion") as owner:
        first = owner.start(**CONTAGION)
        owner.play("contagion", "idle")
        refused = [owner.ask("POST", "again", id=first, turn=turn).status_code for turn in (0, 5, "x", "9" * 5000)]
        assert refused == [400] * 4
        owner.ask("POST", "again", id=first, turn=3).raise_for_status()
        assert owner.play("contagion", "random") == [3, 4]
        assert owner.ask("POST", "again", id=first, turn=3).status_code == 409
    one, two = saved_in(tmp_path)
    assert (one.turn, two.turn, one.config, one.decisions[:2]) == (4, 4, two.config, two.decisions[:2])
    assert one.decisions[2][0].action != two.decisions[2][0].action
    assert [len(path.read_text().splitlines()) for path in tmp_path.glob("*.transcript.jsonl")] == [1 + 4] * 2


def test_only_the_owner_starts_games_and_only_from_the_menu(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("open('imported', 'w')\ndef act(view): return {}")
    with solo_server("contagion", ["open"]) as owner:
        friend, spectator = owner.tokens.seats[1], owner.tokens.spectator
        for key in {"token": ""}, {"token": friend}, {"token": friend, "slot": 1}, {"token": spectator}:
            asked = [owner.ask("POST", action, **CONTAGION, **key) for action in ("new", "again")]
            asked += [owner.ask("GET", action, **key) for action in ("comparison", "review")]
            assert [answer.status_code for answer in asked] == [401] * 4
        assert owner.ask("GET", "new", **CONTAGION).status_code == 405
        assert '"solo":null' in http.get(f"{owner.site}/client/player?slot=1&token={friend}").text

        for wrong in (
            *({"opponents": name} for name in ("mine.py:act", "openai:model", "human", "open", "x" * 10_000)),
            {"game": "mine"},
            {"variant": "certification"},
            {"game": "ecos", "opponents": "as in the terminal"},
        ):
            answer = owner.ask("POST", "new", **CONTAGION | wrong)
            assert (answer.status_code, answer.json()["problem"][:8], len(answer.text) < 400) == (400, "Unknown ", True)
        assert not (tmp_path / "imported").exists()

        second = owner.start("contagion", "fog", "as in the terminal")
        with dial(f"{socket_url(owner.site)}/player?slot=1&token={friend}") as page:
            page.send('{"type": "page"}')
            assert next_frame(page, "table")["id"] == second


def test_games_are_started_at_a_limited_rate_and_none_but_the_last_is_kept(monkeypatch):
    def games_in_memory():
        gc.collect()
        return sum(type(each) is LiveGame for each in gc.get_objects())

    monkeypatch.setattr(server, "GAMES_A_MINUTE", 3)
    before = games_in_memory()
    with solo_server("contagion") as owner:
        for _ in range(3):
            played = owner.start(**CONTAGION)
            owner.play("contagion", "idle")
            owner.ask("GET", "comparison", id=played).raise_for_status()
        assert owner.ask("POST", "new", **CONTAGION).status_code == 429
        eventually(lambda: games_in_memory() <= before + 1)
