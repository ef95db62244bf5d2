"""From what a seat sends to the doctrine that is installed."""

import pytest

import spillover
from spillover.episode import match_of
from spillover.games.ecos import GAME
from spillover.games.ecos.constants import ROLES
from spillover.games.ecos.reply import by_dial
from spillover.replies.open_turn import decision_from
from tests.support import conformance

GRAZERS = {"birth_threshold": 90, "bite": 10, "flee_range": 40, "herd": 20}


def silent(*values, role, clamped=False):
    return {"doctrine": by_dial(ROLES.index(role), values), "clamped": clamped, "say": "", "notes": ""}


# The cases in which Spillover departs from the original: why, and its own verdict.
EXEMPT = {
    "too big for 64 bits goes to the minimum": (
        "an overflow in the original's parser; too large a number clamps to the maximum",
        silent(400, 400, 400, 40, role="predators", clamped=True),
    ),
    "nan and inf as strings": ("the same overflow; they are not numbers", "invalid"),
    "two objects": ("the last complete object is the answer", silent(120, 90, 40, 3, role="grass")),
    "brace in the prose": ("prose around the object is skipped", silent(400, 140, 200, 40, role="predators")),
    "single quotes": ("the original's JSON dialect is not binding", silent(90, 10, 40, 20, role="grazers")),
}


def decide(role, reply):
    match = match_of(spillover.Episode("ecos", config={"roleOffset": 0}))
    return decision_from(GAME, match, ROLES.index(role), reply)


def verdict(role, text):
    try:
        decision = decide(role, spillover.read_reply(text))
    except spillover.InvalidReplyError:
        return "invalid"
    doctrine = by_dial(ROLES.index(role), decision.action)
    return {"doctrine": doctrine, "clamped": decision.corrected, "say": decision.say, "notes": decision.notes}


@pytest.mark.parametrize("case", conformance.cases("ecos/replies.jsonl"))
def test_a_reply_gets_the_originals_verdict_unless_it_is_exempt(case):
    expected = case["verdict"]
    if case["name"] in EXEMPT:
        _, expected = EXEMPT[case["name"]]
        assert expected != case["verdict"]
    assert verdict(case["role"], case["text"]) == expected


def test_an_invalid_reply_is_told_its_role_its_dials_and_each_fault():
    with pytest.raises(spillover.InvalidReplyError) as error:
        decide("grazers", {"doctrine": {"birth_threshold": 90, "bite": "big", "flee_range": 40}})
    for part in ("the grazers", '"flee_range" (0 to 300)', "\"bite\" is 'big'", '"herd" is missing'):
        assert part in str(error.value)


@pytest.mark.parametrize("value", [".", "0_4", "nan", "inf", float("nan"), float("inf"), True, None, [4]])
def test_what_is_not_a_finite_number_is_invalid(value):
    with pytest.raises(spillover.InvalidReplyError, match='"bite" is'):
        decide("grazers", GRAZERS | {"bite": value})


@pytest.mark.parametrize(("value", "bite"), [(1e30, 14), (10**400, 14), (-1e30, 2)], ids=["float", "int", "negative"])
def test_an_enormous_number_clamps_to_the_nearer_end(value, bite):
    decision = decide("grazers", GRAZERS | {"bite": value})
    assert (decision.action, decision.corrected) == ((90, bite, 40, 20), True)


def test_the_fallback_is_marked_clamped_where_the_stewards_own_reply_is_not():
    marks = []
    for answers in (False, True):
        episode = spillover.Episode("ecos", seed=0)  # seat 1 has the grazers, which start thin
        episode.step([None, spillover.bot("ecos", "steward")(episode.view(1)) if answers else None, None])
        assert episode.decisions[0][1].action == (80, 10, 40, 20)
        marks.append([decision.corrected for decision in episode.decisions[0]])
    assert marks == [[False, True, False], [False, False, False]]


def test_empty_notes_leave_the_stored_ones():
    episode = spillover.Episode("ecos", seed=0)
    for notes in ("keep this", ""):
        episode.step([None, GRAZERS | {"notes": notes}, None])
    assert episode.view(1)["notes"] == "keep this"
