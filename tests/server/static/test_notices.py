"""What a person is told who comes with no link, with a wrong one, or to a game that is stopped before it begins."""

from tests.server.people import PHONE, fits_its_width
from tests.server.tables import live_table


def test_the_bare_address_and_wrong_links_are_readable_on_a_phone_and_hold_no_token(tmp_path, open_page):
    notices = {
        "/client/player?slot=0&token=wrong": (401, "This link opens nothing here"),
        "/client/global?token=wrong": (401, "This link opens nothing here"),
        "/elsewhere": (404, "There is no such page"),
        "/": (200, "A game of contagion"),
    }
    with live_table(tmp_path, "contagion") as table:
        page = open_page(table.site, **PHONE)
        for path, expected in notices.items():
            assert (page.goto(table.site + path).status, page.inner_text("h1")) == expected
            assert (page.evaluate("innerWidth"), fits_its_width(page)) == (360, True)
            assert not any(token in page.content() for token in (table.tokens.seats[0], table.tokens.spectator))
        page.problems = [problem for problem in page.problems if "status of 40" not in problem]

        page.get_by_role("link", name="Watch the game").click()
        page.get_by_text("Waiting for 1 more player").wait_for()
        table.halt("interrupted")
        assert page.inner_text(".outcome:visible").splitlines()[-3::2] == [
            "The host stopped the game",
            "Nothing was played.",
        ]
