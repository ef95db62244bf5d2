"""Which model a hosted player's variables choose, and the events that a hosted game leaves."""

import json

import pytest

import spillover
from spillover.games import find_game
from spillover.server.client.hosted import hosted_choice
from spillover.server.coworld import publish
from tests.support.model_server import ModelServer

SLUG = "amazon/nova-micro-v1"


def chosen(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return hosted_choice(find_game("contagion")).choice


@pytest.mark.parametrize(("slug", "protocol"), [("self-hosted/external-1", "openai"), (SLUG, "anthropic")])
def test_the_proxy_is_spoken_to_in_a_protocol_that_it_has_for_the_model(slug, protocol, monkeypatch):
    with ModelServer(lambda request: {"lockdown": 1, "testing": 1}) as proxy:
        address = proxy.url("anthropic") + "/"
        model = chosen(monkeypatch, COWORLD_LLM_ENDPOINT=address, COWORLD_LLM_MODEL=slug, OPENROUTER_API_KEY="secret")
        spillover.play("contagion", [model], config={"weeks": 4})
    assert {(request.provider, request.body["model"]) for request in proxy.received} == {(protocol, slug)}
    assert "secret" not in str(proxy.received[0].headers)


def test_without_a_proxy_openrouters_key_is_used(monkeypatch):
    model = chosen(monkeypatch, OPENROUTER_API_KEY="its-key", ANTHROPIC_API_KEY="another", COWORLD_LLM_MODEL=SLUG)
    assert (model.model_id, model.address(), model.key()) == (SLUG, "https://openrouter.ai/api/v1", "its-key")


def test_anthropics_key_comes_first_unless_a_slug_is_named(monkeypatch):
    assert chosen(monkeypatch, OPENROUTER_API_KEY="its-key").key() == "its-key"
    assert chosen(monkeypatch, ANTHROPIC_API_KEY="another").key() == "another"


@pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
def test_every_event_has_the_tick_and_kind_that_the_platform_reads(game, tmp_path):
    episode = spillover.play(game, seed=1)
    publish(find_game(game), episode._match, {"COGAME_EVENTS_URI": str(tmp_path / "events.json")})
    events = [*map(json.loads, (tmp_path / "events.json").read_text().splitlines())]
    assert all(written.items() >= own.items() for written, own in zip(events, episode.events(), strict=True))
    assert {type(event["tick"]) for event in events} == {int}
    assert events[-1]["tick"] == episode._match.state.tick
    assert "event" not in {event["kind"] for event in events}
