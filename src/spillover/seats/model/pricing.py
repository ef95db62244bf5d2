"""What tokens cost, in dollars. None is unknown, and is never taken for zero."""

import json
from dataclasses import dataclass

from spillover.match import Json
from spillover.seats.model.options import Model
from spillover.seats.usage import Usage

# What a write to the cache costs, as a multiple of the input price.
WRITE_PREMIUM, HOUR_WRITE_PREMIUM, DEAREST_WRITE_PREMIUM = 1.25, 2.0, 2.5
TEMPLATE_TOKENS = 300  # what a server may put around the messages


@dataclass(frozen=True)
class Bill:
    """What a server says that an answer took."""

    input_tokens: int | None = None
    """With those read from and written to the cache."""

    output_tokens: int | None = None
    """With reasoning."""

    cache_reads: int = 0
    cache_writes: int = 0
    hour_writes: int = 0
    """Those of the cache writes that are kept for an hour."""

    cost: float | None = None


def usage_of(model: Model, bill: Bill) -> Usage:
    """A cost that the server itself reports is what will be charged, whatever a list says."""
    return Usage(bill.input_tokens, bill.output_tokens, _priced(model, bill) if bill.cost is None else bill.cost)


def cost_of(model: Model, input_tokens: int, output_tokens: int) -> float | None:
    return _priced(model, Bill(input_tokens, output_tokens))


def has_price(model: Model) -> bool:
    return cost_of(model, 1, 1) is not None


def worst_case(model: Model, system: str, prompt: str, schema: Json | None = None) -> float | None:
    """The most that one call can cost, if its server keeps to the output limit. No token is shorter than a byte."""
    extra = json.dumps(model.extra, ensure_ascii=False)  # it can hold tools, or a schema
    text = system + prompt + json.dumps(schema) + extra
    tokens = len(text.encode(errors="replace")) + TEMPLATE_TOKENS
    answers = max([1, *(count for key in ("n", "best_of") if isinstance(count := model.extra.get(key), int))])
    output = answers * model.output_limit
    # The prompt may be fresh, read from the cache or written to it. Only `extra` can ask for a longer, dearer write.
    bills = [Bill(tokens, output), Bill(tokens, output, cache_reads=tokens), Bill(tokens, output, cache_writes=tokens)]
    if '"ttl"' in extra:
        bills.append(Bill(round(tokens * DEAREST_WRITE_PREMIUM), output))
    costs = [_priced(model, bill) for bill in bills]
    return None if None in costs else max(filter(None, costs), default=0.0)


def _priced(model: Model, bill: Bill) -> float | None:
    if (model.price and not any(model.price)) or bill.input_tokens == bill.output_tokens == 0:
        return 0.0
    if bill.input_tokens is None or bill.output_tokens is None:
        return None
    if not model.price:
        return _listed(model, bill)
    input_price, output_price, cached_price = (*model.price, model.price[0])[:3]
    fresh = bill.input_tokens - bill.cache_reads - bill.cache_writes
    written = (bill.cache_writes - bill.hour_writes) * WRITE_PREMIUM + bill.hour_writes * HOUR_WRITE_PREMIUM
    return ((fresh + written) * input_price + bill.cache_reads * cached_price + bill.output_tokens * output_price) / 1e6


def _listed(model: Model, bill: Bill) -> float | None:
    import genai_prices

    usage = genai_prices.Usage(
        input_tokens=bill.input_tokens,
        output_tokens=bill.output_tokens,
        cache_read_tokens=bill.cache_reads,
        cache_write_tokens=bill.cache_writes,
        cache_write_1h_tokens=bill.hour_writes,
    )
    tier: Json = {key: model.extra[key] for key in ("service_tier", "speed") if key in model.extra}
    try:
        # By address, because a model's name says nothing of what another server charges for it.
        price = genai_prices.calc_price(usage, model.model_id, provider_api_url=model.address(), price_context=tier)
    except (LookupError, ValueError):
        return None
    return float(price.total_price)
