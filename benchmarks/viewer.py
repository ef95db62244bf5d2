"""The replay page: its size, how long it takes to make and to open, and how smoothly it plays without a GPU."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spillover
from spillover.games import find_game, game_names
from spillover.viewer.webassembly import module_of
from tests.support.browser import CHROMIUM, chromium

WINDOW = {"width": 1440, "height": 900}
RUNS = 5

NOTE_FIRST_FRAME = """window.firstFrame = new Promise((resolve) => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    new MutationObserver(painted).observe(document, { subtree: true, attributeFilter: ["data-verified"] });
})"""

SEEK_ABOUT = """async () => {
    const [slider, times] = [document.querySelector(".scrubber input"), []];
    for (let seek = 1; seek <= 40; seek++) {
        const started = performance.now();
        slider.value = Math.round(((seek * 0.618) % 1) * slider.max);
        slider.dispatchEvent(new Event("input"));
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        times.push(performance.now() - started);
    }
    return times;
}"""

COUNT_FRAMES = """async () => {
    const slider = document.querySelector(".scrubber input");
    slider.value = slider.max >> 1;
    slider.dispatchEvent(new Event("input"));
    document.querySelector(".playback-bar .primary").click();
    const started = await new Promise(requestAnimationFrame);
    let [frames, now] = [0, started];
    for (; now - started < 4000; frames++) now = await new Promise(requestAnimationFrame);
    return (1000 * frames) / (now - started);
}"""


def seconds_to_write(replay, page):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "spillover", "view", replay, "--out", page], check=True, capture_output=True)
    return time.perf_counter() - started


def in_the_browser(browser, path):
    first_frames = []
    for run in range(RUNS):
        with browser.new_context(viewport=WINDOW) as context:
            page = context.new_page()
            page.add_init_script(NOTE_FIRST_FRAME)
            page.goto(path.as_uri())
            first_frames.append(page.evaluate("firstFrame"))
            assert page.get_attribute("html", "data-verified") == "true"
            if run == RUNS - 1:
                seeks, frame_rate = page.evaluate(SEEK_ABOUT), page.evaluate(COUNT_FRAMES)
    return (
        f"first frame {statistics.median(first_frames):.0f} ms, "
        f"seek {statistics.median(seeks):.0f} ms (slowest {max(seeks):.0f}), {frame_rate:.0f} frames a second"
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        for game in game_names():
            replay, page = spillover.play(game, seed=1).save(Path(folder, "a.replay")), Path(folder, "a.html")
            module = module_of(find_game(game))
            writing = statistics.median(seconds_to_write(replay, page) for _ in range(RUNS))
            sizes = f"page {page.stat().st_size / 1000:.0f} KB, module {len(module) / 1000:.0f} KB"
            print(f"{game:<10} {sizes}, view --out {writing:.2f} s", flush=True)
            if not CHROMIUM:
                print(f"{'':<10} no chromium on PATH, so nothing is measured in a browser")
                continue
            with chromium() as browser:
                print(f"{'':<10} {in_the_browser(browser, page)}", flush=True)
