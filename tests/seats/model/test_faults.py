"""A server's faults are ridden out or stop the run. They never become a move."""

import json
import socket
from contextlib import suppress

import pytest

import spillover
from spillover import SeatError
from spillover.seats.model.faults import Fault, fault_of_error
from spillover.seats.model.patience import Patience
from spillover.seats.model.wire import Response
from tests.support.command import run
from tests.support.model_server import RESET, SILENCE, ModelServer, Raw, Says

MOVE = {"lockdown": 3, "testing": 2}
SHORT = {"seed": 1, "config": {"weeks": 4}}
KEY = "sk-a-very-secret-key"

every_protocol = pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])


def error(status, kind, message, code=None, **headers):
    return Raw(status, {"type": "error", "error": {"type": kind, "message": message, "code": code}}, headers)


def in_order(*answers):
    remaining = iter(answers)
    return lambda request: next(remaining, MOVE)


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "rate_limit_error", "Slow down", **{"Retry-After": "0"}),
        error(500, "api_error", "Oops"),
        error(529, "overloaded_error", "Overloaded"),
        error(200, "overloaded_error", "Upstream failed", 502),
        Raw(
            200, {"choices": [{"index": 0, "message": {"role": "assistant", "content": ""}, "finish_reason": "error"}]}
        ),
        Raw(200, {}),
        Raw(200, "<html>Please sign in</html>"),
        Raw(502, "<html>Bad gateway</html>"),
        RESET,
        SILENCE,
    ],
    ids=["429", "500", "529", "error in 200", "failed choice", "empty 200", "page in 200", "page", "reset", "silence"],
)
def test_a_passing_fault_is_retried_in_sight_and_not_charged_to_the_model(fault, caplog, short_pauses):
    with ModelServer(in_order(MOVE, fault)) as server:
        episode = spillover.play("contagion", [server.model(timeout=3)], **SHORT)
    assert [turn[0].source for turn in episode.decisions] == ["player"] * 4
    assert len(server.received) == 5
    assert server.received[1].body == server.received[2].body
    assert caplog.text.count("Trying again in") == 1


def test_retry_after_is_honoured(short_pauses):
    with ModelServer(in_order(error(429, "rate_limit_error", "Wait", **{"Retry-After": "0.5"}))) as server:
        episode = spillover.play("contagion", [server.model()], **SHORT)
    assert episode.decisions[0][0].latency_ms >= 500


@pytest.mark.parametrize(
    ("headers", "details", "seconds"),
    [
        ({"retry-after": "7", "retry-after-ms": "6500"}, [], 6.5),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, [], 0),
        ({"retry-after": "soon"}, [{"retryDelay": "41s"}], 41),
    ],
)
def test_the_time_to_wait_is_read_in_each_servers_words(headers, details, seconds):
    fault = fault_of_error({"details": details}, Response(429, headers, "", {}), spillover.Model("openai:m"))
    assert (fault.kind, fault.retry_after) == ("overload", seconds)


def pauses_until_it_gives_up(fault, retries=None, has_answered=True, wait=600):
    patience, pauses = Patience(retries, wait), []
    with suppress(SeatError):
        while True:
            pauses.append(patience.pause_after(fault, wait - sum(pauses), has_answered))
    return pauses


@pytest.mark.parametrize("kind", ["overload", "passing", "no answer"])
def test_a_server_that_has_answered_is_tried_until_the_wait_is_spent(kind):
    pauses = pauses_until_it_gives_up(Fault(kind, "it failed", retry_after=0))
    assert 599 < sum(pauses) < 600
    assert 0.5 <= min(pauses) < max(pauses) <= 36
    assert len(pauses) < 35


def test_the_pause_is_the_longer_of_the_servers_and_the_back_off():
    pauses = pauses_until_it_gives_up(Fault("overload", "it is busy", retry_after=3), retries=3)
    assert [least <= pause <= 1.2 * least for pause, least in zip(pauses, [3, 3, 3, 4, 8, 16], strict=True)] == [
        True
    ] * 6


