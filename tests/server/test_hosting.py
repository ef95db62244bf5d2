"""The manifest templates, and the hosting platform's own certifier run on them without Docker."""

import asyncio
import json
import socket
import subprocess
from contextlib import ExitStack
from importlib.util import find_spec

import jsonschema
import pytest

import spillover
from spillover.errors import InputError
from spillover.games import find_game
from spillover.server.client.player import PlayerChoice
from spillover.server.client.session import Session
from spillover.server.coworld import hosted_address, hosted_config
from spillover.server.manifest import manifest_template
from tests.server.tables import GAMES, live_table
from tests.support.command import SPILLOVER, environment
from tests.support.paths import ROOT

HOSTING = ROOT / "hosting"
NOT_INSTALLED = "the package coworld is not installed, so its certifier does not run"


def template_of(game):
    return json.loads((HOSTING / f"{game}.template.json").read_text(encoding="utf-8"))


VARIANTS = [(game, variant["id"]) for game in GAMES for variant in template_of(game)["variants"]]


@pytest.mark.parametrize("game", GAMES)
def test_the_shipped_template_is_what_the_config_model_gives(game):
    assert template_of(game) == manifest_template(find_game(game)), "run: python -m spillover.server.manifest hosting"


@pytest.mark.parametrize(("game", "variant"), VARIANTS)
def test_a_hosted_variant_is_the_variant_of_that_name(tmp_path, game, variant):
    rules, settings = (
        find_game(game),
        next(v["game_config"] for v in template_of(game)["variants"] if v["id"] == variant),
    )
    (tmp_path / "config").write_text(json.dumps(settings | {"tokens": ["t"] * rules.seats, "seed": 1}))
    hosted = hosted_config(rules, {"COGAME_CONFIG_URI": str(tmp_path / "config")}).resolved()
    assert hosted | {"announceVariant": True} == rules.config.resolve(variant=variant, seed=1).resolved() | {
        "announceVariant": True
    }


@pytest.mark.parametrize(
    ("text", "problem"),
    [("{", "not JSON"), ("9" * 5000, "not JSON"), ("[]", "not a JSON object"), ("{}", "no 'tokens'")],
    ids=["cut", "long", "list", "empty"],
)
def test_an_unusable_hosted_config_is_a_clear_error(tmp_path, text, problem):
    (tmp_path / "config").write_text(text)
    with pytest.raises(InputError, match=problem):
        hosted_config(find_game("ecos"), {"COGAME_CONFIG_URI": (tmp_path / "config").as_uri()})


def test_hosted_signals_swaps_the_placeholder_seed_for_a_random_one(tmp_path):
    (tmp_path / "config").write_text(json.dumps({"tokens": ["t"] * 4, "seed": 679961}))
    assert hosted_config(find_game("signals"), {"COGAME_CONFIG_URI": str(tmp_path / "config")}).seed != 679961


@pytest.mark.parametrize(
    ("game", "given", "key", "value"),
    [
        ("contagion", 12.0, "weeks", 12),
        ("ecos", 3.0, "generations", 3),
        ("contagion", 0, "episodeTimeoutSeconds", 6000),
    ],
)
def test_a_hosted_number_means_what_it_does_on_the_platform(tmp_path, game, given, key, value):
    (tmp_path / "config").write_text(json.dumps({"tokens": ["t"] * find_game(game).seats, key: given}))
    assert hosted_config(find_game(game), {"COGAME_CONFIG_URI": str(tmp_path / "config")}).resolved()[key] == value


def test_only_signals_takes_its_address_from_the_older_variables_too():
    older = {"HOST": "127.0.0.1", "PORT": "9000"}
    assert hosted_address(find_game("signals"), older) == ("127.0.0.1", 9000)
    assert hosted_address(find_game("signals"), older | {"COGAME_PORT": "9001"}) == ("127.0.0.1", 9001)
    assert hosted_address(find_game("ecos"), older) == ("0.0.0.0", 8080)


