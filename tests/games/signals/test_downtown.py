"""Routes that can lock in a ring."""

import json
import subprocess
import sys
from functools import cache
from itertools import groupby, pairwise, product

import pytest

import spillover
from spillover.games.signals import GAME
from spillover.games.signals.city import ALL_LINKS, GATE_JUNCTIONS, GATE_NAMES, JUNCTION_NAMES, LINK_NAMES, LINKS_OUT
from spillover.games.signals.routes import ROUTES
from spillover.replay import container, decode
from spillover.viewer import page_for
from tests.support.browser import browser, open_page  # noqa: F401
from tests.support.paths import ROOT
from tests.viewer.pages import bytes_of, is_verified, loaded

UNSEEN = range(1_000_000, 1_002_000)
SUMMARY = ROOT / "tools/replay_summary.py"


@cache
def locked():
    return spillover.play("signals", fill="fixedcycle", variant="downtown", seed=1)


def measures(bot, seeds, **setting):
    return spillover.simulate("signals", fill=bot, seeds=seeds, measures=True, **setting)[1]


@pytest.mark.parametrize("episodes", [50, pytest.param(len(UNSEEN), marks=pytest.mark.slow)])
def test_a_fixed_cycle_mostly_locks_and_misses_par_and_the_expert_does_neither(episodes):
    cycle, expert = (measures(bot, UNSEEN[:episodes], variant="downtown") for bot in ("fixedcycle", "expert"))
    par = locked().config["parThroughput"]
    assert cycle["gridlocks"].mean() > 0.5
    assert expert["gridlocks"].mean() < 0.02
    assert cycle["throughput"].max() < par
    assert (expert["throughput"] >= par).mean() > 0.75


def test_the_same_demand_never_locks_on_the_originals_routes():
    assert not measures("fixedcycle", range(200), variant="downtown", config={"routes": "northFirst"})[
        "gridlocks"
    ].any()


def test_every_route_is_as_the_briefing_says():
    assert "drives straight or with one right turn" in spillover.briefing("signals", variant="downtown")
    for start, gate in product(set(GATE_JUNCTIONS), range(len(GATE_NAMES))):
        links = [LINKS_OUT[start][ROUTES["clockwise"][start, gate]]]
        while links[-1].target in JUNCTION_NAMES and len(links) < 8:
            links.append(LINKS_OUT[links[-1].junction][ROUTES["clockwise"][links[-1].junction, gate]])
        assert links.pop().target == GATE_NAMES[gate]
        headings = [heading for heading, _ in groupby(link.heading for link in links)]
        assert [(after - before) % 4 for before, after in pairwise(headings)] in ([], [1])


def test_cars_turn_left_only_at_the_edge_of_the_city():
    crossings = [event for event in locked().events() if event["type"] == "cross" and event["a"] == 2]
    assert crossings
    assert {event["at"] for event in crossings}.isdisjoint({"B2", "B3", "C2", "C3"})


def test_a_ring_is_a_loop_of_full_links_that_every_seat_is_shown_to_the_end():
    episode = locked()
    [formed] = [event for event in episode.events() if event["type"] == "gridlock"]
    turn = -(-formed["tick"] // 8)
    assert episode.at(turn - 1).view(0)["network_status"]["gridlock"] == []
    for view in (episode.at(later).view(seat) for later in (turn, episode.turn) for seat in range(4)):
        ring = [ALL_LINKS[LINK_NAMES.index(name)] for name in view["network_status"]["gridlock"]]
        assert len(ring) >= 4
        assert sorted(link.source for link in ring) == sorted(link.target for link in ring)
        for link in ring:
            assert view["detectors"][link.junction]["q"]["SWNE"[link.heading]] == (6 if link.heading % 2 else 4)
    results = episode.results()
    assert (results["gridlocks"], results["gridlockTicks"]) == (1, results["finalTick"] - formed["tick"] + 1)


@pytest.mark.parametrize("variant", ["grid4x4", "rushhour"])
def test_the_originals_variants_show_no_trace_of_other_routes(variant):
    episode, briefing = spillover.Episode("signals", variant=variant), spillover.briefing("signals", variant=variant)
    assert "routes" not in json.dumps([episode.config, episode.constants, episode.view(0), briefing])
    assert "north as far as it must, then east or west, then south" in briefing


def test_downtown_tells_its_routes_and_warns_of_rings():
    episode = spillover.Episode("signals", variant="downtown")
    assert episode.config["routes"] == episode.constants["routes"] == episode.view(0)["city"]["routes"] == "clockwise"
    briefing = spillover.briefing("signals", variant="downtown", config={"ringTicks": 33})
    assert "a loop that has been locked for 33 ticks" in briefing
    assert "north as far as it must" not in briefing


@pytest.mark.parametrize(
    ("config", "version"),
    [
        ({"variant": "downtown"}, "2"),
        ({"routes": "clockwise"}, "2"),
        ({"variant": "downtown", "routes": "northFirst"}, "1"),
        ({"variant": "rushhour"}, "1"),
    ],
)
def test_the_routes_decide_the_files_game_version_of_which_the_original_reads_only_1(config, version, tmp_path):
    episode = spillover.play("signals", config=config | {"maxTicks": 64}, seed=1)
    path = episode.save(tmp_path / "game.replay")
    assert container.parse(path.read_bytes()).game_version == episode.events()[-1]["gameVersion"] == version
    assert spillover.load(path).hashes == episode.hashes
    for label in (episode.config["variant"], "my-league"):
        resolved = episode.config | {"variant": label}
        assert GAME.rules_version(GAME.config.resolve(resolved)) == version
        assert GAME.rules_version(GAME.config.loosely(resolved)) == version


def test_a_downtown_file_that_claims_the_originals_rules_is_refused(tmp_path):
    path, name = locked().save(tmp_path / "game.replay"), b"sumo-traffic-signals\x01\x00"
    path.write_bytes(path.read_bytes().replace(name + b"2", name + b"1", 1))
    with pytest.raises(spillover.ReplayError, match="rules version '1'"):
        spillover.load(path)


def test_the_summary_script_reads_a_downtown_file(tmp_path):
    summary = json.loads(subprocess.check_output([sys.executable, SUMMARY, locked().save(tmp_path / "game.replay")]))
    assert (summary["gameVersion"], summary["variant"], summary["results"]) == ("2", "downtown", locked().results())


def test_the_viewer_verifies_a_downtown_file_and_outlines_the_ring_once_it_forms(open_page, tmp_path):  # noqa: F811
    violet_pixels = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffff6bd3).length;
    }"""
    [formed] = [event["tick"] for event in locked().events() if event["type"] == "gridlock"]
    path = tmp_path / "page.html"
    path.write_text(page_for(decode(bytes_of(locked(), tmp_path)), None), encoding="utf-8")
    pages = [loaded(open_page(f"{path.as_uri()}#t={tick}")) for tick in (formed - 1, formed)]
    assert all(map(is_verified, pages))
    before, after = (page.locator(".arena canvas").evaluate(violet_pixels) for page in pages)
    assert before == 0
    assert after > 2000