def test_an_address_that_never_answered_is_given_up_in_seconds():
    assert sum(pauses_until_it_gives_up(Fault("no answer", "it is unreachable"), has_answered=False)) < 19


@pytest.mark.parametrize(
    "answers",
    [
        [error(529, "overloaded_error", "Overloaded")] * 20,
        [error(503, "unavailable_error", "Loading model", 503)] * 20,
        [error(402, "", "Credit is held by requests in flight", 402, **{"Retry-After": "0"})] * 20,
        [MOVE, *[RESET] * 20],
    ],
    ids=["overloaded", "loading", "credit held", "restarting"],
)
def test_a_long_outage_is_ridden_out(answers, short_pauses):
    with ModelServer(in_order(*answers)) as server:
        episode = spillover.play("contagion", [server.model()], **SHORT)
    assert ([turn[0].source for turn in episode.decisions], len(server.received)) == (["player"] * 4, 24)


def test_a_site_that_serves_a_page_for_every_path_is_soon_given_up(short_pauses):
    with (
        ModelServer(lambda request: Raw(200, "<html>Welcome</html>")) as server,
        pytest.raises(SeatError, match=r"not a model's answer: check the address.*after 6 tries"),
    ):
        spillover.play("contagion", [server.model()], **SHORT)


def test_the_games_clock_does_not_turn_an_outage_into_a_game_of_fallbacks():
    patience, fault = Patience(None, 600), Fault("passing", "its server failed")
    for _ in range(5):
        patience.begin_decision()
        patience.pause_after(fault, 600, has_answered=True)
    with pytest.raises(SeatError, match="after 6 tries"):
        patience.pause_after(fault, 600, has_answered=True)


@pytest.mark.parametrize(
    ("provider", "fault", "cause", "requests"),
    [
        (
            "openai",
            error(401, "invalid_request_error", f"Bad key {KEY}", "invalid_api_key"),
            "key in MY_KEY was refused",
            1,
        ),
        ("anthropic", error(401, "authentication_error", f"Bad key {KEY}"), "key in MY_KEY was refused", 1),
        ("openai", error(404, "invalid_request_error", "No such", "model_not_found"), "'test-model' is unknown", 1),
        ("anthropic", error(404, "not_found_error", "model: test-model"), "'test-model' is unknown", 1),
        ("openai", error(400, "invalid_request_error", "Too long", "context_length_exceeded"), "context overflowed", 1),
        (
            "openai",
            error(400, "exceed_context_size_error", "exceeds the available context size"),
            "context overflowed",
            1,
        ),
        ("anthropic", error(400, "invalid_request_error", "prompt is too long: 9 > 8"), "context overflowed", 1),
        ("openai", error(429, "insufficient_quota", "Pay up", "insufficient_quota"), "quota is exhausted", 1),
        ("openai", error(200, "billing", "No credits", 402), "quota is exhausted", 1),
        ("anthropic", error(400, "invalid_request_error", "Your credit balance is too low"), "quota is exhausted", 1),
        ("anthropic", error(400, "invalid_request_error", "top_k: no"), "request was refused .*top_k", 1),
        (
            "openai",
            error(429, "rate_limit_error", "Tomorrow", **{"Retry-After": "86400"}),
            "rate limited.*wait of 5 s",
            1,
        ),
        ("anthropic", error(429, "rate_limit_error", "No", **{"Retry-After": "0"}), "rate limited.*after 3 tries", 3),
        ("openai", error(500, "api_error", "Down"), "server failed.*after 2 tries", 2),
        ("anthropic", error(529, "overloaded_error", "Busy"), "overloaded.*after 3 tries", 3),
        ("openai", Raw(200, {"error": "Unexpected endpoint or method."}), "has no such path", 1),
        ("openai", Raw(404, "<html>Our models' home page</html>"), "has no such path", 1),
        ("openai", Raw(308, "", {"Location": "/v2"}), "redirects to /v2", 1),
        ("openai", error(404, "", "This model is only supported in v1/responses"), "openai-responses:test-model", 1),
        ("openai", error(400, "", "API key not valid."), "key in MY_KEY was refused", 1),
        ("anthropic", error(403, "permission_error", "Not in this league"), "request was refused .*league", 1),
        (
            "openai",
            Raw(400, {"error": {"message": "Provider returned error", "metadata": {"raw": f"No top_k for {KEY}"}}}),
            "Provider returned error: No top_k",
            1,
        ),
        ("anthropic", SILENCE, "silent", 1),
    ],
)
def test_a_lasting_fault_stops_the_run_and_names_seat_and_cause(
    provider, fault, cause, requests, monkeypatch, tmp_path, short_pauses
):
    monkeypatch.setenv("MY_KEY", KEY)
    with ModelServer(lambda request: fault if request.view["week"] else MOVE) as server:
        seats = ["laggard", server.model(provider, api_key_env="MY_KEY", retries=1)]
        with pytest.raises(SeatError, match=rf"Seat 1 \({provider}:test-model\) cannot play: .*{cause}") as stopped:
            spillover.play("contagion", seats, wait=5, out=tmp_path / "a.replay", **SHORT)
    assert len(server.received) == 1 + requests
    assert not spillover.load(tmp_path / "a.replay").done
    assert KEY.encode() not in b"".join(
        [str(stopped.value).encode(), *(path.read_bytes() for path in tmp_path.iterdir())]
    )


