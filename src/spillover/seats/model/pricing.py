"""What tokens cost, in dollars. None is unknown, and is never taken for zero."""

from spillover.match import Json
from spillover.seats.model.options import Model


def cost_of(
    model: Model, input_tokens: int | None, output_tokens: int | None, cache_reads: int = 0, cache_writes: int = 0
) -> float | None:
    """`input_tokens` includes those read from and written to the provider's cache."""
    if model.price and not any(model.price):
        return 0.0
    if input_tokens is None or output_tokens is None:
        return None
    if model.price:
        input_price, output_price, cached_price = (*model.price, model.price[0])[:3]
        fresh = input_tokens - cache_reads
        return (fresh * input_price + cache_reads * cached_price + output_tokens * output_price) / 1e6

    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cache_reads,
        cache_write_tokens=cache_writes,
    )
    try:
        # By address, because a model's name says nothing of what another server charges for it.
        return float(calc_price(usage, model.model_id, provider_api_url=model.address()).total_price)
    except (LookupError, ValueError):
        return None


def worst_case(model: Model, system: str, prompt: str, schema: Json | None = None) -> float | None:
    """The most that one call can cost. No token is shorter than a byte."""
    return cost_of(model, len(f"{system}{prompt}{schema or ''}".encode()), model.max_tokens)


def has_price(model: Model) -> bool:
    return cost_of(model, 1, 1) is not None
