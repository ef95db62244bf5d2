"""Each model is sent what it takes, and a seat's own server nothing that is meant for another."""

import asyncio
import json
import re

import pytest

import spillover
from spillover.games import find_game
from spillover.seats.model.requests import RequestWriter, departures, settings_in
from tests.support.model_server import ModelServer, Raw

pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")

MOVE = {"lockdown": 3, "testing": 2}
SHORT = {"seed": 1, "config": {"weeks": 4}}
GATEWAY = "http://127.0.0.1:1/v1"  # requests for it are only written


def written(seat, schema=None, **options):
    """The request is written and never sent, so it can be one for a provider's own host."""
    return asyncio.run(RequestWriter(spillover.Model(seat, **options), "a-key").write("Rules.", "View.", schema))


def body(seat, schema=None, **options):
    return json.loads(written(seat, schema, **options).content)


@pytest.mark.parametrize(
    ("seat", "asked", "sent"),
    [
        ("openai:gpt-5", "minimal", "minimal"),
        ("openai:gpt-5", "none", "minimal"),
        ("openai:gpt-5", "max", "high"),
        ("openai:o3", "minimal", "low"),
        ("openai:gpt-5.4", "none", "none"),
        ("openai:gpt-5.4", "minimal", "low"),
        ("openai:gpt-5.6", "max", "xhigh"),
        ("openai-responses:gpt-5.6", "max", "max"),
        ("openai-responses:gpt-5-pro", "low", "high"),
        ("openai:azure/gpt-5", "none", "minimal"),
        ("openai:gpt-4o", "low", None),
        ("openai:deepseek-v4", "max", "max"),
        ("openai:gpt-oss-20b", "low", "low"),
        ("anthropic:claude-opus-5-5", "none", "low"),
        ("anthropic:claude-opus-4-6", "xhigh", "max"),
        ("anthropic:anthropic/claude-sonnet-4.6", "high", "high"),
    ],
)
def test_the_nearest_effort_that_a_model_takes_is_sent_and_any_change_is_told(seat, asked, sent):
    settings = settings_in(written(seat, reasoning_effort=asked))
    nested = settings.get("reasoning") or settings.get("output_config") or {}
    assert settings.get("reasoning_effort", nested.get("effort")) == sent
    told = departures(spillover.Model(seat, reasoning_effort=asked), settings)
    assert [f"'{sent}' is sent" in words or sent is None for words in told] == ([] if sent == asked else [True])


@pytest.mark.parametrize("name", ["claude-haiku-4-5", "claude-sonnet-4-5", "anthropic/claude-haiku-4.5"])
def test_no_effort_on_a_claude_that_thinks_only_when_asked_needs_no_warning(name):
    seat = f"anthropic:{name}"
    settings = settings_in(written(seat, reasoning_effort="none"))
    assert settings.get("thinking", {}).get("type") != "enabled"
    assert not departures(spillover.Model(seat, reasoning_effort="none"), settings)


@pytest.mark.parametrize("name", ["claude-haiku-4-5", "anthropic/claude-haiku-4.5"])
@pytest.mark.parametrize("options", [{}, {"max_tokens": 1025}, {"max_tokens": 1024}, {"extra": {"max_tokens": 3000}}])
def test_a_thinking_budget_fits_inside_the_output_limit(name, options):
    seat, options = f"anthropic:{name}", options | {"reasoning_effort": "high"}
    sent = body(seat, **options)
    if sent["max_tokens"] > 1024:
        assert 1024 <= sent["thinking"]["budget_tokens"] < sent["max_tokens"]
    else:
        assert "thinking" not in sent
        assert "output limit of 1,024" in departures(spillover.Model(seat, **options), sent)[0]


@pytest.mark.parametrize(
    ("seat", "options", "field"),
    [
        ("openai:gpt-4o", {}, "max_completion_tokens"),
        ("openai:mine", {"base_url": "https://example.openai.azure.com/openai/v1"}, "max_completion_tokens"),
        ("openai:openai/o3", {"base_url": GATEWAY}, "max_completion_tokens"),
        ("openai:mine", {"base_url": GATEWAY, "extra": {"max_completion_tokens": 16_000}}, "max_completion_tokens"),
        ("openai:mine", {"base_url": GATEWAY}, "max_tokens"),
        ("openai-responses:gpt-5", {}, "max_output_tokens"),
    ],
)
def test_the_output_limit_goes_by_the_one_name_that_its_server_takes(seat, options, field):
    assert {key: value for key, value in body(seat, **options).items() if key.startswith("max_")} == {field: 16_000}


def test_a_deployment_that_refuses_max_tokens_is_sent_its_successor_from_then_on():
    message = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    refusal = Raw(400, {"error": {"message": message, "code": "unsupported_parameter"}})
    with ModelServer(lambda request: refusal if "max_tokens" in request.body else MOVE) as server:
        spillover.play("contagion", [server.model(retries=0)], **SHORT)
    assert [request.body.get("max_completion_tokens") for request in server.received] == [None, *[16_000] * 4]


@pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])
def test_claude_is_sent_no_limits_of_a_schema_and_a_local_model_all_of_them(game, provider):
    schema = find_game(game).briefing.reply_schema(spillover.Episode(game, seed=1).view(0))
    claude, local = (
        written(f"{provider}:{name}", schema, base_url=GATEWAY).content.decode()
        for name in ("anthropic/claude-haiku-4.5", "qwen3")
    )
    limits = re.compile('"(minimum|maximum|maxLength|maxItems)"')
    assert '"properties"' in claude
    assert not limits.findall(claude)
    assert sorted(limits.findall(local)) == sorted(limits.findall(json.dumps(schema))) != []


@pytest.mark.parametrize(("provider", "field"), [("openai", "messages"), ("openai-responses", "input")])
def test_only_the_briefing_is_written_to_openais_cache(provider, field):
    newer, older = body(f"{provider}:gpt-5.6"), body(f"{provider}:gpt-5")
    assert newer["prompt_cache_options"] == {"mode": "explicit"}
    marked = [("Rules." in str(message), "prompt_cache_breakpoint" in str(message)) for message in newer[field]]
    assert marked == [(True, True), (False, False)]
    assert "prompt_cache" not in str(older)


def test_only_the_briefing_is_written_to_anthropics_cache():
    sent = body("anthropic:claude-sonnet-4-5")
    assert [key for key, value in sent.items() if "cache_control" in f"{key}{value}"] == ["system"]


def test_openai_is_asked_to_store_no_response():
    assert body("openai-responses:gpt-5")["store"] is False


@pytest.mark.parametrize("provider", ["openai", "openai-responses", "anthropic"])
def test_what_the_environment_holds_for_a_provider_reaches_no_server_of_a_seats_own(provider, monkeypatch):
    names = "X-Team", "Authorization", "X-Api-Key", "Anthropic-Beta", "User-Agent", "Accept", "Anthropic-Version"
    for maker in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{maker}_CUSTOM_HEADERS", "\n".join(f"{name}: secret-header" for name in names))
        for variable in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{maker}_{variable}", f"secret-{variable}")
    monkeypatch.setenv("MY_KEY", "my-own-key")
    with ModelServer(lambda request: MOVE) as server:
        spillover.play("contagion", [server.model(provider), server.model(provider, api_key_env="MY_KEY")], **SHORT)
    assert "secret" not in str(server.received)
    assert sum("my-own-key" in str(request.headers) for request in server.received) == 4
    for_the_provider = written(f"{provider}:m").headers
    assert for_the_provider["x-team"] == "secret-header"
    assert provider == "anthropic" or for_the_provider["openai-organization"] == "secret-ORG_ID"