def test_a_key_that_a_model_repeats_reaches_no_file(monkeypatch, tmp_path):
    monkeypatch.setenv("MY_KEY", KEY)
    with ModelServer(lambda request: Says(json.dumps(MOVE | {"say": KEY}), reasoning=KEY)) as server:
        spillover.play("contagion", [server.model(api_key_env="MY_KEY")], out=tmp_path / "a.replay", **SHORT)
    assert [KEY.encode() in path.read_bytes() for path in tmp_path.iterdir()] == [False, False]


@every_protocol
def test_a_missing_key_stops_the_command_before_any_request(provider, tmp_path):
    with ModelServer(in_order()) as server:
        done = run(
            "play",
            "contagion",
            "--seat",
            f"{provider}:m",
            "-o",
            "api_key_env=UNSET_KEY",
            "--json",
            cwd=tmp_path,
            env=server.variables(),
        )
    assert (done.returncode, done.stdout, server.received, [*tmp_path.iterdir()]) == (1, "", [], [])
    assert f"Seat 0 ({provider}:m) cannot play: it has no key: set UNSET_KEY" in done.stderr


@every_protocol
def test_a_hosted_model_needs_its_providers_key(provider):
    with pytest.raises(SeatError, match=f"set {provider.partition('-')[0].upper()}_API_KEY"):
        spillover.Model(f"{provider}:m").key()


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_an_unreachable_server_stops_the_run_even_when_each_turn_is_too_short_to_find_out(closed_port):
    seat = spillover.Model("openai:m", base_url=f"http://127.0.0.1:{closed_port}/v1", retries=3)
    with pytest.raises(SeatError, match="unreachable"):
        spillover.play("signals", [seat], timed=True, config={"turnBudgetMs": 1000})


def test_lateness_is_a_counted_fallback_only_under_the_games_clocks():
    options = {"config": {"turnBudgetMs": 1000, "maxTicks": 8}}
    with ModelServer(lambda request: Says('{"orders": []}', delay=1.5)) as server:
        decisions = [
            spillover.play("signals", [server.model()], timed=timed, **options).decisions[0][0]
            for timed in (False, True)
        ]
    assert [(decision.source, decision.cause) for decision in decisions] == [("player", ""), ("fallback", "timeout")]
