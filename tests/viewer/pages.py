"""Episodes to watch, ways to damage their files, and what a viewer's page shows."""

from functools import cache

import pytest
from typer.testing import CliRunner

import spillover
from spillover import replay
from spillover.cli import build_app
from spillover.replay import container
from spillover.replay.writing import checksum_record
from spillover.viewer import page_for

each_game = pytest.mark.parametrize("game", ["contagion", "signals", "ecos"])
PHONE = {"viewport": {"width": 360, "height": 740}}


@cache
def played(game):
    return spillover.play(game, seed=5)


def bytes_of(episode, folder):
    return episode.save(folder / "saved.replay").read_bytes()


def page_file(source, folder, transcript=None):
    """Of an episode or its bytes. Each has a name of its own, so that the browser loads it."""
    data = source if isinstance(source, bytes) else bytes_of(source, folder)
    path = folder / f"page{len([*folder.iterdir()])}.html"
    path.write_text(page_for(replay.decode(data), transcript), encoding="utf-8")
    return path


def command(*arguments):
    """In this process. Errors are raised."""
    done = CliRunner().invoke(build_app(), [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def with_wrong_hash(data, tick):
    value = container.parse(data).hashes[tick - 1]
    return data.replace(container.hash_record(tick, value), container.hash_record(tick, value ^ 1))


def forged(data, kind, change):
    """The file with `change(message)` done to its first chat of that kind, and a checksum to match."""

    def first(kind):
        return next(chat for chat in container.parse(data).chats if chat.message["k"] == kind)

    chat = first(kind)
    change(chat.message)
    head = 6  # a chat's type, time and player
    data = data[: chat.start + head] + container.chat_record(0, chat.message)[head:] + data[chat.end :]
    before, after = data[: first("checksum").start], data[first("checksum").end :]
    return before + checksum_record(len(container.parse(data).hashes), before, after) + after


def loaded(page):
    page.wait_for_selector("html[data-verified]", state="attached", timeout=60_000)
    return page


def is_verified(page):
    return {"true": True, "false": False}[page.get_attribute("html", "data-verified")]


def tick_of(page):
    return int(page.get_attribute("html", "data-tick"))


def scrub(page, tick):
    page.get_by_role("slider").fill(str(tick))


def scores_of(page):
    return [float(text.replace(",", "")) for text in page.locator(".plate .score").all_inner_texts()]


def about(scores):
    """As near as the page's two decimals come."""
    return pytest.approx(scores, rel=0, abs=0.00501)


def picture_of(page):
    return page.locator(".arena canvas").evaluate("canvas => canvas.toDataURL()")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def set_fragment(page, fragment):
    """Returns once the page has heard of it."""
    script = "text => new Promise(done => { addEventListener('hashchange', () => done()); location.hash = text; })"
    page.evaluate(script, fragment)


def resize(page, screen):
    """Returns once the board has been fitted, which takes a frame after the new size is seen."""
    page.set_viewport_size(screen)
    page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")


def clipped(page, selector):
    script = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.textContent)"
    return page.locator(selector).evaluate_all(script)
