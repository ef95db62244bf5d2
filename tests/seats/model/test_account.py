"""A limit of cost is never passed, whatever becomes of the calls."""

import json
import re

import pytest

import spillover
from spillover import CostLimitError, SeatError
from tests.support.command import run
from tests.support.model_server import SILENCE, ModelServer, Raw, Says

MOVE = '{"lockdown": 1, "testing": 1}'
A_DIME_A_CALL = {"price": (0, 10), "max_tokens": 10_000}


def attempts_in(folder):
    lines = (folder / "a.transcript.jsonl").read_text().splitlines()[1:]
    return [attempt for line in lines for attempt in json.loads(line)["attempts"]]


def test_a_limit_that_cannot_cover_one_call_is_refused_before_any_is_sent():
    with ModelServer(lambda request: MOVE) as server, pytest.raises(CostLimitError, match=r"one call.*max_tokens"):
        spillover.play("contagion", fill=server.model(price=(2, 8)), max_cost=0.10)
    assert not server.received


@pytest.mark.parametrize(("limit", "calls"), [(0.25, 2), (0.75, 7)])
def test_seats_that_ask_together_do_not_pass_the_limit_together(tmp_path, limit, calls):
    with (
        ModelServer(lambda request: Says(MOVE, tokens=(2000, 10_000))) as server,
        pytest.raises(CostLimitError, match="max_tokens"),
    ):
        spillover.play("contagion", fill=server.model(**A_DIME_A_CALL), max_cost=limit, out=tmp_path / "a.replay")
    assert len(server.received) == calls
    assert sum(attempt["cost"] for attempt in attempts_in(tmp_path)) == pytest.approx(calls / 10)


def test_cheap_answers_give_their_reserves_back():
    with ModelServer(lambda request: Says(MOVE, tokens=(2000, 10))) as server:
        episode = spillover.play("contagion", fill=server.model(**A_DIME_A_CALL), config={"weeks": 4}, max_cost=0.11)
    assert (episode.results()["reason"], len(server.received)) == ("complete", 24)


def test_a_refused_request_costs_nothing():
    with ModelServer(None) as server:
        server.script = lambda request: Says(MOVE, tokens=(2000, 1)) if len(server.received) > 1 else Raw(500, {})
        assert spillover.play("contagion", [server.model(**A_DIME_A_CALL)], config={"weeks": 4}, max_cost=0.11).done


def test_a_request_that_times_out_keeps_its_reserve(tmp_path):
    with ModelServer(lambda request: SILENCE) as server, pytest.raises(CostLimitError, match=r"\$0.20 is held"):
        spillover.play(
            "contagion", [server.model(timeout=0.05, **A_DIME_A_CALL)], max_cost=0.25, out=tmp_path / "a.replay"
        )
    assert [(attempt["cost"], attempt["unsettled"]) for attempt in attempts_in(tmp_path)] == [("unknown", 0.2)]


def test_a_server_that_ignores_the_output_limit_passes_the_limit_of_cost_no_more_than_once():
    with ModelServer(lambda request: Says(MOVE, tokens=(2000, 40_000))) as server, pytest.raises(CostLimitError):
        spillover.play("contagion", [server.model(**A_DIME_A_CALL)], max_cost=1)
    assert len(server.received) == 2


@pytest.mark.parametrize(
    "half",
    [
        Raw(200, '{"choices": [', {"Content-Length": 1000, "Connection": "close"}),
        Says('{"lockdown": ', ending="abort", tokens=None),
    ],
)
def test_an_answer_that_breaks_off_uncounted_keeps_its_reserve(half):
    with ModelServer(lambda request: half) as server, pytest.raises(CostLimitError, match=r"\$0.10 is held"):
        spillover.play("contagion", [server.model(**A_DIME_A_CALL)], max_cost=0.15)
    assert len(server.received) == 1


def test_a_server_that_charges_for_a_model_said_to_be_free_is_kept_to_the_limit():
    dime = Raw(200, {"choices": [{"message": {"content": MOVE}}], "usage": {"cost": 0.1}})
    with ModelServer(lambda request: dime) as server, pytest.raises(CostLimitError):
        spillover.play("contagion", [server.model(price=0)], max_cost=0.25)
    assert len(server.received) == 2


def test_calls_that_the_clock_cuts_off_at_a_live_table_are_charged_and_shown(tmp_path):
    table = ["signals", "--port", 0, "--fill", "openai:m", "--clock", 0.2, "--max-cost", 1.05, "--out", "a.replay"]
    with ModelServer(lambda request: SILENCE) as server:
        options = ["-o", "price=0,10", "-o", "max_tokens=10000"]
        done = run("serve", *table, *options, cwd=tmp_path, env=server.variables())
    assert (done.returncode, len(server.received) <= 10) == (1, True), done.stderr
    assert re.search(r"never returned may have cost more: up to \$1\.00", done.stdout)
    assert spillover.load(tmp_path / "a.replay").stop_cause == "cost limit"


def test_a_seat_that_cannot_play_does_not_wait_for_a_silent_one():
    with ModelServer(lambda request: SILENCE if request.body["model"] == "a" else Raw(401, {})) as server:
        seats = [server.model(model="a"), server.model(model="b")]
        with pytest.raises(SeatError, match="Seat 1"):
            spillover.play("contagion", seats)
