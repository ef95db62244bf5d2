"""Links, the end card, the keys and the marks, with a mouse and with a finger."""

from functools import cache

import pytest

import spillover
from tests.viewer.pages import PHONE, loaded, page_file, played, set_fragment, tick_of


@cache
def collapsed():
    return spillover.play("ecos", fill="opportunist", seed=4)


def is_playing(page):
    return page.get_attribute(".playback-bar .primary", "aria-label") == "Pause"


def test_the_last_tick_has_a_link_and_its_card_stays_closed(watch):
    last = len(collapsed().hashes)
    page = watch(collapsed(), tick=last - 1)
    page.keyboard.press("ArrowRight")
    page.wait_for_url(f"**#t={last}")

    for close in lambda: page.keyboard.press("Escape"), page.locator(".end-card").get_by_label("Close").click:
        assert page.is_visible(".end-card")
        close()
        for key in "ArrowLeft", "ArrowRight", "Home", "End":
            page.keyboard.press(key)
            assert page.is_hidden(".end-card")
        page.get_by_role("button", name="Result").click()

    page.click(".plate")
    page.keyboard.press("Escape")
    assert (page.is_visible(".inspector"), page.is_visible(".end-card")) == (False, True)

    page.keyboard.press("Home")
    page.wait_for_url("**#t=0")
    set_fragment(page, f"t={last + 1}")
    page.wait_for_url(f"**#t={last}")


def test_space_plays_after_a_click_and_presses_a_button_that_tab_reached(watch):
    page = watch(played("signals"), tick=20)
    clicks = {
        "a step": page.get_by_label("Step forward").click,
        "the loop": page.get_by_label("Loop").click,
        "a plate": lambda: (page.click(".plate"), page.keyboard.press("Escape")),
        "the speed": lambda: (page.get_by_label("Speed").click(), page.keyboard.press("Enter")),
    }
    for name, click in clicks.items():
        click()
        for playing in True, False:
            page.keyboard.press("Space")
            assert is_playing(page) == playing, name
    assert (page.get_attribute("[title=Loop]", "aria-pressed"), page.is_visible(".inspector")) == ("true", False)

    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert (page.get_attribute("[title=Loop]", "aria-pressed"), is_playing(page)) == ("false", False)


@pytest.fixture
def phone(open_page, tmp_path):
    def open_replay(episode, fragment=""):
        options = {"has_touch": True, "permissions": ["clipboard-read", "clipboard-write"], **PHONE}
        return loaded(open_page(page_file(episode, tmp_path).as_uri() + fragment, **options))

    return open_replay


def test_a_phone_copies_a_link_to_a_moment_or_a_decision_even_with_no_clipboard(phone):
    page = phone(played("signals"))
    address = page.url

    def copied(scope):
        page.locator(scope).get_by_role("button", name="Copy link").tap()
        page.locator(scope).get_by_text("Copied").wait_for()
        return page.evaluate("navigator.clipboard.readText()")

    link = copied(".playback-bar")
    assert (link, is_playing(page)) == (f"{address}#t={tick_of(page)}", False)
    set_fragment(page, "turn=3&seat=1")
    assert copied(".inspector") == f"{address}#turn=3&seat=1"

    set_fragment(page, "t=256")
    page.evaluate("delete Navigator.prototype.clipboard")  # as over plain http
    page.tap(".playback-bar .copy-link")
    assert page.get_by_role("dialog", name="Copy this link").is_visible()
    assert page.evaluate("getSelection().toString()") == f"{address}#t=256"


def test_a_finger_reaches_every_mark_and_reads_it_without_hovering(phone):
    page = phone(collapsed(), "#t=0")
    marks = page.locator(".marks i")
    texts = marks.evaluate_all("marks => marks.map(mark => mark.title)")
    assert len(texts) > 2
    assert page.locator(".marks").bounding_box()["height"] >= 24

    box = marks.nth(1).bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] + 10, box["y"] - 5)
    assert page.inner_text(".event-line p") == f"{texts[1]} 2/{len(texts)}"
    assert page.inner_text(".feed li >> nth=0") == texts[1]

    page.get_by_label("Previous event").tap()
    for text in texts:
        assert page.inner_text(".event-line p").startswith(text)
        page.get_by_label("Next event").tap()
    assert tick_of(page) == len(collapsed().hashes)
