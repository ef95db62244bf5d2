"""One request to a model, in either protocol."""

import warnings
from dataclasses import dataclass
from typing import Any, cast

import httpx2
from pydantic_ai import direct, models
from pydantic_ai.messages import ModelRequest, ModelResponse, SystemPromptPart, TextPart, ThinkingPart, UserPromptPart
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from spillover.match import Json
from spillover.seats.model.options import Model
from spillover.seats.model.wire import TIMEOUT, Exchange, current_exchange

NO_KEY = "none"  # given none at all, the libraries would look for credentials of their own
SHORTEST_SECRET = 8
LAST_API_WITH_SAMPLING = "2023-06-01"  # later versions of Anthropic's API refuse a temperature for any model

# The seat gives this warning itself, with its own name on it.
warnings.filterwarnings("ignore", "Sampling parameters", UserWarning)

# The library takes an unclosed <think> for the answer. With tags that never occur, it leaves the text as written.
_AS_WRITTEN: Json = {"thinking_tags": ("<\0>", "</\0>"), "supports_json_schema_output": True}


@dataclass(frozen=True)
class Completion:
    model: str | None
    text: str
    reasoning: str
    cut_off: bool
    refusal: str | None
    input_tokens: int | None
    output_tokens: int | None
    cache_reads: int
    cache_writes: int


class Client:
    def __init__(self, options: Model, http: httpx2.AsyncClient) -> None:
        self._key = options.key()
        connect = _openai if options.provider == "openai" else _anthropic
        self._model, settings = connect(options, self._key or NO_KEY, http)
        settings["max_tokens"] = options.max_tokens
        if options.temperature is not None:
            settings["temperature"] = options.temperature
        if options.extra:
            settings["extra_body"] = options.extra
        self._settings = cast(ModelSettings, settings)

    async def complete(self, system: str, user: str, schema: Json | None, exchange: Exchange) -> Completion:
        parameters = models.ModelRequestParameters()
        if schema:
            reply = OutputObjectDefinition(schema, name="reply", strict=True)
            parameters = models.ModelRequestParameters(output_mode="native", output_object=reply)
        current_exchange.set(exchange)
        response = await direct.model_request(
            self._model,
            [ModelRequest([SystemPromptPart(system), UserPromptPart(user)])],
            model_settings=self._settings,
            model_request_parameters=parameters,
            instrument=False,
        )
        return self._completion(response, exchange.usage)

    def redact(self, text: str) -> str:
        """Some servers repeat the key that they were sent."""
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text

    def _completion(self, response: ModelResponse, reported: Json) -> Completion:
        def joined(kind: type[TextPart] | type[ThinkingPart]) -> str:
            return self.redact("".join(part.content for part in response.parts if isinstance(part, kind)))

        usage, refused = response.usage, response.finish_reason == "content_filter"
        # The library reads missing usage as zero, and no request has zero input.
        output_is_known = usage.input_tokens and any(
            reported.get(key) is not None for key in ("completion_tokens", "output_tokens")
        )
        return Completion(
            model=response.model_name and self.redact(response.model_name),
            text=joined(TextPart),
            reasoning=joined(ThinkingPart),
            cut_off=response.finish_reason == "length",
            refusal=self.redact(str((response.provider_details or {}).get("refusal", ""))) if refused else None,
            input_tokens=usage.input_tokens or None,
            output_tokens=usage.output_tokens if output_is_known else None,
            cache_reads=usage.cache_read_tokens,
            cache_writes=usage.cache_write_tokens,
        )


def _profile(options: Model) -> Any:
    """A provider's own API takes only some of JSON Schema. Other servers get the whole schema, with its limits."""
    return _AS_WRITTEN if options.is_hosted() else _AS_WRITTEN | {"json_schema_transformer": None}


def _openai(options: Model, key: str, http: httpx2.AsyncClient) -> tuple[models.Model, Json]:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(api_key=key, base_url=options.address(), http_client=http, max_retries=0, timeout=TIMEOUT)
    provider = OpenAIProvider(openai_client=client)
    # OpenAI's reasoning models refuse `max_tokens`, and some other servers ignore its successor.
    newer_limit = options.is_hosted() or (provider.model_profile(options.model_id) or {}).get(
        "openai_supports_reasoning"
    )
    profile = _profile(options) | {"openai_chat_supports_max_completion_tokens": bool(newer_limit)}
    settings = {"openai_reasoning_effort": options.reasoning_effort} if options.reasoning_effort else {}
    return OpenAIChatModel(options.model_id, provider=provider, profile=profile), settings


def _anthropic(options: Model, key: str, http: httpx2.AsyncClient) -> tuple[models.Model, Json]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=key, base_url=options.address(), http_client=http, max_retries=0, timeout=TIMEOUT)
    settings: Json = {"anthropic_cache_instructions": True}
    if options.temperature is not None or options.extra.keys() & {"temperature", "top_p", "top_k"}:
        settings["extra_headers"] = {"anthropic-version": LAST_API_WITH_SAMPLING}
    if options.reasoning_effort:
        settings["thinking"] = options.reasoning_effort != "none" and options.reasoning_effort
    provider = AnthropicProvider(anthropic_client=client)
    return AnthropicModel(options.model_id, provider=provider, profile=_profile(options)), settings
