"""The live page at 360 px: what covers the map, what is out of sight, and what can be read."""

from itertools import product

import spillover
from tests.server.people import NO_CLOCKS, PHONE, commit, fits_its_width, point_on_board, reach
from tests.server.tables import live_table

COLOURS = ["ink", "muted", "blue", "amber", "green", "pink", "sky", "umber", "red"]


def test_a_tap_leaves_no_tooltip_for_good_and_talk_is_near_or_has_a_cue(tmp_path, open_page):
    opening = spillover.Episode("contagion", seed=5).view(0)

    def talker(view):
        return {"lockdown": 0, "testing": 0, "say": f"Hello {view['week']}"}

    def tap(**wanted):
        page.locator(".stage canvas").tap(position=point_on_board(page, "contagion", opening, wanted))

    with live_table(tmp_path, "contagion", ["open", talker], **NO_CLOCKS) as table:
        page = open_page(table.link(0), **PHONE)
        reach(page, 1)
        tap(kind="gate", position=opening["pos"], slot=0)
        page.get_by_role("radio", name="Screened", checked=True).wait_for()
        assert page.is_hidden(".tooltip")
        far = next(other["pos"] for other in opening["others"] if opening["region"] not in str(other["gates"]))
        for dismiss in lambda: page.tap(".clock"), lambda: page.clock.fast_forward(6000):
            tap(kind="gate", position=far, slot=0)
            page.wait_for_selector(".tooltip")
            dismiss()
            assert page.is_hidden(".tooltip")

        commit(page, 1)
        reach(page, 2)
        assert page.evaluate("document.querySelector('.talk q').getBoundingClientRect().bottom + scrollY") < 640
        page.get_by_label("Private notes").tap()
        commit(page, 2)
        page.locator(".cue", has_text="Hello 1").tap()
        page.locator(".cue").wait_for(state="hidden")
        assert 0 < page.locator(".talk").bounding_box()["y"] < 400
        page.get_by_role("button", name="History").tap()
        assert fits_its_width(page)


def luminance(colour):
    channels = [int(part) / 255 for part in colour.removeprefix("rgb(").removesuffix(")").split(",")]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_figures_and_initials_in_every_colour_have_the_contrast_that_wcag_asks_of_text(tmp_path, open_page):
    script = """async (colours) => {
      const { scoreboard, token } = await import("viewer/parts/frame.js");
      const { facts } = await import("live/widgets.js");
      const figures = scoreboard({ clock: () => ({}), figures: () => colours.map((colour) => ({ value: 1, colour })) });
      figures.show();
      const tokens = colours.map((colour) => token({ alias: "A", colour }));
      document.body.replaceChildren(figures.element, facts(colours.map((colour) => ["", 1, colour])), ...tokens);
      const colourOf = (element) => getComputedStyle(element).color;
      const ground = (name) => ((document.body.style.color = `var(--${name})`), colourOf(document.body));
      const initials = tokens.map((element) => [colourOf(element), getComputedStyle(element).backgroundColor]);
      return [[...document.querySelectorAll("dd")].map(colourOf), ["paper", "panel", "field"].map(ground), initials];
    }"""
    with live_table(tmp_path, "contagion") as table:
        page = open_page(f"{table.site}/client/global", **PHONE)
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            inks, grounds, initials = page.evaluate(script, COLOURS)
            pairs = [sorted(map(luminance, pair)) for pair in [*product(inks, grounds), *initials]]
            assert len(set(inks)) == len(COLOURS)
            assert min((light + 0.05) / (dark + 0.05) for dark, light in pairs) >= 4.5
