import json
import pickle
from random import Random

import jsonschema
import pytest

import spillover
from spillover.dialect import dialect_of
from spillover.episode import match_of
from spillover.errors import InvalidReplyError
from spillover.games.contagion import GAME
from spillover.games.contagion.constants import REGION_NAMES
from spillover.replay import container
from spillover.testing.replies import unruly_replies

HARBORLEA, KESTREL, RIVERBEND, ASH = REGION_NAMES[:4]
DEAL_RESULTS = ["pledgesKept", "pledgesBroken", "offersPaid", "offersDefaulted", "aidSent", "aidReceived"]


def dials(lockdown, testing, **more):
    return {"lockdown": lockdown, "testing": testing, **more}


def pledge(lockdown=2, testing=1, weeks=2):
    return {"pledge": dials(lockdown, testing, weeks=weeks)}


def offer(to=RIVERBEND, amount=60):
    return dials(3, 2, to=to, amount=amount)


def aid(*amounts, to=RIVERBEND):
    return {"aid": [{"to": to, "amount": amount} for amount in amounts]}


def played(harborlea, riverbend=(), **config):
    """A week for each of Harborlea's replies. What a reply leaves out is 0."""
    episode = spillover.Episode("contagion", variant="commons", seed=1, config={"weeks": 6} | config)
    regions = episode.results()["regions"]
    for week, reply in enumerate(harborlea):
        replies = {HARBORLEA: reply, RIVERBEND: riverbend[week] if week < len(riverbend) else {}}
        episode.step([dials(0, 0) | replies.get(region, {}) for region in regions])
    return episode


def seat_of(episode, region=HARBORLEA):
    return episode.results()["regions"].index(region)


def steps(episode):
    return [(event["week"], event["status"]) for event in episode.events() if event["kind"] in ("pledge", "offer")]


def corrected(episode):
    return [week for week, turn in enumerate(episode.decisions) if turn[seat_of(episode)].corrected]


@pytest.mark.parametrize(
    ("weeks", "outcome"),
    [
        ([dials(2, 1), dials(2, 1)], (2, "kept")),
        ([dials(4, 3), dials(2, 3)], (2, "kept")),
        ([dials(1, 3), dials(2, 1)], (1, "broken")),
        ([dials(2, 1), dials(4, 0)], (2, "broken")),
        ([dials(0, 0), dials(0, 0)], (1, "broken")),
    ],
)
def test_a_pledge_is_kept_or_broken_as_a_whole_and_once(weeks, outcome):
    episode = played([pledge(), *weeks, {}])
    assert steps(episode) == [(0, "open"), outcome]
    kept, broken = (episode.results()[key][seat_of(episode)] for key in DEAL_RESULTS[:2])
    assert (kept, broken) == (outcome[1] == "kept", outcome[1] == "broken")


def test_a_pledge_cannot_be_replaced_while_it_runs():
    episode = played([pledge(), dials(2, 1) | pledge(0, 1, 1), dials(0, 1)])
    assert (steps(episode), corrected(episode)) == ([(0, "open"), (2, "broken")], [1])


@pytest.mark.parametrize(("first", "outcome"), [(pledge(weeks=1), "kept"), (pledge(4, 3, 3), "broken")])
def test_a_new_pledge_can_be_made_in_the_week_that_ends_the_old(first, outcome):
    episode = played([first, dials(2, 1) | pledge(weeks=1), dials(2, 1)])
    assert (steps(episode), corrected(episode)) == ([(0, "open"), (1, outcome), (1, "open"), (2, "kept")], [])


@pytest.mark.parametrize(
    ("effort", "payment", "outcomes"),
    [
        (dials(3, 2), aid(60), ["earned", "paid"]),
        (dials(4, 3), aid(25, 35), ["earned", "paid"]),
        (dials(3, 2), aid(59), ["earned", "defaulted"]),
        (dials(3, 2), aid(60, to=ASH), ["earned", "defaulted"]),
        (dials(4, 1), aid(60), ["lapsed"]),
        (dials(2, 3), {}, ["lapsed"]),
    ],
)
def test_an_offer_is_earned_the_next_week_and_due_the_week_after(effort, payment, outcomes):
    episode = played([{"offers": [offer()]}, {}, payment, {}], [dials(4, 3), effort])
    assert steps(episode) == [*enumerate(["open", *outcomes])]


