"""What a server says that an answer took. Each has its own words for it."""

from spillover.seats.model.pricing import Bill
from spillover.seats.model.wire import Response, part_of

_DETAILS = (
    "prompt_tokens_details",
    "prompt_token_details",
    "input_tokens_details",
    "completion_tokens_details",
    "output_tokens_details",
    "cache_creation",
)
_CACHE_READS = ("cached_tokens", "cache_read_input_tokens", "prompt_cache_hit_tokens", "num_cached_tokens")
_CACHE_WRITES = ("cache_write_tokens", "cache_creation_input_tokens", "cache_creation_tokens")
XAI_TICKS_A_DOLLAR = 1e10
LARGEST_AMOUNT = 2**53


def bill_in(response: Response) -> Bill:
    usage = part_of(response.body, "usage")
    places = [usage, *(part_of(usage, details) for details in _DETAILS)]

    def count(*names: str) -> int | None:
        found = [_amount(place[name]) for place in places for name in names if name in place]
        return max((int(amount) for amount in found if amount is not None), default=None)

    prompt, output = count("prompt_tokens", "input_tokens"), count("completion_tokens", "output_tokens")
    reads, writes = count(*_CACHE_READS) or 0, count(*_CACHE_WRITES) or 0
    total, reasoning = count("total_tokens") or 0, count("reasoning_tokens") or 0
    if prompt is None and output is not None and total > output:
        prompt = total - output
    if prompt is not None:
        unexplained = total - prompt - (output or 0)
        is_anthropics = "prompt_tokens" not in usage and any(name.startswith("cache_") for name in usage)
        if is_anthropics or reads + writes > prompt or unexplained == reads + writes != reasoning:
            prompt += reads + writes  # the server counted only what was not cached
    if not prompt:  # no request is empty, so zero says that nothing was counted
        return Bill(output_tokens=output or None, cost=_cost_in(response))
    if reasoning > (output or 0):
        output = (output or 0) + reasoning
    if total >= prompt:  # Gemini and xAI count reasoning in the total, and not in the completion
        output = max(output or 0, total - prompt)
    return Bill(prompt, output, reads, writes, min(writes, count("ephemeral_1h_input_tokens") or 0), _cost_in(response))


def _cost_in(response: Response) -> float | None:
    usage = part_of(response.body, "usage")
    if (ticks := _amount(usage.get("cost_in_usd_ticks"))) is not None:
        return ticks / XAI_TICKS_A_DOLLAR
    # With the user's own key, OpenRouter's cost is only its fee.
    upstream = _amount(part_of(usage, "cost_details").get("upstream_inference_cost")) if usage.get("is_byok") else 0
    for reported in (usage.get("cost"), part_of(usage, "cost").get("total_cost"), usage.get("estimated_cost")):
        if (cost := _amount(reported)) is not None:
            return None if upstream is None else cost + upstream
    return _amount(response.headers.get("x-litellm-response-cost")) or None  # 0 is a model that it has no price for


def _amount(value: object) -> float | None:
    try:
        amount = float(str(value))
    except ValueError:
        return None
    return amount if 0 <= amount < LARGEST_AMOUNT else None
