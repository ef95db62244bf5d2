"""Responses as real servers send them: what is played, whose fault the rest is, and what each costs."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spillover
from spillover.games import find_game
from spillover.replies.open_turn import OpenTurn, decision_from
from spillover.seats.ask import ask
from spillover.seats.base import Request
from spillover.seats.model import faults
from spillover.seats.model.bills import bill_in
from spillover.seats.model.completions import completion_in
from spillover.seats.model.connections import Connections
from spillover.seats.model.wire import Response
from spillover.seats.spec import SeatSpec
from tests.support import conformance
from tests.support.model_server import ModelServer, Raw, Says

pytestmark = pytest.mark.usefixtures("short_pauses")

MOVE = {"lockdown": 3, "testing": 2}
TEXT, DRAFT = json.dumps(MOVE), '{"lockdown": 0, "testing": 0}'
USAGE = {"prompt_tokens": 3000, "completion_tokens": 100}


@pytest.fixture(scope="module")
def server():
    with ModelServer(None) as server:
        yield server


def first_turn(server, response, provider="openai", game="contagion"):
    """What comes of one response in seat 0, and its cost: a decision, or "invalid", "retry" or "stop"."""
    server.received.clear()
    server.script = lambda request: response if len(server.received) == 1 else Raw(401, {})  # which is free, and final
    rules, match, attempts = find_game(game), opening(game), []
    turn = OpenTurn.of(rules, match, 0, tries=2)
    request = Request(turn=1, view=partial(rules.view, match, 0), read=turn.read, notify=lambda text: None)

    async def decide():
        async with Connections() as connections:
            seat = SeatSpec.of(server.model(provider, price=(2, 10, 0.5))).seat(rules, match.config, 0, connections)
            with suppress(spillover.SeatError):
                await ask(seat, request, turn, attempts)

    asyncio.run(decide())
    if turn.decision:
        outcome = replace(turn.decision, latency_ms=0)
    elif len(server.received) == 1:
        outcome = "stop"
    else:
        outcome = "invalid" if server.received[1].is_retry else "retry"
    return outcome, attempts[0].cost


@cache
def opening(game):
    return spillover.Episode(game, seed=1)._match


def expected(outcome, game="contagion"):
    return outcome if isinstance(outcome, str) else decision_from(find_game(game), opening(game), 0, outcome)


@pytest.mark.parametrize("case", conformance.cases("model-answers/cases.jsonl"))
def test_every_collected_answer_is_played_and_costed_rightly(case, server):
    response = Says(case["input"], tokens=(3000, 100)) if case["kind"] == "text" else Raw(**case["input"])
    outcome, cost = first_turn(server, response, case.get("protocol", "openai"), case["game"])
    assert outcome in [expected(right, case["game"]) for right in [case["right"], *case.get("also_right", [])]]
    if "right_cost" in case:
        others = case.get("also_cost", [])
        assert cost in map(pytest.approx, [case["right_cost"], *(others if isinstance(others, list) else [others])])


def chat(content=TEXT, finish="stop", usage=USAGE, **message):
    """The barest completion: it has no id, object, model, index, role or total."""
    return {"choices": [{"message": {"content": content, **message}, "finish_reason": finish}], "usage": usage}


def blocks(*content, stop="end_turn", **usage):
    return {"content": content, "stop_reason": stop, "usage": {"input_tokens": 3000, "output_tokens": 100} | usage}


def items(*output, **fields):
    return {"output": output, "status": "completed", "usage": {"input_tokens": 3000, "output_tokens": 100}} | fields


def text(words, kind="text"):
    return {"type": kind, "text": words}


def said(words, **fields):
    return {"type": "message", "content": [text(words, "output_text")], **fields}


def call(arguments):
    return [{"type": "function", "function": {"name": "move", "arguments": arguments}}]


def error(status, message="No.", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def quota(period):
    details = [{"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProject"}]}, {"retryDelay": "0.01s"}]
    return Raw(429, [{"error": {"message": "You exceeded your current quota.", "details": details}}])


NOTHING = {"prompt_tokens": 3000, "completion_tokens": 0}
OUTCOMES = {
    "bare envelope": (chat(), MOVE),
    "odd envelope": (chat(role=None, refusal="", tool_calls=[]) | {"id": 7, "created": "now", "model": None}, MOVE),
    "blank error beside the answer": (chat() | {"error": {"message": "", "code": None}}, MOVE),
    "usage that is no object": (chat(usage="none"), MOVE),
    "heartbeats first": ("\ufeff\n: keep-alive\n\n: PROCESSING\r\n" + json.dumps(chat()), MOVE),
    "half a character": (chat("\ud83d " + TEXT), MOVE),
    "parts": (chat([text(TEXT[:9]), {"type": "reference"}, text(TEXT[9:])]), MOVE),
    "thinking part last": (chat([text(TEXT), {"type": "thinking", "thinking": [text(DRAFT)]}]), MOVE),
    "summary part last": (chat([text(TEXT), {"type": "reasoning", "summary": [text(DRAFT, "summary_text")]}]), MOVE),
    "thought part last": (chat([text(TEXT), text(DRAFT) | {"thought": True}]), MOVE),
    "parsed content": (chat(MOVE), MOVE),
    "tool call after a draft": (chat(f"Not {DRAFT}.", "tool_calls", tool_calls=call(TEXT)), MOVE),
    "parsed arguments": (chat(None, "tool_calls", tool_calls=call(MOVE)), MOVE),
    "older function call": (chat(None, "function_call", function_call={"name": "move", "arguments": TEXT}), MOVE),
    "tool use": (blocks({"type": "redacted_thinking"}, {"type": "tool_use", "input": MOVE}, stop="tool_use"), MOVE),
    "function item": (items({"type": "function_call", "arguments": TEXT}), MOVE),
    "commentary last": (items(said(TEXT, phase="final_answer"), said(DRAFT, phase="commentary")), MOVE),
    **{f"finish {reason!r}": (chat(finish=reason), MOVE) for reason in ("STOP", "eos_token", "end_turn", "", None)},
    **{
        f"finish {reason}": (chat(DRAFT, reason), outcome)
        for outcome, reasons in {
            "invalid": "length model_length pause_turn content_filter sensitive guardrail_intervened",
            "retry": "error abort insufficient_system_resource schema_enforcement_failed unheard_of",
        }.items()
        for reason in reasons.split()
    },
    "native finish": ({"choices": [chat(DRAFT)["choices"][0] | {"native_finish_reason": "MAX_TOKENS"}]}, "invalid"),
    "incomplete": (
        items(said(DRAFT), status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
        "invalid",
    ),
    "still queued": (items(said(DRAFT), status="queued"), "retry"),
    "failed": (items(status="failed", error={"code": "server_error", "message": "Oops"}), "retry"),
    "filtered with no message": (
        {"choices": [{"finish_reason": "content_filter: OTHER"}], "usage": NOTHING},
        "invalid",
    ),
    "refusal part": (chat([{"type": "refusal", "refusal": "No."}, text(DRAFT)]), "invalid"),
    "answer in reasoning": (chat(None, reasoning=TEXT), "invalid"),
    "empty by choice": (chat(""), "invalid"),
    "all spent on hidden reasoning": (chat("", "length", NOTHING | {"total_tokens": 4000}), "invalid"),
    "nothing generated": (chat("\n", usage=NOTHING), "retry"),
    "nothing generated or counted": (chat(None, usage=None), "retry"),
    "no blocks": (blocks(output_tokens=0), "retry"),
    "no choices": ({"choices": [], "usage": NOTHING}, "retry"),
    "only heartbeats": ("\n\n: keep-alive\n", "retry"),
    "cut body": (json.dumps(chat())[:-9], "retry"),
    "error in a choice": ({"choices": [chat(DRAFT)["choices"][0] | {"error": {"code": 502}}]}, "retry"),
    "refused key in a 200": (error(200, type="authentication_error"), "stop"),
    "slip": (error(400, code="tool_use_failed", failed_generation=TEXT), "invalid"),
    "slip that quotes a fault": (error(400, failed_generation="We are over capacity"), "invalid"),
    "limit as a 400": (error(400, "Could not finish: max_tokens or model output limit was reached."), "invalid"),
    "output filtered as a 400": (error(400, "Output blocked by content filtering policy"), "invalid"),
    "refusal that quotes the prompt": (error(422, "Bad field in: our hospitals are overloaded"), "stop"),
    "prompt filtered": (error(400, code="content_filter"), "stop"),
    "quota for the minute": (quota("Minute"), "retry"),
    "quota for the day": (quota("Day"), "stop"),
    "credit held": (error(402, headers={"Retry-After": "0"}), "retry"),
    "credit spent": (error(402), "stop"),
    "spend limit": (error(429, headers={"X-Softmax-Llm-Error-Category": "spend_limit"}), "stop"),
    "never fits": (error(429, "Request too large for this model on tokens per min"), "stop"),
    "flex capacity": (error(498), "retry"),
    "told not to retry": (error(500, headers={"x-should-retry": "false"}), "stop"),
    "told to retry": (error(400, headers={"x-should-retry": "true"}), "retry"),
}


@pytest.mark.parametrize(("response", "outcome"), OUTCOMES.values(), ids=OUTCOMES)
def test_a_response_is_played_or_laid_at_the_right_door(response, outcome, server):
    assert first_turn(server, response if isinstance(response, Raw) else Raw(200, response))[0] == expected(outcome)


def test_a_response_that_fills_the_output_limit_is_cut_off_though_its_server_says_completed(server):
    full = items(said(DRAFT), usage={"input_tokens": 3000, "output_tokens": 16_000})
    assert first_turn(server, Raw(200, full), "openai-responses")[0] == "invalid"


def billed(**usage):
    return chat(usage=USAGE | usage)


REASONING = {"completion_tokens_details": {"reasoning_tokens": 4000}}
COSTS = {
    "no total": (billed(), 0.007),
    "counts as text": (billed(prompt_tokens="3000", completion_tokens=100.0), 0.007),
    "output only in the total": (billed(completion_tokens=None, total_tokens=3100), 0.007),
    "input only in the total": (billed(prompt_tokens=None, total_tokens=3100), 0.007),
    "reasoning inside": (billed(completion_tokens=4100, total_tokens=7100, **REASONING), 0.047),
    "reasoning beside": (billed(total_tokens=7100, **REASONING), 0.047),
    "reasoning beside, with no total": (billed(**REASONING), 0.047),
    "reasoning only in the total": (billed(total_tokens=7100), 0.047),
    "hits in details": (billed(prompt_tokens_details={"cached_tokens": 2000}), 0.004),
    "hits beside null details": (billed(prompt_tokens_details=None, prompt_cache_hit_tokens=2000), 0.004),
    "hits at the top": (billed(cached_tokens=2000), 0.004),
    "hits told twice": (billed(cache_read_input_tokens=2000, prompt_tokens_details={"cached_tokens": 2000}), 0.004),
    "hits outside the prompt": (billed(total_tokens=5100, cache_read_input_tokens=2000), 0.008),
    "writes in details": (billed(prompt_tokens_details={"cache_write_tokens": 2000}), 0.008),
    "writes through a gateway": (billed(total_tokens=3100, cache_creation_input_tokens=2000), 0.008),
    "Anthropic's hits and writes": (
        blocks(text(TEXT), cache_read_input_tokens=1000, cache_creation_input_tokens=1000),
        0.01,
    ),
    "Anthropic's, all cached": (blocks(text(TEXT), input_tokens=0, cache_read_input_tokens=2000), 0.002),
    "Anthropic's hour": (
        blocks(text(TEXT), cache_creation_input_tokens=1000, cache_creation={"ephemeral_1h_input_tokens": 1000}),
        0.011,
    ),
    "responses' hits": (
        items(
            said(TEXT),
            usage={"input_tokens": 3000, "output_tokens": 100, "input_tokens_details": {"cached_tokens": 2000}},
        ),
        0.004,
    ),
    "reported": (billed(cost=0.5), 0.5),
    "reported as free": (billed(cost=0), 0),
    "reported in parts": (billed(cost={"total_cost": 0.5}), 0.5),
    "reported in ticks": (billed(cost_in_usd_ticks=5e9), 0.5),
    "reported as a fee": (billed(cost=0.1, is_byok=True, cost_details={"upstream_inference_cost": 0.4}), 0.5),
    "reported in a header": (Raw(200, billed(), {"x-litellm-response-cost": "0.5"}), 0.5),
    "reported as nonsense": (billed(cost=-1, estimated_cost="NaN"), 0.007),
    "all zero, with an answer": (billed(prompt_tokens=0, completion_tokens=0), None),
    "the server gave up": (chat(DRAFT, "abort"), 0.007),
    "an error with usage": (chat(DRAFT) | {"error": {"code": 502}}, 0.007),
    "an error": (error(500), 0),
}


@pytest.mark.parametrize(("response", "cost"), COSTS.values(), ids=COSTS)
def test_a_bill_is_read_in_each_servers_words(response, cost, server):
    assert first_turn(server, response if isinstance(response, Raw) else Raw(200, response))[1] == pytest.approx(cost)


_KEYS = """choices message content text type output error usage finish_reason stop_reason status code metadata raw
    thinking tool_calls function arguments refusal prompt_tokens input_tokens total_tokens cached_tokens cost
    failed_generation"""
_WORDS = st.sampled_from(_KEYS.split())
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_WORDS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=100)
@given(st.dictionaries(_WORDS, _VALUES, max_size=4), st.sampled_from([200, 400, 404, 500]))
def test_no_shape_of_body_makes_a_reader_raise(body, status):
    response = Response(status, {}, json.dumps(body), body)
    bill, completion, found = bill_in(response), completion_in(body), faults.error_in(response)
    assert bill.cache_reads + bill.cache_writes <= (bill.input_tokens or 0)
    assert completion is None or isinstance(completion.text + completion.reasoning + completion.why, str)
    if found is not None:
        assert faults.slip_in(found, response) or str(
            faults.fault_of_error(found, response, spillover.Model("openai:m"))
        )