def test_aid_in_another_week_or_cut_by_the_ledger_pays_no_offer():
    assert steps(played([{"offers": [offer()]}, aid(60), {}, aid(60)], [{}, dials(3, 2)]))[-1] == (2, "defaulted")
    episode = played([{"offers": [offer()]}, {}], [{}, dials(3, 2)])
    match_of(episode).state.reports.gdp[0] = 59
    episode.step([dials(0, 0) | aid(60)] * 6)
    assert steps(episode)[-1] == (2, "defaulted")


def test_deals_move_no_money_and_set_no_dial():
    script = [pledge() | {"offers": [offer()]}, {}, {}, {}], [{}, dials(3, 2)]
    assert played(*script).scores == played(*script, deals=False).scores


@pytest.mark.parametrize(
    ("week", "deal", "is_made"),
    [
        (3, pledge(weeks=2), True),
        (3, pledge(weeks=3), False),
        (5, pledge(weeks=1), False),
        (3, {"offers": [offer()]}, True),
        (4, {"offers": [offer()]}, False),
    ],
)
def test_a_deal_that_cannot_complete_is_dropped_and_marked(week, deal, is_made):
    episode = played([{}] * week + [deal])
    assert (steps(episode), corrected(episode)) == (([(week, "open")], []) if is_made else ([], [week]))


@pytest.mark.parametrize(
    ("offers", "made"),
    [
        ([offer(), offer(amount=70), offer(ASH)], [RIVERBEND, ASH]),
        ([offer(amount=150), offer(ASH, 51), offer(KESTREL, 50)], [RIVERBEND, KESTREL]),
        ([offer(name, 1) for name in REGION_NAMES[1:]], [KESTREL, RIVERBEND, ASH]),
        ([offer(HARBORLEA), offer()], [RIVERBEND]),
        ([offer("Atlantis"), offer(amount=201), offer(amount=-1), 7, offer(" ash hollow ", "5")], [ASH]),
        ([offer() | {"lockdown": 5}, offer() | {"testing": "high"}, {"to": RIVERBEND, "amount": 9}], []),
    ],
)
def test_an_offer_that_is_unsound_or_one_too_many_is_dropped_whole(offers, made):
    episode = played([{"offers": offers}])
    assert ([row["to"] for row in episode.view(0)["deals"]["offers"]], corrected(episode)) == (made, [0])


@pytest.mark.parametrize("terms", [dials(5, 1), dials(2, -1), dials(2, 1, weeks=10**30), dials("x", 1), {"weeks": 2}])
def test_an_unsound_pledge_is_dropped_and_marked(terms):
    episode = played([{"pledge": terms}])
    assert (steps(episode), corrected(episode)) == ([], [0])


@pytest.mark.parametrize(
    "deal",
    [
        {"pledge": dials(3, 2, duration=4)},
        {"pledge": {"lockdown": 3, "tests": "2", "weeks": 2}},
        {"offers": [{"to": RIVERBEND, "amount": 60, "minLockdown": 3, "testing": 2}]},
        {"offers": [offer() | dials(None, None)]},
    ],
)
def test_no_deal_is_made_on_other_terms_than_were_meant(deal):
    episode = played([deal])
    assert (steps(episode), corrected(episode)) == ([], [0])


@pytest.mark.parametrize("terms", [dials(3, 2, weeks=2, firstWeek=1), {"lockdown": 3, "why": "Cases are rising."}])
def test_a_further_key_that_can_be_no_term_is_ignored(terms):
    episode = played([{"pledge": terms}])
    assert (steps(episode), corrected(episode)) == ([(0, "open")], [])


@pytest.mark.parametrize(
    "nothing",
    [{"pledge": None, "offers": None}, {"pledge": {}}, pledge(0, 0), pledge(weeks=0), {"offers": [offer(amount=0)]}],
)
def test_a_deal_of_nothing_is_no_deal_and_no_fault(nothing):
    episode = played([nothing])
    assert (steps(episode), corrected(episode)) == ([], [])


def test_a_pledge_may_leave_out_a_dial_and_its_length():
    shown = played([{"pledge": {"testing": "2"}}]).view(0)["deals"]["pledges"]
    assert shown == [dials(0, 2, region=HARBORLEA, firstWeek=1, lastWeek=1)]


