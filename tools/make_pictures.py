"""Make the README's pictures in docs/images. It needs Playwright, and `chromium` on PATH."""

import base64
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, sync_playwright

import spillover
from spillover import replay
from spillover.viewer import page_for

IMAGES = Path(__file__).parents[1] / "docs" / "images"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

Theme = Literal["light", "dark"]
MOMENTS: dict[str, tuple[list[str], int, int, Theme]] = {  # the seats, the seed, the tick and the theme
    "contagion": (["laggard", "sentinel", "random", "sentinel", "laggard", "sentinel"], 3, 13, "light"),
    "signals": (["auto", "greedy", "auto", "auto"], 42, 132, "dark"),
    "ecos": (["steward", "steward", "opportunist"], 1, 134, "light"),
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
        for game, (seats, seed, tick, theme) in MOMENTS.items():
            saved = spillover.play(game, seats, seed=seed).save(Path(folder, f"{game}.replay"))
            page = saved.with_suffix(".html")
            page.write_text(page_for(replay.read(saved)), encoding="utf-8")
            (IMAGES / f"{game}.webp").write_bytes(picture(browser, page, tick, theme))
            print(IMAGES / f"{game}.webp")


if __name__ == "__main__":
    main()
