"""A person bargains in Chromium, while a spectator looks on."""

import pytest

from tests.server.people import CALM, NO_CLOCKS, PHONE, choose, commit, fits_its_width, press, reach
from tests.server.tables import live_table


def is_held_back(page, objection):
    return objection in page.inner_text(".objection") and page.is_disabled(".commit")


def generous(view):
    """It earns any offer of lockdown up to 3, and makes one to each seat that has pledged."""
    offers = [{"to": row["region"], "amount": 40, "lockdown": 4, "testing": 0} for row in view["deals"]["pledges"]]
    return {"lockdown": 3, "testing": 3, "offers": offers if view["week"] == 1 else []}


@pytest.mark.slow
def test_a_person_promises_pays_and_lies_and_can_send_nothing_that_would_be_dropped(tmp_path, open_page):
    config = {"variant": "commons", "weeks": 5, "seed": 5}
    with live_table(tmp_path, "contagion", fill=generous, config=config, **NO_CLOCKS) as table:
        page, spectator = open_page(table.link(0), **PHONE), open_page(f"{table.site}/client/global", **CALM)
        reach(page, 1)
        assert "Deals bind nobody" in page.inner_text(".advice")
        press(page, "Make a pledge")
        choose(page, "Pledge lockdown", "0")
        assert is_held_back(page, "A pledge needs")
        choose(page, "Pledge lockdown", "2")
        assert page.get_by_label("Pledge weeks").locator("option").all_inner_texts() == ["1", "2", "3", "4"]
        page.get_by_label("Pledge weeks").select_option("3")
        for _ in range(2):
            press(page, "Make an offer")
        first, second = (page.get_by_label(f"Offer {number} to").input_value() for number in (1, 2))
        assert first not in page.get_by_label("Offer 2 to").inner_text()
        page.get_by_label("Offer 1 amount").fill("")
        assert is_held_back(page, "1 or more")
        page.get_by_label("Offer 1 amount").fill("151")
        assert is_held_back(page, "Your offers come to 201")
        page.get_by_label("Offer 1 amount").fill("150")
        assert fits_its_width(page)
        page.reload()
        commit(page, 1)

        reach(page, 2)
        assert "would break it" in page.inner_text(".duty")
        press(page, "Make a pledge")  # allowed, while the dials would end the first
        press(page, "Keep it")
        assert "Your dials keep it" in page.inner_text(".duty")
        assert "yours already covers next week" in page.inner_text(".fields")
        commit(page, 2)

        reach(page, 3)
        press(page, f"Pay 150 to {first}")
        press(page, f"Pay 50 to {second}")
        assert page.get_by_text("Your aid pays it").count() == 2
        page.get_by_label("Aid 2 amount").fill("51")
        assert is_held_back(page, "Your aid comes to 201")
        page.get_by_label("Aid 2 amount").fill("49")
        assert page.get_by_text("You would default").count() == 1
        press(page, "Earn it")
        commit(page, 3)

        reach(page, 4)
        assert "too late to be earned and paid" in page.inner_text(".fields")
        assert page.locator(".records tr", has_text="(you)").locator("td").all_inner_texts()[1] == "1 of 2"
        assert page.get_by_text("owes you 40").count() == 5
        spectator.locator(".talk").get_by_text(f"paid {second} only 49 of the 50 that it owed").wait_for()
        choose(page, "Lockdown", "1")
        commit(page, 4)
        reach(page, 5)
        assert "no week is left to pledge for" in page.inner_text(".fields")
        commit(page, 5)
        episode = table.episode()

    record = [episode.results()[key][0] for key in ("pledgesKept", "pledgesBroken", "offersPaid", "offersDefaulted")]
    assert record == [0, 1, 1, 1]
    assert [(turn[0].source, turn[0].corrected) for turn in episode.decisions] == [("player", False)] * 5
    assert "Promises: 1 of 3 kept" in page.inner_text(".outcome .you")
