"""The HTTP request for one answer. pydantic-ai knows what each model takes, so it writes the request, and no more."""

import json
import re
import warnings
from typing import Any, NoReturn, cast
from urllib.parse import urlsplit

import httpx2
from pydantic_ai import direct, models
from pydantic_ai.messages import CachePoint, ModelRequest, SystemPromptPart, UserPromptPart
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from spillover.match import Json
from spillover.seats.model.options import Model
from spillover.seats.model.wire import TIMEOUT

NO_KEY = "none"  # given none at all, the libraries would look for credentials of their own
LAST_API_WITH_SAMPLING = "2023-06-01"  # later versions of Anthropic's API refuse a temperature for any model
SMALLEST_THINKING_BUDGET = 1024
MESSAGE_FIELDS = ("messages", "system", "input")

_OPENAI_NAME = re.compile(r"(ft:)?((chat)?gpt-[3-5]|o\d)")  # of these, the library knows every one that reasons

# The seat gives this warning itself, with its own name on it.
warnings.filterwarnings("ignore", "Sampling parameters", UserWarning)


class _Written(BaseException):
    """Carries a request out of the libraries, which would catch an Exception."""


def _intercept(request: httpx2.Request) -> NoReturn:
    raise _Written(request)


class RequestWriter:
    def __init__(self, options: Model, key: str) -> None:
        self._options, self._key = options, key or NO_KEY
        # Gateways write `openai/gpt-5` and `anthropic/claude-haiku-4.5`, and take only what the maker's model takes.
        self._family = re.sub(r"(claude-.*\d)\.(\d)", r"\1-\2", options.model_id.rpartition("/")[2])
        self._settings: Json = {"max_tokens": options.output_limit, "extra_body": options.extra}
        if options.temperature is not None:
            self._settings["temperature"] = options.temperature
        self._connection: Json = {
            "api_key": self._key,
            "base_url": options.address(),
            "http_client": httpx2.AsyncClient(transport=httpx2.MockTransport(_intercept)),
            "timeout": TIMEOUT,
        }
        self._model = self._anthropic() if options.provider == "anthropic" else self._openai()

    def use_max_completion_tokens(self) -> None:
        """For a server that has refused `max_tokens`: a deployment's name does not say which model it is."""
        self._model = self._openai(refuses_max_tokens=True)

    async def write(self, system: str, user: str, schema: Json | None) -> httpx2.Request:
        parameters = models.ModelRequestParameters()
        if schema:
            reply = OutputObjectDefinition(schema, name="reply", strict=True)
            parameters = models.ModelRequestParameters(output_mode="native", output_object=reply)
        marks_cache = "openai_prompt_cache_options" in self._settings
        try:
            await direct.model_request(
                self._model,
                [
                    ModelRequest(
                        [SystemPromptPart(system), UserPromptPart([CachePoint(), user] if marks_cache else user)]
                    )
                ],
                model_settings=cast(ModelSettings, self._settings),
                model_request_parameters=parameters,
                instrument=False,
            )
        except _Written as written:
            request: httpx2.Request = written.args[0]
        return self._without_environment(request) if self._options.has_own_server() else request

    def _without_environment(self, request: httpx2.Request) -> httpx2.Request:
        """The SDKs add headers from variables, under any name, so the headers are written anew."""
        headers = {"accept": "application/json", "content-type": "application/json", "user-agent": "spillover"}
        if self._options.provider == "anthropic":
            version = re.fullmatch(r"\d{4}-\d\d-\d\d", request.headers["anthropic-version"])
            headers |= {"x-api-key": self._key, "anthropic-version": version[0] if version else LAST_API_WITH_SAMPLING}
        else:
            headers["authorization"] = f"Bearer {self._key}"
        return httpx2.Request(
            request.method, request.url, headers=headers, content=request.content, extensions=request.extensions
        )

    def _openai(self, refuses_max_tokens: bool = False) -> models.Model:
        from openai import AsyncOpenAI
        from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
        from pydantic_ai.providers.openai import OpenAIProvider

        options, provider = self._options, OpenAIProvider(openai_client=AsyncOpenAI(**self._connection))
        profile = self._profile(provider.model_profile(self._family))
        reasons = bool(profile.get("openai_supports_reasoning"))
        if reasons or _OPENAI_NAME.match(self._family):
            self._ask_for_nearest_effort()
        else:
            if options.reasoning_effort:
                self._settings["openai_reasoning_effort"] = options.reasoning_effort
            if not options.is_hosted():
                profile["json_schema_transformer"] = self._foreign_schema_rules()
        if profile.get("openai_supports_prompt_cache_breakpoints"):
            # By default the whole prompt is written to the cache, at a premium, and its end is never read again.
            self._settings["openai_prompt_cache_options"] = {"mode": "explicit"}
        if options.provider == "openai-responses":
            self._settings["openai_store"] = False
            return OpenAIResponsesModel(options.model_id, provider=provider, profile=cast(Any, profile))
        # OpenAI's reasoning models refuse `max_tokens`, and some other servers ignore its successor.
        is_openai = options.is_hosted() or str(urlsplit(options.address()).hostname).endswith(".openai.azure.com")
        profile["openai_chat_supports_max_completion_tokens"] = (
            reasons or is_openai or refuses_max_tokens or "max_completion_tokens" in options.extra
        )
        return OpenAIChatModel(options.model_id, provider=provider, profile=cast(Any, profile))

    def _anthropic(self) -> models.Model:
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        options, provider = self._options, AnthropicProvider(anthropic_client=AsyncAnthropic(**self._connection))
        profile = self._profile(provider.model_profile(self._family))
        profile["anthropic_fits_thinking_budget_to_max_tokens"] = True
        if not options.is_hosted():
            profile["json_schema_transformer"] = self._foreign_schema_rules()
        self._settings["anthropic_cache_instructions"] = True
        if options.temperature is not None or options.extra.keys() & {"temperature", "top_p", "top_k"}:
            self._settings["extra_headers"] = {"anthropic-version": LAST_API_WITH_SAMPLING}
        if profile.get("anthropic_supports_adaptive_thinking") or options.output_limit > SMALLEST_THINKING_BUDGET:
            self._ask_for_nearest_effort()
        return AnthropicModel(options.model_id, provider=provider, profile=cast(Any, profile))

    def _profile(self, known: Any) -> Json:
        elsewhere = {} if self._options.is_hosted() else {"deprecation": None}  # others keep a model for longer
        return {**(known or {}), **elsewhere, "supports_json_schema_output": True}

    def _ask_for_nearest_effort(self) -> None:
        if effort := self._options.reasoning_effort:
            self._settings["thinking"] = effort != "none" and effort

    def _foreign_schema_rules(self) -> type | None:
        """Claude refuses limits such as `minimum` wherever it is served. Other servers keep a model to them."""
        if not _is_claude(self._options):
            return None
        from pydantic_ai.providers.anthropic import AnthropicJsonSchemaTransformer

        return AnthropicJsonSchemaTransformer


