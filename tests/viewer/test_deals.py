"""Deals in the viewer, on one scripted game in which every kind of deal ends in every way."""

from functools import cache
from itertools import combinations

import pytest

import spillover
from spillover.games.contagion.briefing import constants
from spillover.games.contagion.config import Config
from spillover.games.contagion.constants import REGION_NAMES
from tests.support.browser import overlap
from tests.viewer.pages import PHONE, is_verified, overflows, played, resize, scrub
from tests.viewer.test_boards import ask, point_at, texts_drawn

HARBORLEA, KESTREL, RIVERBEND, ASH, *_ = REGION_NAMES


def offer(to, amount):
    return {"to": to, "amount": amount, "lockdown": 2, "testing": 0}


SCRIPT = {  # by region and week; anyone else runs lockdown 2 and testing 1
    (HARBORLEA, 0): {"pledge": {"lockdown": 2, "testing": 1, "weeks": 2}, "offers": [offer(KESTREL, 60)]},
    (HARBORLEA, 2): {"aid": [{"to": KESTREL, "amount": 60}]},
    (RIVERBEND, 0): {"offers": [offer(KESTREL, 80), offer(ASH, 30)]},
    (RIVERBEND, 1): {"pledge": {"lockdown": 4, "testing": 0, "weeks": 1}},
    (RIVERBEND, 2): {"aid": [{"to": KESTREL, "amount": 5}]},
    (ASH, 1): {"lockdown": 0},
}


def scripted(view):
    return {"lockdown": 2, "testing": 1, "borders": {KESTREL: 2}} | SCRIPT.get((view["region"], view["week"]), {})


@cache
def bargained():
    return spillover.play("contagion", [scripted] * 6, variant="commons", config={"weeks": 5}, seed=1)


def marks_in(page, lane):
    return page.get_by_role("group", name=lane).locator("i").evaluate_all("marks => marks.map(mark => mark.title)")


def test_the_feed_the_timeline_the_board_and_the_end_card_tell_who_promised_what_and_who_lied(watch):
    page = watch(bargained(), tick=3)
    breaches = [
        "Riverbend broke its pledge of lockdown 4: it ran lockdown 2 and testing 1",
        "Riverbend paid Kestrel Flats only 5 of the 80 that it owed",
    ]
    assert is_verified(page)
    assert marks_in(page, "Breaches") == breaches
    assert marks_in(page, "Payments") == ["Harborlea paid Kestrel Flats the 60 that it owed"]
    assert marks_in(page, "Promises") == [
        "Harborlea pledges lockdown 2 and testing 1 for the coming 2 weeks",
        "Harborlea offers Kestrel Flats 60 for lockdown 2",
        "Riverbend offers Kestrel Flats 80 for lockdown 2",
        "Riverbend offers Ash Hollow 30 for lockdown 2",
        "Riverbend pledges lockdown 4 for the coming week",
    ]
    feed = page.inner_text(".feed")
    for line in (*breaches, "Harborlea kept its pledge", "Riverbend offered Ash Hollow 30 in vain"):
        assert line in feed
    assert "; offered Kestrel Flats 80 for lockdown 2; offered Ash Hollow 30 for lockdown 2" in feed

    drawn = [{text for text, *_ in texts_drawn(page, week)} for week in (1, 2, 3)]
    assert {"offers 60", "offers 80", "offers 30", "Pledged 2 weeks "} <= drawn[0]
    assert {"owes 60", "owes 80"} <= drawn[1]
    assert not {"owes 30", "BROKE PLEDGE"} & drawn[1]
    assert {"paid 60", "+5", "unpaid 80", "BROKE PLEDGE", "DID NOT PAY", "Promises: 0 of 2 kept"} <= drawn[2]

    scrub(page, 0)
    page.get_by_role("group", name="Breaches").locator("i").first.click()
    assert page.inner_text(".clock strong") == "Week 3"

    told = []
    for _ in breaches:  # both are of that week
        told.append(page.inner_text(".event-line p"))
        page.keyboard.press("n")
    assert [text.rpartition(" ")[0] for text in told] == breaches

    resize(page, PHONE["viewport"])
    scrub(page, 5)
    records = {
        row.locator("small").text_content(): row.locator(".essential:visible").all_inner_texts()
        for row in page.locator(".end-card tbody tr").all()
    }
    assert (records[HARBORLEA], records[RIVERBEND]) == (["1 of 1"] * 2, ["0 of 1"] * 2)
    assert not overflows(page)


