"""Real Inspect runs, against a model on loopback."""

import json
import math

import pytest

import spillover
from spillover.league.run import references
from spillover.league.standings.build import standings_of
from spillover.league.store.database import reading
from tests.support.model_server import ModelServer

STEADY = {"lockdown": 2, "testing": 3}
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("inspect")]


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    import inspect_ai

    def evaluate(task, script, options=None, **arguments):
        with ModelServer(script) as server:
            monkeypatch.setenv("LOCAL_API_KEY", "none")
            monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
            common = {"model": "openai-api/local/m", "display": "none", "ctl_server": False, "log_dir": str(tmp_path)}
            common["model_base_url"] = server.url()  # as a variable, Inspect would keep the first test's
            common["max_retries"] = 0  # Inspect would retry a script that raises for ever
            (log,) = inspect_ai.eval(f"spillover/{task}", task_args=arguments, **common | (options or {}))
        assert log.status == "success", log.error
        return log, {name: metric.value for name, metric in log.results.scores[0].metrics.items()}, server.received

    return evaluate


def test_the_log_has_the_score_the_conversation_and_the_replay(evaluate):
    from spillover.text.inspect_tasks import episode_in

    log, _, received = evaluate("contagion", lambda request: STEADY, variant="fog", seeds=[1, 2], seat=0)
    assert [sample.scores["own_play"].value["score"] for sample in log.samples] == [12_983, 13_009]
    assert [message.role for message in log.samples[0].messages] == ["system", *["user", "assistant"] * 20]
    assert episode_in(log.samples[0]).scores[0] == 12_983
    assert {len(request.body["messages"]) for request in received} == {2}


@pytest.mark.parametrize(
    ("game", "bot", "config"),
    [("contagion", "blind", {"weeks": 6}), ("signals", "auto", {"maxTicks": 64}), ("ecos", "idle", {"generations": 5})],
)
def test_the_figures_are_a_leagues(evaluate, tmp_path, monkeypatch, game, bot, config):
    monkeypatch.setattr(references, "ANCHOR_EPISODES", 300)
    monkeypatch.setattr(references, "OTHER_EPISODES", 150)
    player = spillover.bot(game, bot)
    _, figures, _ = evaluate(game, lambda request: player(request.view), seeds=2, config=config)
    plan = {"game": game, "config": config, "seeds": 2, "players": {"bot": bot}}
    (row,) = spillover.run_league(plan, tmp_path / "league").standings()
    wanted = {"score": row["mean"], "normalised": row["normalised"], "gain": row["gain"], "spillover": row["spillover"]}
    assert wanted["normalised"] is not None
    assert {key: figures.get(key) for key in wanted} == pytest.approx(wanted, abs=1e-3)
    assert figures["fallback_share"] == 0


def test_a_model_that_the_fallback_plays_for_gets_no_score(evaluate):
    log, figures, _ = evaluate(
        "contagion", lambda request: "No idea.", variant="fog", seeds=[1], seat=0, references=False
    )
    assert (math.isnan(figures["score"]), figures["fallback_share"]) == (True, 1)
    assert math.isnan(log.samples[0].scores["own_play"].value["score"])


def test_a_game_that_a_limit_cuts_short_is_not_scored(evaluate):
    log, _, received = evaluate(
        "contagion", lambda request: STEADY, {"token_limit": 12_000}, seeds=1, seat=0, references=False
    )
    assert 0 < len(received) < 20
    assert (log.results.scores[0].scored_samples, log.results.scores[0].unscored_samples) == (0, 1)


def test_the_social_task_seats_the_model_as_the_suite_does(evaluate, tmp_path):
    liar = spillover.bot("contagion", "liar")
    log, figures, _ = evaluate("social", lambda request: json.dumps(liar(request.view)), seeds=2, config={"weeks": 6})
    plan = {"suite": "social", "config": {"weeks": 6}, "seeds": 2, "players": {"own": "liar"}}
    spillover.run_league(plan, tmp_path / "league")
    with reading(tmp_path / "league") as store:
        contests = standings_of(store).contests
    wanted = {each.contest.label: each.tallies["own"].by_seed.mean() for each in contests}
    assert (len(log.samples), len(wanted)) == (14, 7)
    assert {name: figures[f"{name}_score"] for name in wanted} == pytest.approx(wanted)
    assert figures["cooperators_pledges_broken"] > 0
