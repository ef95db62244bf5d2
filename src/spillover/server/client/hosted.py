"""Who plays, when a platform starts `spillover join` with variables in place of arguments."""

import os
from collections.abc import Mapping

from spillover.dialect import dialect_of
from spillover.errors import InputError, brief
from spillover.game import Game
from spillover.match import Json
from spillover.reply_values import number_in
from spillover.seats.model.options import Model
from spillover.server.client.player import PlayerChoice
from spillover.server.coworld import fetch

URL_VARIABLES = ("COWORLD_PLAYER_WS_URL", "COGAMES_ENGINE_WS_URL")
DEFAULT_MODEL, DEFAULT_PROXY_MODEL = "claude-haiku-4-5", "anthropic/claude-haiku-4.5"
OPENROUTER = "https://openrouter.ai/api/v1"  # `coworld run-episode --use-llm` has no proxy, and passes a key for this
ANTHROPIC_VARIABLES = {"ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY_URI"}
PROXY_SPACING_MS = 2100  # the proxy allows a seat 30 calls a minute
OPTION_VARIABLES = {
    "prompt": "PLAYER_PROMPT",
    "max_tokens": "PLAYER_MAX_OUTPUT_TOKENS",
    "timeout": "PLAYER_TIMEOUT_SECONDS",
}


def hosted_choice(game: Game) -> PlayerChoice:
    variables = {name: value for name, value in os.environ.items() if value.strip()}
    label = variables.get("PLAYER_POLICY_LABEL", "")
    if bot := dialect_of(game).scripted_bot(variables):
        return PlayerChoice(bot, label)
    options: Json = {option: variables[name] for option, name in OPTION_VARIABLES.items() if name in variables}
    slug = variables.get("COWORLD_LLM_MODEL", DEFAULT_PROXY_MODEL)
    if proxy := variables.get("COWORLD_LLM_ENDPOINT"):
        return PlayerChoice(_behind_proxy(slug, proxy, options), label, spacing=_spacing(variables, PROXY_SPACING_MS))
    prefers_anthropic = "COWORLD_LLM_MODEL" not in variables and variables.keys() & ANTHROPIC_VARIABLES
    if "OPENROUTER_API_KEY" in variables and not prefers_anthropic:
        model = Model(f"openai:{slug}", base_url=OPENROUTER, api_key_env="OPENROUTER_API_KEY", **options)
        return PlayerChoice(model, label, spacing=_spacing(variables, 0))
    if "ANTHROPIC_API_KEY" not in variables:
        if "ANTHROPIC_API_KEY_URI" not in variables:
            return PlayerChoice(game.fallback_bot, label, stands_in_because="no_credentials")
        os.environ["ANTHROPIC_API_KEY"] = fetch("ANTHROPIC_API_KEY_URI", variables).strip()
    model = Model(f"anthropic:{variables.get('PLAYER_MODEL', DEFAULT_MODEL)}", **options)
    return PlayerChoice(model, label, spacing=_spacing(variables, 0))


def _behind_proxy(slug: str, proxy: str, options: Json) -> Model:
    if slug.startswith("self-hosted/"):  # the proxy serves these as chat completions only
        return Model(f"openai:{slug}", base_url=f"{proxy.strip().rstrip('/')}/v1", **options)
    return Model(f"anthropic:{slug}", base_url=proxy, **options)


def _spacing(variables: Mapping[str, str], default_ms: int) -> float:
    given = variables.get("PLAYER_MODEL_SPACING_MS", default_ms)
    if (milliseconds := number_in(given)) is None or milliseconds < 0:
        raise InputError(f"PLAYER_MODEL_SPACING_MS must be a number of milliseconds, not {brief(given)}.")
    return milliseconds / 1000