def run_episode(job, artifacts, timeout):
    """What the platform's runner does, with processes in place of containers."""
    from coworld.runner import runner

    def start(runnable, log_path, **variables):
        assert runnable.run[0] == "spillover"
        log = stack.enter_context(log_path.open("w"))
        process = subprocess.Popen(
            [*SPILLOVER, *runnable.run[1:]], env=environment(**runnable.env, **variables), stdout=log, stderr=log
        )
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    tokens = runner.generate_tokens(len(job.players))
    runner.write_coworld_game_config(job, artifacts, tokens)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site, log = f"127.0.0.1:{port}", artifacts.game_stdout_path
    with ExitStack() as stack:
        game = start(
            job.game_runnable,
            log,
            COGAME_HOST="127.0.0.1",
            COGAME_PORT=port,
            COGAME_CONFIG_URI=artifacts.config_path.as_uri(),
            COGAME_RESULTS_URI=artifacts.results_path.as_uri(),
            COGAME_SAVE_REPLAY_URI=artifacts.replay_path.as_uri(),
        )
        runner._wait_for_health(port, game, log, timeout_seconds=timeout)
        runner._require_http_ok(f"http://{site}/client/player?slot=0&token={tokens[0]}")
        asyncio.run(runner._require_bad_player_rejected(f"ws://{site}/player?slot=0&token=bad"))
        runner._require_http_ok(f"http://{site}/client/global")
        players = [
            start(
                player,
                artifacts.policy_log_path(slot),
                COWORLD_PLAYER_WS_URL=f"ws://{site}/player?slot={slot}&token={token}",
            )
            for slot, (player, token) in enumerate(zip(job.players, tokens, strict=True))
        ]
        asyncio.run(runner._require_global_message(f"ws://{site}/global", timeout_seconds=10, require_pong=True))
        runner._wait_for_game_exit(game, log, timeout_seconds=timeout)
        for slot, player in enumerate(players):
            runner._wait_for_player_exit(player, artifacts.policy_log_path(slot), failed_policy_index=slot)
    public = b"".join(path.read_bytes() for path in [artifacts.replay_path, *artifacts.logs_dir.iterdir()])
    assert not any(token.encode() in public for token in tokens)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder as `coworld build` leaves it, less the manifest."""
    if not find_spec("coworld"):  # not `importorskip`, which also skips when something that it needs is missing
        pytest.skip(NOT_INSTALLED)
    folder = tmp_path_factory.mktemp("dist")
    for step in ([SPILLOVER[0], "warm_cache.py"], ["tools/build_replay_viewer.sh", folder / "replay-viewer"]):
        subprocess.run(step, cwd=HOSTING, env=environment(PYTHON=SPILLOVER[0]), check=True)
    return folder


def certify(built, workspace, manifest):
    import coworld
    from coworld.replay_viewer import source_replay_viewer_bundle

    manifest["game"]["version"] = "0.1.0"
    path = built / f"{workspace.name}.json"
    path.write_text(json.dumps(manifest).replace("{{SPILLOVER_IMAGE}}", "spillover:latest"))
    source_replay_viewer_bundle(built, manifest["game"]["replay_viewer"]["bundle"])
    outcome = coworld.certify_coworld(
        path,
        workspace=workspace,
        timeout_seconds=600,  # every player starts at once, on however few cores
        episode_runner=run_episode,
        image_reachability_checker=lambda package: None,
    )
    print(*(f"{manifest['game']['name']}: {step.id}: {step.status}" for step in outcome.step_results), sep="\n")
    assert [step.status for step in outcome.step_results] == ["pass"] * 10

    episode = spillover.load(outcome.artifacts.replay_path)
    assert outcome.results == episode.results()
    assert not [decision for turn in episode.decisions for decision in turn if decision.source == "fallback"]
    return episode


@pytest.mark.slow
@pytest.mark.xdist_group("certifier")
@pytest.mark.parametrize("game", GAMES)
def test_the_certifier_passes_all_ten_steps(built, tmp_path, game):
    episode = certify(built, tmp_path, template_of(game))
    assert episode.results()["reason"] == "complete"


@pytest.mark.parametrize(("game", "variant"), VARIANTS)
def test_every_hosted_variant_is_played_by_its_players_and_fits_the_manifests_schemas(tmp_path, game, variant):
    manifest, rules = template_of(game), find_game(game)
    settings = next(each["game_config"] for each in manifest["variants"] if each["id"] == variant)
    (tmp_path / "config").write_text(json.dumps(settings := settings | {"tokens": ["t"] * rules.seats}))
    jsonschema.validate(settings, manifest["game"]["config_schema"])
    config = hosted_config(rules, {"COGAME_CONFIG_URI": str(tmp_path / "config")}).resolved()
    with live_table(tmp_path, game, fill=rules.fallback_bot, config=config) as table:
        asyncio.run(Session(table.url(0), lambda game: PlayerChoice("expert"), print, 10).play(None))
        episode = table.episode()
    jsonschema.validate(episode.results(), manifest["game"]["results_schema"])
    assert (episode.config["variant"], episode.results()["reason"]) == (variant, "complete")
    assert "fallback" not in {turn[0].source for turn in episode.decisions}