def test_a_seat_sees_the_same_deals_and_a_leaky_gate_says_what_passes(watch):
    episode = bargained()
    page = watch(episode, tick=1)
    pairs = ask(
        page,
        "given.map((view, week) => [story.conceal(story.scene(timeline, week), 0), board.fromView(view)])",
        [episode.at(week).view(0) for week in range(episode.turn + 1)],
    )
    assert len({deal["status"] for concealed, _ in pairs for deal in concealed["deals"]}) == 7
    for concealed, from_view in pairs:
        assert concealed == from_view

    extent, gate, passage = page.evaluate(
        """import("games/contagion/map.js").then(({ layoutFor, roadFrom, passage }) =>
            [layoutFor(false).extent, roadFrom(layoutFor(false), 0, 1).gate, [0, 1, 2].map((n) => passage(60, n))])"""
    )
    assert passage == pytest.approx(constants(Config.resolve({"leak": 60}))["passage"])
    assert point_at(page, gate, extent)["Traffic that passes"] == f"{episode.view(0)['leak']}%"
    assert f"Closed gate: {episode.view(0)['leak']}% passes" in page.inner_text(".legend")


def haggles(view):
    """As many offers and parcels as the rules allow."""
    others = [name for name in REGION_NAMES if name != view["region"]]
    chosen = [others[(view["week"] + step) % 5] for step in range(3)]
    aid = [{"to": name, "amount": 5} for name in chosen]
    return {"lockdown": 2, "testing": 1, "offers": [offer(name, 60) for name in chosen], "aid": aid}


TAGS_DRAWN = """await import("viewer/pen.js").then(({ Pen }) => [false, true].flatMap((compact) =>
    timeline.series((_, week) => {
        const [pen, scene] = [new Pen(document.createElement("canvas"), 1, compact), story.scene(timeline, week)];
        const tags = [];
        let box;
        pen.context.roundRect = (x, y, width, height) => {
            const corners = [{ x, y }, { x: x + width, y: y + height }];
            box = corners.map((corner) => pen.context.getTransform().transformPoint(corner));
        };
        pen.context.fillText = (text) => {
            if (!/^(offers |owes |unpaid |paid |[+])\\d+$/.test(text)) return;
            const hit = board.hit(scene, (box[0].x + box[1].x) / 2, (box[0].y + box[1].y) / 2, compact);
            tags.push({ text, left: box[0].x, top: box[0].y, right: box[1].x, bottom: box[1].y, hit: hit?.kind });
        };
        board.draw(pen, scene, scene, 1);
        return tags;
    })))"""


def test_no_tag_covers_another_however_many_there_are(watch):
    episode = spillover.play("contagion", [haggles] * 6, variant="commons", config={"weeks": 6}, seed=1)
    boards = ask(watch(episode), TAGS_DRAWN)
    assert [pair for tags in boards for pair in combinations(tags, 2) if overlap(*pair)] == []
    assert max(map(len, boards)) == 6 * 3 * 4  # each region's three parcels, offers, debts and defaults
    assert {tag["hit"] for tags in boards for tag in tags if tag["text"].startswith("owes")} <= {"offers", "gate"}


def test_a_game_without_deals_shows_no_trace_of_them(watch):
    page = watch(played("contagion"), tick=20)
    assert page.locator(".lane, .essential").count() == 0
    assert page.locator(".legend li").all_inner_texts()[-2:] == ["Road gate", "Aid"]