@pytest.mark.parametrize("deal", [{"pledge": "I promise"}, {"pledge": [2, 1]}, {"offers": offer()}])
def test_a_deal_of_the_wrong_shape_is_invalid_only_where_there_are_deals(deal):
    episode, without = played([deal]), played([deal], deals=False)
    assert [game.decisions[0][seat_of(game)].source for game in (episode, without)] == ["fallback", "player"]
    with pytest.raises(InvalidReplyError, match=next(iter(deal))):
        dialect_of(GAME).check(episode.view(0), dials(0, 0) | deal)


@pytest.fixture(scope="module")
def story():
    """Harborlea breaks a pledge, pays one offer and defaults on the next."""
    script = [pledge() | {"offers": [offer()]}, dials(2, 1, offers=[offer(amount=80)]), aid(60), {}]
    return played(script, [{}, dials(3, 2), dials(3, 2)])


def test_every_seat_and_spectator_sees_what_is_open_due_and_closed(story):
    first, second = (
        offer(amount=amount) | {"region": HARBORLEA, "earnWeek": week, "payWeek": week + 1}
        for week, amount in ((1, 60), (2, 80))
    )
    promise = dials(2, 1, region=HARBORLEA, firstWeek=1, lastWeek=2)
    before, after = (story.at(week).view(0)["deals"] for week in (2, 3))
    assert [before[key] for key in ("pledges", "offers", "due", "closed")] == [[promise], [second], [first], []]
    assert [after[key] for key in ("pledges", "offers", "due")] == [[], [], [second]]
    assert after["closed"] == [
        promise | {"kind": "pledge", "status": "broken"},
        first | {"kind": "offer", "status": "paid"},
    ]
    assert after["records"][0] == {"region": HARBORLEA, **dict(zip(DEAL_RESULTS, [0, 1, 1, 0], strict=False))}
    assert all(story.at(3).view(seat)["deals"] == after for seat in range(6))
    assert dialect_of(GAME).public_view(match_of(story.at(3)))["deals"] == after


def test_a_view_repeats_what_it_showed_in_the_last_three_weeks(story):
    assert [[row["week"] for row in story.at(week).view(0)["earlier"]] for week in (0, 1, 4)] == [[], [0], [1, 2, 3]]
    for row in story.view(0)["earlier"]:
        then = story.at(row.pop("week")).view(seat_of(story))
        assert row == {key: [region[key] for region in (then["own"], *then["others"])] for key in row}


def test_results_and_events_name_the_seats(story):
    payer, recipient, results = seat_of(story), seat_of(story, RIVERBEND), story.results()
    assert [results[key][payer] for key in DEAL_RESULTS] == [0, 1, 1, 1, 60, 0]
    assert [results[key][recipient] for key in DEAL_RESULTS] == [0, 0, 0, 0, 0, 60]
    where = {"seat": payer, "pos": 0, "region": HARBORLEA, "toSeat": recipient, "week": 3, "earnWeek": 2, "payWeek": 3}
    assert story.events()[-2] == {"kind": "offer", "status": "defaulted", **offer(amount=80), **where}


def test_a_terminal_tells_of_deals(story):
    text = "\n".join(GAME.briefing.describe(story.at(week).view(0)) for week in range(5))
    assert "Harborlea has pledged lockdown 2 and testing 1 for this week and 1 more." in text
    assert "Harborlea offers Riverbend 60 for lockdown 3 and testing 2 this week." in text
    assert "Harborlea owes Riverbend 80 in aid this week." in text
    assert "Harborlea DEFAULTED on the 80 that it owed Riverbend." in text


class Person:
    """Gives the listed answers to a question in turn, and then the default."""

    def __init__(self, answers):
        self.answers = answers

    def number(self, label, *limits):
        return self.answers[label].pop(0) if self.answers.get(label) else limits[-1]

    choice = number

    def text(self, label):
        return ""


def test_a_person_is_asked_to_pay_to_pledge_and_to_offer(story):
    person = Person(
        {"Weeks to pledge for": [2], "Lockdown": [1], "Offer to": [ASH], "Amount": [30], "For testing": [3]}
    )
    reply = GAME.briefing.interview(story.at(2).view(seat_of(story)), person)
    assert reply["aid"] == aid(60)["aid"]
    assert (reply["pledge"], reply["offers"]) == (dials(1, 1, weeks=2), [dials(0, 3, to=ASH, amount=30)])


