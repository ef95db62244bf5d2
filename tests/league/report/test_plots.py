"""Plots, as a browser lays them out."""

from itertools import combinations, product

import pytest

from spillover.league.report.labels import shortened
from tests.support.browser import browser, open_page, overlap  # noqa: F401

BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"
LONG = "openrouter:meta-llama/llama-4-{}-17b-128e-instruct{}".format
NAMES = [LONG(model, effort) for model in ("maverick", "scout") for effort in ("", "-low", "-high")]


@pytest.fixture
def crowded(league):
    """Twelve players, several of whom share a dot."""
    names, bots = [*NAMES, "WWWWWWWW", "疫情疫情疫情", *"abcd"], ["sentinel", "laggard", "random", "expert"] * 3
    players = "\n".join(f'players."{name}" = "{bot}"' for name, bot in zip(names, bots, strict=True))
    league.short(f"seeds = 2\n{players}")
    league.run()
    league.command("report", league.out)
    return league.out / "report.html"


def test_in_a_crowd_each_player_has_its_own_colour_and_a_label_that_nothing_covers(crowded, request):
    page = request.getfixturevalue("open_page")(crowded.as_uri())  # only now: its event loop would stop a league
    plot = page.locator("figure", has_text="At whose cost").locator(".field")
    for width, scheme in (1440, "light"), (360, "dark"):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        labels, dots = (plot.locator(part).evaluate_all(BOXES) for part in (".label", ".dot"))
        (field,) = plot.evaluate_all(BOXES)
        assert [pair for pair in [*combinations(labels, 2), *product(labels, dots)] if overlap(*pair)] == []
        assert all(field["left"] <= label["left"] and label["right"] <= field["right"] for label in labels)
        colours = plot.locator(".dot").evaluate_all("dots => dots.map(dot => getComputedStyle(dot).backgroundColor)")
        assert len(set(colours)) == len(set(plot.locator(".label").all_inner_texts())) == 12


def test_a_long_name_keeps_the_words_that_tell_it_from_the_others():
    assert [shortened(name, NAMES) for name in NAMES[:2]] == ["openrouter:meta…-maverick…", "openrouter…-maverick…-low"]
    assert shortened(NAMES[0], [NAMES[0], "short"]) == "openrouter:meta-llama…"
    assert shortened("short", NAMES) == "short"