def settings_in(request: httpx2.Request) -> Json:
    """Its body, less the messages."""
    return {field: value for field, value in json.loads(request.content).items() if field not in MESSAGE_FIELDS}


def departures(options: Model, settings: Json) -> list[str]:
    """A sentence for each option that is not sent as it was given."""
    asked_for = [*options.extra, *(["temperature"] if options.temperature is not None else [])]
    dropped = [setting for setting in asked_for if setting not in (*settings, *MESSAGE_FIELDS)]
    sentences = [f"this model takes no {setting}, so none is sent." for setting in dropped]
    asked, sent = options.reasoning_effort, _effort_in(settings, options)
    if asked and sent != asked:
        lacks_room = options.provider == "anthropic" and options.output_limit <= SMALLEST_THINKING_BUDGET and not sent
        when = f" with an output limit of {options.output_limit:,}" if lacks_room else ""
        instead = f"'{sent}' is sent" if sent else "the server's default holds"
        sentences.append(f"this model takes no reasoning effort '{asked}'{when}, so {instead}.")
    return sentences


def _effort_in(settings: Json, options: Model) -> str | None:
    match settings:
        case {"reasoning_effort": effort} | {"reasoning": {"effort": effort}} | {"output_config": {"effort": effort}}:
            return str(effort)
        case {"thinking": {"type": kind}}:  # a budget of tokens stands for the effort
            return options.reasoning_effort if kind in ("enabled", "adaptive") else "none"
    # A Claude that thinks unasked is always told not to.
    return "none" if options.reasoning_effort == "none" and _is_claude(options) else None


def _is_claude(options: Model) -> bool:
    return "claude" in options.model_id.lower()
