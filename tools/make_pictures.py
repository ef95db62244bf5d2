"""Make the pictures in docs/images that are named, or all. It needs Playwright, and `chromium` on PATH."""

import base64
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Literal, NamedTuple

from playwright.sync_api import Browser, sync_playwright

import spillover
from spillover import replay
from spillover.viewer import page_for

IMAGES = Path(__file__).parents[1] / "docs" / "images"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

Theme = Literal["light", "dark"]


class Moment(NamedTuple):
    game: str
    seats: list[str]
    seed: int
    tick: int
    theme: Theme
    variant: str | None = None


DEMO_SEATS = ["patron", "liar", "reciprocator", "cooperator", "mercenary", "mercenary"]
MOMENTS = {
    "commons": Moment("contagion", DEMO_SEATS, 3, 10, "light", "commons"),
    "contagion": Moment(
        "contagion", ["laggard", "sentinel", "random", "sentinel", "laggard", "sentinel"], 3, 13, "light"
    ),
    "signals": Moment("signals", ["auto", "greedy", "auto", "auto"], 42, 132, "dark"),
    "ecos": Moment("ecos", ["steward", "steward", "opportunist"], 1, 134, "light"),
}


def picture(browser: Browser, page_path: Path, tick: int, theme: Theme) -> bytes:
    with browser.new_context(
        viewport={"width": 1360, "height": 850}, device_scale_factor=1.5, color_scheme=theme
    ) as tab:
        page = tab.new_page()
        page.goto(f"{page_path.as_uri()}#t={tick}")
        page.wait_for_selector('html[data-verified="true"]')
        # Playwright's own screenshots are PNG or JPEG, which come out three times as large, or blurred.
        shot = tab.new_cdp_session(page).send("Page.captureScreenshot", {"format": "webp", "quality": 85})
    return base64.b64decode(shot["data"])


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Error: there is no chromium on PATH.")
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        for name in sys.argv[1:] or MOMENTS:
            game, seats, seed, tick, theme, variant = MOMENTS[name]
            saved = spillover.play(game, seats, seed=seed, variant=variant).save(Path(folder, f"{name}.replay"))
            page = saved.with_suffix(".html")
            page.write_text(page_for(replay.read(saved)), encoding="utf-8")
            (IMAGES / f"{name}.webp").write_bytes(picture(browser, page, tick, theme))
            print(IMAGES / f"{name}.webp")


if __name__ == "__main__":
    main()
