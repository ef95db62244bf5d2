"""What players wrote: names, talk, notes and transcripts."""

from itertools import starmap

import spillover
from spillover.games import find_game
from tests.support.browser import WINDOW
from tests.viewer.pages import PHONE, clipped, each_game, is_verified, overflows, played, resize, scrub

MARKUP = "</script><img src=x onerror=document.title='run'><!--${x}"
TEXTS = [MARKUP, "W" * 700, "مرحبا بالعالم " * 50, "疫情🦠👩‍👩‍👧" * 90]


def talkative(game):
    """Each seat has a name and talk of the greatest length. Seat 0's are markup."""
    seats = played(game).seats
    texts = [TEXTS[seat % len(TEXTS)] for seat in range(seats)]
    episode = spillover.Episode(game, seed=5, config={"players": [text[:200] for text in texts]})
    bot = spillover.bot(game, find_game(game).fallback_bot)
    episode.step([bot(episode.view(seat)) | {"say": texts[seat], "notes": texts[seat]} for seat in range(seats)])
    episode.step([None] * seats)
    episode.stop(MARKUP)
    return episode


@each_game
def test_names_and_talk_stay_text_and_keep_to_the_layout(game, watch):
    episode = talkative(game)
    page = watch(episode, tick=1)
    assert is_verified(page)
    names = page.locator(".plate .name").evaluate_all("names => names.map(name => [name.title, name.textContent])")
    assert [whole for whole, _ in names] == [player.name for player in episode.players]
    assert all(whole.startswith(shown.removesuffix("…")) and len(shown) > 20 for whole, shown in names)
    assert page.locator(".feed q").all_text_contents() == [decision.say for decision in episode.decisions[0]]
    scrub(page, len(episode.hashes))
    page.locator(".decision:has(q)").nth(1).click()
    assert page.text_content(".notes") == episode.decisions[0][1].notes
    assert page.locator("img").count() == 0
    assert page.title() != "run"
    for screen in WINDOW, PHONE["viewport"]:
        resize(page, screen)
        assert not overflows(page)
        assert clipped(page, ".plates, .feed ol, .end-card, dialog[open]") == []


def test_long_names_that_differ_in_the_middle_or_at_the_end_can_be_told_apart(watch):
    name = "openrouter:meta-llama/llama-4-{}-17b-128e-instruct-2025-04-05{}".format
    words = [(model, effort) for model in ("maverick", "scout") for effort in ("", "-low", "-high")]
    episode = spillover.play("contagion", variant="commons", config={"players": [*starmap(name, words)], "weeks": 4})
    page = watch(episode, tick=4)
    for screen in WINDOW, PHONE["viewport"]:
        resize(page, screen)
        assert clipped(page, ".plates, .plate > :has(.name), .end-card, .end-card th") == []
    on_plates = page.locator(".plate .name").all_inner_texts()
    assert [page.inner_text(f'.end-card [data-seat="{seat}"] .name') for seat in range(6)] == on_plates
    assert len(set(on_plates)) == 6
    assert all(
        model in shown and shown.endswith(effort) for shown, (model, effort) in zip(on_plates, words, strict=True)
    )


def test_fallbacks_are_flagged_from_the_turn_in_which_they_played(watch):
    page = watch(talkative("contagion"), tick=1)
    assert page.locator(".plate .flag:visible").count() == 0
    scrub(page, 2)
    assert page.locator(".plate .flag").all_inner_texts() == ["1 fallback"] * 6
    assert page.locator(".feed .flag").all_inner_texts() == ["fallback: timeout"] * 6


def test_a_transcript_shows_the_prompt_reasoning_answer_and_retry_of_the_chosen_turn(watch):
    attempts = [
        {"prompt": "Week two", "output": MARKUP, "verdict": "invalid", "problem": "No JSON", "cost": "unknown"},
        {"prompt": "Again", "reasoning": "Close the road", "output": "{}", "verdict": "valid", "cost": float("nan")},
    ]
    transcript = [
        {"type": "header", "seats": [{"seat": 1, "system": "You govern"}]},
        {"type": "decision", "turn": 2, "seat": 1, "attempts": attempts},
        {"type": "decision", "turn": 3, "seat": 1, "attempts": [{}]},
        {"type": "unplayed", "turn": 1, "seat": 1, "attempts": attempts},
    ]
    page = watch(played("contagion"), tick=1, transcript=transcript)
    page.locator(".plate").nth(1).click()
    assert "no exchange" in page.inner_text(".exchange")
    page.get_by_label("Later").click()
    assert page.locator("pre").all_text_contents() == [
        "You govern",
        "Week two",
        MARKUP,
        "Again",
        "Close the road",
        "{}",
    ]
    assert page.inner_text(".problem") == "No JSON"
    page.get_by_label("Later").click()
    assert page.locator(".attempt").count() == 1
