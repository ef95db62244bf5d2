"""Who plays, when a platform starts `spillover join` with variables in place of arguments."""

import os
from collections.abc import Mapping

from spillover.dialect import dialect_of
from spillover.errors import InputError, brief
from spillover.game import Game
from spillover.match import Json
from spillover.reply_values import number_in
from spillover.seats.model.options import Model
from spillover.server.coworld import fetch
from spillover.server.guest import Entrant

URL_VARIABLES = ("COWORLD_PLAYER_WS_URL", "COGAMES_ENGINE_WS_URL")
DEFAULT_MODEL, DEFAULT_PROXY_MODEL = "claude-haiku-4-5", "anthropic/claude-haiku-4.5"
PROXY_SPACING_MS = 2100  # the proxy allows a seat 30 calls a minute
OPTION_VARIABLES = {
    "prompt": "PLAYER_PROMPT",
    "max_tokens": "PLAYER_MAX_OUTPUT_TOKENS",
    "timeout": "PLAYER_TIMEOUT_SECONDS",
}


def hosted_entrant(game: Game) -> Entrant:
    variables = {name: value for name, value in os.environ.items() if value.strip()}
    label = variables.get("PLAYER_POLICY_LABEL", "")
    if bot := dialect_of(game).scripted_bot(variables):
        return Entrant(bot, label)
    options: Json = {option: variables[name] for option, name in OPTION_VARIABLES.items() if name in variables}
    if proxy := variables.get("COWORLD_LLM_ENDPOINT"):
        model = Model(f"anthropic:{variables.get('COWORLD_LLM_MODEL', DEFAULT_PROXY_MODEL)}", base_url=proxy, **options)
        return Entrant(model, label, spacing=_spacing(variables, PROXY_SPACING_MS))
    if "ANTHROPIC_API_KEY" not in variables:
        if "ANTHROPIC_API_KEY_URI" not in variables:
            return Entrant(game.fallback_bot, label, stands_in_because="no_credentials")
        os.environ["ANTHROPIC_API_KEY"] = fetch("ANTHROPIC_API_KEY_URI", variables).strip()
    model = Model(f"anthropic:{variables.get('PLAYER_MODEL', DEFAULT_MODEL)}", **options)
    return Entrant(model, label, spacing=_spacing(variables, 0))


def _spacing(variables: Mapping[str, str], default_ms: int) -> float:
    given = variables.get("PLAYER_MODEL_SPACING_MS", default_ms)
    if (milliseconds := number_in(given)) is None or milliseconds < 0:
        raise InputError(f"PLAYER_MODEL_SPACING_MS must be a number of milliseconds, not {brief(given)}.")
    return milliseconds / 1000
