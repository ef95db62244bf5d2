"""What a person does at a live page, and on what screen."""

import math

CALM = {"reduced_motion": "reduce", "clock": True}
PHONE = CALM | {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
NO_CLOCKS = {"decision": math.inf, "lobby": math.inf, "last_turn_start": math.inf}
DOUBLE_CLICK_MS = 500


def reach(page, turn):
    """Until the button can end that turn."""
    page.wait_for_selector(f"html[data-turn='{turn}'][data-phase='deciding']")
    page.clock.fast_forward(DOUBLE_CLICK_MS)
    page.wait_for_selector(".commit:enabled")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def commit(page, turn):
    reach(page, turn)
    page.click(".commit")


def choose(page, group, option):
    page.get_by_role("radiogroup", name=group).get_by_role("radio", name=option, exact=True).click()


def point_on_board(page, game, view, wanted):
    """The middle of what the game's own hit test finds with these values."""
    script = """async ([game, view, wanted]) => {
      const { board } = await import(`games/${game}/board.js`);
      const [scene, canvas] = [board.fromView(view), document.querySelector(".stage canvas")];
      const compact = canvas.parentElement.clientWidth < 560;
      const [width, height] = board.extent(scene, compact);
      for (let x = 0; x < width; x += 6) for (let y = 0; y < height; y += 6) {
        const hit = board.hit(scene, x, y, compact);
        if (hit && Object.entries(wanted).every(([key, value]) => hit[key] === value))
          return { x: (hit.ring.x / width) * canvas.clientWidth, y: (hit.ring.y / height) * canvas.clientHeight };
      }
    }"""
    return page.evaluate(script, [game, view, wanted])


def click_on_board(page, game, view, wanted):
    page.locator(".stage canvas").click(position=point_on_board(page, game, view, wanted))


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
