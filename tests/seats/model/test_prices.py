"""What tokens cost, and the most that a call can."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spillover import Model
from spillover.seats.model.pricing import Bill, cost_of, usage_of, worst_case

SYSTEM, PROMPT = "Rules. " * 600, "数" * 1000
BYTES = len((SYSTEM + PROMPT).encode())


def test_a_hosted_models_price_is_looked_up_with_its_tier():
    assert (
        cost_of(Model("openai:gpt-4o"), 1_000_000, 0) == cost_of(Model("openai-responses:gpt-4o"), 1_000_000, 0) == 2.5
    )
    assert cost_of(Model("openai:gpt-4o", extra={"service_tier": "priority"}), 1_000_000, 0) > 2.5


def test_a_listed_price_charges_for_writes_to_the_cache():
    model = Model("anthropic:claude-haiku-4-5")
    bills = [Bill(1000, 0), Bill(1000, 0, 1000), Bill(1000, 0, 0, 1000), Bill(1000, 0, 0, 1000, 1000)]
    assert [usage_of(model, bill).cost for bill in bills] == pytest.approx([0.001, 0.0001, 0.00125, 0.002])


def test_a_reported_cost_needs_no_price():
    assert usage_of(Model("openai:m", base_url="http://127.0.0.1:1"), Bill(10, 10, cost=0.25)).cost == 0.25


@pytest.mark.parametrize(
    "model",
    [Model("openai:m", price=(2, 10, 0.5)), Model("openai:m", price=(1, 1, 3)), Model("openai:gpt-5.6")],
    ids=["given", "dear hits", "listed"],
)
@given(st.integers(0, BYTES), st.integers(0, BYTES), st.integers(0, 16_000))
def test_no_bill_passes_the_worst_case(model, first, second, output):
    reads, writes = min(first, second), abs(first - second)
    assert usage_of(model, Bill(BYTES, output, reads, writes)).cost <= worst_case(model, SYSTEM, PROMPT)


@pytest.mark.parametrize(
    ("extra", "output"),
    [
        ({}, 16_000),
        ({"max_tokens": 500}, 500),
        ({"max_completion_tokens": 90_000}, 90_000),
        ({"max_tokens": None, "max_completion_tokens": 700}, 700),
        ({"max_tokens": -1}, 1_000_000),
        ({"n": 3}, 48_000),
    ],
)
def test_the_worst_case_follows_the_output_that_is_really_asked_for(extra, output):
    assert worst_case(Model("openai:m", price=(0, 1), extra=extra), SYSTEM, PROMPT) == pytest.approx(output / 1e6)


def test_the_worst_case_counts_long_contexts_and_long_lived_caches():
    model, long = Model("anthropic:claude-sonnet-4-5"), "数" * 70_000
    assert worst_case(model, long, "") >= usage_of(model, Bill(210_000, 16_000, 0, 210_000)).cost > 1.8
    model = Model("openai:m", price=(1, 0), extra={"cache_control": {"type": "ephemeral", "ttl": "1h"}})
    assert worst_case(model, SYSTEM, PROMPT) >= usage_of(model, Bill(BYTES, 0, 0, BYTES, BYTES)).cost


def test_the_worst_case_is_near_the_cost_of_an_answer_that_fills_the_limit():
    model = Model("openai:m", price=(2, 10))
    assert worst_case(model, SYSTEM, PROMPT) < 1.1 * cost_of(model, BYTES // 4, 16_000)


def test_the_worst_case_is_unknown_without_a_price_and_nothing_when_free():
    assert [worst_case(Model("openai:m", price=price), SYSTEM, PROMPT) for price in (None, 0)] == [None, 0]
