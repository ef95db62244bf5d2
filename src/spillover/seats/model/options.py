"""How a model is to be called."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, ValidationError, field_validator

from spillover.config import Name
from spillover.errors import InputError, SeatError
from spillover.util.files import expand_home, read_text
from spillover.util.validation import explain

LONGEST_PROMPT = 200_000
MOST_OUTPUT_TOKENS = 1_000_000
OUTPUT_LIMIT_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict")


class Provider(NamedTuple):
    key_variable: str
    url_variable: str
    home: str


_OPENAI = Provider("OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1")
PROVIDERS = {
    "openai": _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": Provider("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
}
MODEL_FORMS = [f"{provider}:MODEL" for provider in PROVIDERS]


def _as_prices(price: object) -> object:
    if price in (0, "0"):
        return (0, 0)
    return price.split(",") if isinstance(price, str) else price


Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Price = Annotated[tuple[Dollars, ...], BeforeValidator(_as_prices), Field(min_length=2, max_length=3)]
Prompt = Annotated[str, Field(max_length=LONGEST_PROMPT)]


class Model(BaseModel):
    """A model seat with options: `Model("openai:MODEL", prompt="Keep deaths low.", temperature=0.2)`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    model: Name
    name: Name | None = Field(None, description="What results call this player. Default: the model.")
    prompt: Prompt = Field("", description="A strategy, added after the briefing.")
    prompt_file: Path | None = Field(None, description="The same, from a file.")
    briefing: Prompt | None = Field(None, description="Replaces the game's briefing.")
    briefing_file: Path | None = Field(None, description="The same, from a file.")
    base_url: str | None = Field(None, description="The server. It is sent a key only if `api_key_env` names one.")
    api_key_env: str | None = Field(None, description="The name of the variable that holds the key.")
    max_tokens: int = Field(16_000, ge=1, le=MOST_OUTPUT_TOKENS, description="The output limit, reasoning included.")
    temperature: float | None = Field(None, ge=0.0, le=2.0, description="Default: the server's.")
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = Field(
        None, description="Default: the server's."
    )
    price: Price | None = Field(None, description="Dollars a million tokens: input, output[, cached input]. 0 is free.")
    extra: dict[str, JsonValue] = Field({}, description="More fields for the request's body.")
    constrained: bool = Field(False, description="Ask the server to keep the output to the reply's schema.")
    timeout: float | None = Field(None, ge=0.01, le=86_400.0, description="Seconds before one request is tried again.")
    retries: int | None = Field(
        None, ge=0, le=100, description="Faults in a row to bear; twice as many rate limits. Default: the whole wait."
    )

    def __init__(self, model: str, **options: Any) -> None:
        for key in ("prompt", "briefing"):
            if isinstance(file := options.get(f"{key}_file"), str | os.PathLike):
                if options.get(key):
                    raise InputError(f"Give a model either '{key}' or '{key}_file', not both.")
                options |= {key: read_text(expand_home(file), LONGEST_PROMPT), f"{key}_file": None}
                if not options[key].strip():
                    raise InputError(f"The {key} file {file} is empty.")
        try:
            super().__init__(model=model, **options)
        except ValidationError as error:
            # A slip in either of these can be a key.
            raise explain(error, "model option", type(self), secret=["api_key_env", "base_url"]) from None

    @field_validator("model")
    @classmethod
    def _names_a_provider(cls, model: str) -> str:
        if not is_model(model) or not model.partition(":")[2].strip():
            raise ValueError(f"write {' or '.join(MODEL_FORMS)}")
        return model

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("it takes the name of a variable, not the key itself.")
        return name

    @field_validator("base_url")
    @classmethod
    def _is_a_web_address(cls, url: str | None) -> str | None:
        return url and _checked_url(url, "it")

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def model_id(self) -> str:
        return self.model.partition(":")[2]

    @property
    def output_limit(self) -> int:
        """`max_tokens`, unless `extra` sets another. Servers take null or -1 there for no limit."""
        given = [self.extra[field] for field in OUTPUT_LIMIT_FIELDS if field in self.extra]
        limits = [int(limit) for limit in given if isinstance(limit, int | float) and 1 <= limit <= MOST_OUTPUT_TOKENS]
        return max(limits, default=MOST_OUTPUT_TOKENS if given else self.max_tokens)

    def address(self) -> str:
        provider = PROVIDERS[self.provider]
        return self.base_url or _checked_url(
            os.environ.get(provider.url_variable) or provider.home, provider.url_variable
        )

    def is_hosted(self) -> bool:
        """Whether it is served by the provider whose protocol it speaks."""
        return urlsplit(self.address()).hostname == urlsplit(PROVIDERS[self.provider].home).hostname

    def has_own_server(self) -> bool:
        """Such a server is sent nothing that the environment holds for the provider: no key, header or account."""
        return self.base_url is not None and not self.is_hosted()

    def key_variable(self) -> str | None:
        return self.api_key_env or (None if self.has_own_server() else PROVIDERS[self.provider].key_variable)

    def key(self) -> str:
        """The key; empty for a server that may need none."""
        variable = self.key_variable()
        key = os.environ.get(variable or "", "").strip()
        if not key and (self.api_key_env or self.is_hosted()):
            raise SeatError(f"it has no key: set {variable}")
        if not (key.isascii() and key.isprintable()):
            raise SeatError(f"the key in {variable} holds characters that no key has")
        return key


def is_model(seat: str) -> bool:
    return ":" in seat and seat.partition(":")[0] in PROVIDERS


def _checked_url(url: str, what: str) -> str:
    try:
        parts = urlsplit(url.strip())
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or parts.username or parts.query:
        raise InputError(
            f"{what} must be an address such as http://127.0.0.1:8000/v1, with no password or query in it."
        )
    return url.strip().rstrip("/")