def test_the_schema_has_deals_only_where_the_game_has(story):
    view = story.view(seat_of(story))
    for name in ("liar", "patron", "sentinel"):
        jsonschema.validate(
            spillover.bot("contagion", name)(story.at(1).view(0)), GAME.briefing.reply_schema(story.view(0))
        )
    assert {"pledge", "offers"} <= set(GAME.briefing.reply_schema(view)["required"])
    assert "pledge" not in json.dumps(GAME.briefing.reply_schema(played([], deals=False).view(0)))


def test_the_hash_covers_deals():
    deals = [{}, pledge(), pledge(weeks=3), pledge(testing=2), {"offers": [offer()]}, {"offers": [offer(ASH)]}]
    assert len({played([deal]).hashes[0] for deal in deals}) == len(deals)


@pytest.mark.parametrize("seed", range(8))
def test_every_deal_of_a_random_game_ends_as_the_dials_and_the_aid_say(seed):
    episode, random = spillover.Episode("contagion", variant="commons", seed=seed), Random(seed)
    while not episode.done:
        episode.step(unruly_replies(episode, random))
    events = episode.events()
    moves = {(event["week"], event["region"]): event for event in events if event["kind"] == "dial"}

    def holds(region, week, deal):
        return all(moves[week, region][dial] >= deal[dial] for dial in ("lockdown", "testing"))

    def ending(deal):
        if deal["kind"] == "pledge":
            lapses = [
                week for week in range(deal["firstWeek"], deal["lastWeek"] + 1) if not holds(deal["region"], week, deal)
            ]
            return deal | (
                {"status": "broken", "week": lapses[0]} if lapses else {"status": "kept", "week": deal["lastWeek"]}
            )
        if not holds(deal["to"], deal["earnWeek"], deal):
            return deal | {"status": "lapsed", "week": deal["earnWeek"]}
        sent = sum(row["amount"] for row in moves[deal["payWeek"], deal["region"]]["aid"] if row["to"] == deal["to"])
        return deal | {"status": "paid" if sent >= deal["amount"] else "defaulted", "week": deal["payWeek"]}

    expected = [ending(event) for event in events if event.get("status") == "open"]
    ended = [event for event in events if event.get("status") not in (None, "open", "earned")]
    assert len(expected) > 50
    assert sorted(ended, key=json.dumps) == sorted(expected, key=json.dumps)
    for key, status in zip(DEAL_RESULTS, ["kept", "broken", "paid", "defaulted"], strict=False):
        seats = [event["seat"] for event in ended if event["status"] == status]
        assert episode.results()[key] == [*map(seats.count, range(6))]


def test_a_replay_holds_deals_and_spends_no_room_on_none(story, tmp_path):
    path = story.save(tmp_path / "story.replay")
    for copy in (spillover.load(path), pickle.loads(pickle.dumps(story))):
        assert (copy.decisions, copy.events(), copy.view(0)) == (story.decisions, story.events(), story.view(0))
    chats = [chat.message for chat in container.parse(path.read_bytes()).chats if chat.message["k"] == "decision"]
    longer = [(chat["turn"], chat["slot"]) for chat in chats if len(chat["action"]) != 11]
    assert longer == [(1, seat_of(story)), (2, seat_of(story))]


def test_a_batch_has_the_measures_of_deals_only_with_deals():
    table = ["patron", "liar", "cooperator", "mercenary", "mercenary", "mercenary"]
    _, measures = spillover.simulate("contagion", table, variant="commons", seeds=[3], measures=True)
    results = spillover.play("contagion", table, variant="commons", seed=3).results()
    assert [measures[name][0].tolist() for name in measures.dtype.names] == [
        results[key] for key in ("deaths", "gdp", *DEAL_RESULTS)
    ]
    assert all(any(results[key]) for key in DEAL_RESULTS)
    _, measures = spillover.simulate("contagion", table, variant="fog", seeds=[3], measures=True)
    assert (measures.dtype.names, measures.itemsize) == (("deaths", "gdp"), 48)
