"""A model's text is read as it was meant, or not at all."""

import json
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spillover
from spillover import InvalidReplyError, read_reply
from spillover.games import find_game, game_names
from spillover.replies.choosing import reply_in
from spillover.replies.markers import MARKERS
from spillover.replies.pieces import LONGEST_REPLY, reasoning_in
from spillover.reply_schema import integer_schema, object_schema
from spillover.testing.replies import sound_value

ANSWER, DRAFT = '{"a": 1}', '{"a": 0}'

TALK = {"say": "Steady now.", "notes": "Review soon."}
MEANT = {
    "contagion": {"lockdown": 2, "testing": 1, "borders": {"Ash Hollow": 1}, "aid": [{"to": "Saltmarch", "amount": 4}]},
    "signals": {"orders": [{"at": "B1", "verb": "wave", "phase": "EWL", "delay": 1}, {"at": "A2", "verb": "auto"}]},
    "ecos": {"doctrine": {"birth_threshold": 200, "hunt_range": 70, "rest_energy": 310, "spread": 5}},
}
REJECTED = {
    "contagion": {"lockdown": 4, "testing": 3},
    "signals": {"orders": [{"at": "A1", "verb": "hold"}]},
    "ecos": {"doctrine": {"birth_threshold": 399, "hunt_range": 41, "rest_energy": 1, "spread": 99}},
}
REASONING = [
    ("<think>", "</think>"),
    ('<Thinking depth="2">', "</Thinking>"),
    ("<seed:think>", "</seed:think>"),
    ("<thinking_process>", "</thinking_process>"),
    ("<ifm|think_fast>", "</ifm|think_fast>"),
    ("<chain_of_thought>", "</chain_of_thought>"),
    ("[REASONING]", "[/REASONING]"),
    ("assistantanalysis", "assistantfinal"),
    ("<|thought_start|>", "<|thought_end|>"),
    ("<thought>", "</thought>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<inner_monologue>", "</inner_monologue>"),
    ("<reflection>", "</reflection>"),
    ("<analysis>", "</analysis>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final"),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("<unused94>", "<unused95>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|think|>", "<|/think|>"),
    ("Here is my thought process:", "Here is my response:"),
    ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
]


def meant(game):
    return MEANT[game] | TALK


def filled(template, game):
    """REPLY and DRAFT as JSON; ENCODED as a JSON string; INSIDE as the reply without its braces."""
    reply = json.dumps(meant(game))
    parts = {"REPLY": reply, "DRAFT": json.dumps(REJECTED[game]), "ENCODED": json.dumps(reply), "INSIDE": reply[1:-1]}
    return re.sub("|".join(parts), lambda name: parts[name[0]], template)


def problem_with(text, game=None):
    with pytest.raises(InvalidReplyError) as error:
        read_reply(text, game=game)
    return str(error.value)


# With no game.


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"\ufeff```json\r\n{ANSWER}\r\n```",
        f"Here's my move:\n{ANSWER}\nThat's it (see {{above}} and {{note: it's fine}}).",
        f"<THINKING>{{{{ unbalanced</THINKING>{ANSWER}",
        f"{ANSWER}<think>or {DRAFT}</think>",
        f'Perhaps {{"a": "hm </think>\n{ANSWER}',
        f"<no_think>{ANSWER}<|end|>",
        f"{DRAFT} No, rather {ANSWER}",
        f'I read "{{" as a typo, 6" wide. {ANSWER}',
        f"[{ANSWER}]",
        '{"a": 1,}',
        '{ // it\'s "firm" }\n "a": /* } */ 1}',
        "{'a': 1}",
        "{a: 1}",
    ],
)
def test_the_last_complete_object_outside_reasoning_is_taken(text):
    assert read_reply(text) == {"a": 1}


@pytest.mark.parametrize("say", ["a } b { c", "http://x /* y", "it's", "one\ntwo", "🚧 é", "“True”\uff1a None", "```"])
def test_nothing_inside_a_string_is_syntax(say):
    assert read_reply(f'Sure: {{"say": "{say}"}} Done.') == {"say": say}


def test_pythons_constants_pass():
    assert read_reply("{'a': True, 'b': [False, None], 'None': 1}") == {"a": True, "b": [False, None], "None": 1}


@pytest.mark.parametrize(
    ("text", "diagnosis"),
    [
        (None, "None, not text"),
        (" \n", "empty"),
        ("Lockdown two, testing one.", "no JSON object"),
        ("Plan {A} is best", "no JSON object"),
        ('{"orders": [{"at": "A1"}, {"at": "A', "cut off"),
        ('{orders: [{"at": "A1"}, ', "cut off"),
        (f'{DRAFT} Finally: {{"a', "cut off"),
        (f"{DRAFT} Finally: {{", "cut off"),
        (f'{DRAFT} Finally: {{"a": 1, "b": yes}}', "malformed near .*yes"),
        ('{"orders": [{"at": "A1"}] "say": ""}', "malformed"),
        ('{"say": "a 6" gap", "notes": ""}', "malformed near .*gap"),
        ('{"a":' * 100_000 + "1" + "}" * 100_000, "nested"),
        ("{}" * 10_001, "more than 10,000"),
        ("x" * (LONGEST_REPLY + 1), "longer than"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_each_kind_of_bad_reply_has_its_own_diagnosis(text, diagnosis):
    assert re.search(diagnosis, problem_with(text))


# Reasoning.


def test_every_marker_is_tried_below():
    assert all(any(re.match(marker.opening, opening + "So", re.I) for opening, _ in REASONING) for marker in MARKERS)


@pytest.mark.parametrize(("opening", "closing"), REASONING)
def test_no_draft_in_reasoning_is_played(opening, closing):
    reply, draft = filled("REPLY", "signals"), filled("Maybe DRAFT?", "signals")
    for thought in draft, 'Start with {"orders": [ and go on', 'Start with {"say": "so':
        for start in opening, "":
            assert read_reply(f"{start}{thought}{closing}{reply}", game="signals") == meant("signals")
            assert "no JSON object after its reasoning" in problem_with(f"{start}{thought}{closing}Done.", "signals")
    assert "never closed" in problem_with(opening + draft, "signals")
    assert reasoning_in(f"{opening}Why{closing}{reply}") == reasoning_in(f"{opening}Why") == "Why"


@pytest.mark.parametrize(("opening", "closing"), REASONING)
def test_a_marker_in_a_replys_own_strings_is_only_text(opening, closing):
    reply = meant("ecos") | {"say": closing, "notes": opening}
    text = json.dumps(reply, ensure_ascii=False)
    for before in "", f"{opening}Hm{closing}", f'Hm {{"doctrine": {closing}':
        assert read_reply(before + text, game="ecos") == reply
    assert reasoning_in(text) == ""


# Which object.


@pytest.mark.parametrize("game", MEANT)
@pytest.mark.parametrize(
    "template",
    [
        '{"move": REPLY}',
        '{"a": {"b": [REPLY]}, "sure": true}',
        '{"first_draft": DRAFT, "reasoned": REPLY}',
        '[TOOL_CALLS][{"name": "play", "arguments": REPLY}]',
        '{"tool_calls": [{"type": "function", "function": {"name": "play", "arguments": ENCODED}}]}',
        "<|channel|>analysis<|message|>DRAFT<|end|><|channel|>commentary to=functions.play<|message|>REPLY<|call|>",
        "ENCODED",
        "{REPLY}",
        '{"REPLY',
        'REPLY {"certainty": 0.9} {} {"notes": "see above"} {"range": [1, ...]} {"scores": {"x": 1}}',
        'REPLY {"alternative": DRAFT}',
        'REPLY That is my final answer. Actually, I am sure: {"certainty": 0.9}',
        "**Final answer:**\n```json\nREPLY\n```",
        '{"say": "Steady now.", INSIDE}',
        'REPLY The "say": part is short, as $\\frac{x^{2}}{2}$ shows.\nNotes: {say} {notes}',
        '```\n{"say": "", \n```\nSorry:\n```\nREPLY\n```',
    ],
)
def test_the_reply_is_found_in_a_wrapper_and_before_scraps(game, template):
    assert read_reply(filled("DRAFT No: " + template, game), game=game) == meant(game)


@pytest.mark.parametrize("game", MEANT)
def test_a_schema_or_a_quote_from_the_reply_is_passed_over(game):
    schema = find_game(game).briefing.reply_schema(spillover.Episode(game, seed=1).view(0))
    key, value = next(iter(MEANT[game].items()))
    for scrap in schema, schema["properties"], {key: value}, value:
        assert read_reply(filled("REPLY So: ", game) + json.dumps(scrap), game=game) == meant(game)
    assert "not a reply to this game" in problem_with(json.dumps(schema), game)


@pytest.mark.parametrize("game", MEANT)
def test_talk_beside_a_wrapped_move_is_kept(game):
    assert read_reply(json.dumps({"move": MEANT[game], **TALK}), game=game) == meant(game)


@pytest.mark.parametrize("game", MEANT)
def test_a_copy_of_the_view_is_no_move(game):
    problem_with(json.dumps(spillover.Episode(game, seed=1).view(0)), game)


@pytest.mark.parametrize("game", MEANT)
@pytest.mark.parametrize(
    ("template", "diagnosis"),
    [
        ("{INSIDE", "lacks a closing brace"),
        ("[INSIDE]", "braces do not match"),
        ("INSIDE}", "braces do not match"),
        ('DRAFT, "say": "Late."', "braces do not match"),
        ('{"move": REPLY "sure": true}', "malformed"),
        ('**Final answer:**\n```json\n{"level": 2, "tests": 1}\n```', "The last answer"),
        ('Actually, {"level": 2 "tests": 1}', "The last answer"),
        ('Correction: [{"at": "B1", "verb": "auto"}]', "The last answer"),
        ('{INSIDE, "x": [{"at": "A1", "verb": "hold", "at": "A2", "verb": "auto"}]}', "'at' two different values"),
        ('{"either": DRAFT, "or": REPLY}', "more than one reply"),
        ('REPLY {"say": "Apart.", "notes": ""}', "not a reply to this game"),
        ("<function=play><parameter=say>REPLY</parameter></function>", "tool call's tags"),
    ],
)
def test_no_draft_or_inner_object_stands_in_for_a_broken_reply(game, template, diagnosis):
    assert diagnosis in problem_with(filled("DRAFT No: " + template, game), game)


# Punctuation and spelling.

SPELLINGS = {
    "curly": lambda text: re.sub(r'"([^"]*)"', r"“\1”", text),
    "full-width": lambda text: text.translate({ord(mark): ord(mark) + 0xFEE0 for mark in "{}[]:,"}),
    "upper": lambda text: re.sub(r'"[^"]*":', lambda key: key[0].upper(), text),
    "camel": lambda text: re.sub(r"_(\w)", lambda letter: letter[1].upper(), text),
    "markdown": lambda text: text.replace("_", "\\_"),
    "python": lambda text: repr(json.loads(text)),
    "parts encoded": lambda text: json.dumps(
        {key: json.dumps(part) if isinstance(part, dict | list) else part for key, part in json.loads(text).items()}
    ),
}
GARBLINGS = {
    "escaped": lambda text: text.replace('"', '\\"'),
    "entities": lambda text: text.replace('"', "&quot;"),
    "guillemets": lambda text: re.sub(r'"([^"]*)"', r"«\1»", text),
    "backticks": lambda text: text.replace('"', "`"),
    "equals": lambda text: text.replace(":", " ="),
    "no commas": lambda text: text.replace(",", ""),
    "doubled": lambda text: text.replace("{", "{{").replace("}", "}}"),
}


@pytest.mark.parametrize("game", MEANT)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_are_read_as_meant(game, spelling):
    assert read_reply(filled("DRAFT ", game) + SPELLINGS[spelling](filled("REPLY", game)), game=game) == meant(game)


@pytest.mark.parametrize("game", MEANT)
@pytest.mark.parametrize("garbling", GARBLINGS)
def test_a_garbled_reply_is_called_malformed(game, garbling):
    assert "malformed near" in problem_with(filled("DRAFT ", game) + GARBLINGS[garbling](filled("REPLY", game)), game)


@pytest.mark.parametrize("game", MEANT)
def test_no_slip_of_one_mark_plays_the_draft_or_loses_a_key(game):
    reply = filled("REPLY", game)
    marks = [mark.start() for mark in re.finditer(r'[{}\[\]":,]', reply)]
    for slip in (reply[:at] + new + reply[at + 1 :] for at in marks for new in ("", "}", reply[at] * 2, "\\")):
        try:
            assert read_reply(filled("DRAFT ", game) + slip, game=game) == meant(game), slip
        except InvalidReplyError:
            continue


# Fitting the schema.

DIALS = '"lockdown": 1, "testing": 1'
HOLD = {"at": "A1", "verb": "hold"}


@pytest.mark.parametrize(
    ("game", "text", "right_key"),
    [
        ("contagion", f'{{{DIALS}, "gates": {{"Riverbend": 1}}}}', "borders"),
        ("contagion", f'{{{DIALS}, "gates": {{"north": 1}}}}', "borders"),
        ("contagion", f'{{{DIALS}, "aid": [], "gates": [{{"to": "Riverbend", "gate": 1}}]}}', "borders"),
        ("contagion", f'{{"move": {{{DIALS}}}, "gates": {{"Riverbend": 1}}}}', "borders"),
        ("contagion", f'{{{DIALS}, "transfers": [{{"to": "Riverbend", "amount": 1}}]}}', "aid"),
        ("contagion", f'{{{DIALS}, "gifts": [{{"region": "Riverbend", "credits": 1}}]}}', "aid"),
        ("contagion", f'{{{DIALS}, "transfer": {{"to": "Riverbend", "amount": 1}}}}', "aid"),
        ("contagion", f'{{{DIALS}, "borders": {{}}, "transfers": {{"Riverbend": 9}}}}', "aid"),
        ("contagion", f'{{{DIALS}, "transfers": [["Riverbend", 9]]}}', "aid"),
        ("signals", '{"commands": [{"at": "A1", "verb": "hold"}]}', "orders"),
        ("signals", '{"plan": ["A1 hold"], "say": ""}', "orders"),
    ],
)
def test_a_misnamed_key_is_told_its_right_name(game, text, right_key):
    assert f'belong under "{right_key}"' in problem_with(filled("DRAFT ", game) + text, game)


def test_a_misnamed_key_is_matched_with_the_absent_key_most_like_it():
    names, number = {"type": "string", "enum": ["Ann", "Bo"]}, integer_schema(0, 9)
    gifts, bids = (object_schema({"to": names, key: number}) for key in ("amount", "price"))
    lists = {"gifts": {"type": "array", "items": gifts}, "bids": {"type": "array", "items": bids}}
    schema = object_schema({"level": number, "vow": {"anyOf": [object_schema({"level": number}), {"type": "null"}]}})
    schema["properties"] |= lists
    for value, key in (
        ([{"to": "Bo", "price": 1}], "bids"),
        ([{"to": "Bo", "amount": 1}], "gifts"),
        ({"level": 1}, "vow"),
    ):
        with pytest.raises(InvalidReplyError, match=f'belong under "{key}"'):
            reply_in(json.dumps({"level": 2, "other": value}), schema)
    assert reply_in('{"level": 2, "vow": null}', schema) == {"level": 2, "vow": None}


@pytest.mark.parametrize(
    "extra",
    [0.9, "text", [], {}, ["Riverbend"], [1, 2], {"trend": "up"}, {"odds": 0.5}, [{"step": "look"}]],
    ids=json.dumps,
)
def test_a_harmless_extra_key_passes(extra):
    reply = {"lockdown": 1, "testing": 1, "extra": extra, "analysis": {"Riverbend": 900}}
    assert read_reply(json.dumps(reply), game="contagion") == reply


@pytest.mark.parametrize(
    ("game", "written", "read"),
    [
        ("signals", {"orders": HOLD}, {"orders": [HOLD]}),
        ("signals", {"orders": {"A1": {"verb": "hold"}}}, {"orders": [HOLD]}),
        ("signals", {"say": "No change."}, {"say": "No change."}),
        ("ecos", MEANT["ecos"]["doctrine"] | TALK, meant("ecos")),
        ("ecos", {"dials": MEANT["ecos"]["doctrine"], **TALK}, meant("ecos")),
        ("contagion", REJECTED["contagion"] | {"Riverbend": 1}, REJECTED["contagion"] | {"borders": {"Riverbend": 1}}),
    ],
)
def test_a_form_that_can_mean_one_thing_is_read_so(game, written, read):
    assert read_reply(json.dumps(written), game=game) == read


@pytest.mark.parametrize(
    "reply", [{}, HOLD, {"orders": "hold"}, {"orders": 3}, {"orders": ["A1"]}, {"move": "hold", "say": ""}], ids=str
)
def test_text_must_be_a_reply_where_an_object_from_code_need_not(reply):
    episode = spillover.Episode("signals", seed=1)
    episode.step([json.dumps(reply), reply, {}, {}])
    assert [decision.source for decision in episode.decisions[0][:2]] == ["fallback", "player"]
    assert '"orders"' in problem_with(json.dumps(reply), "signals")


# Whatever is written.


@pytest.mark.parametrize("game", game_names())
def test_a_sound_reply_is_read_unchanged_in_every_seat(game):
    random, rules = Random(0), find_game(game)
    for variant in rules.config.variants:
        episode = spillover.Episode(game, variant=variant, seed=2)
        for seat in [*range(episode.seats)] * 5:
            schema = rules.briefing.reply_schema(episode.view(seat))
            reply = sound_value(schema, random)
            text = json.dumps(reply, ensure_ascii=False).replace("\ud800", "")
            assert reply_in(text, schema) == read_reply(text, game=game) == json.loads(text)


@pytest.mark.parametrize(
    "piece",
    [
        "{",
        '{"',
        "{/*",
        "{a:",
        "{a:'",
        '{"a":"\\',
        "<think>",
        "</think>{",
        "{a:}",
        "{a:/*</think>",
        '"a":',
        '"{\\"',
        "{“",
    ],
)
def test_a_long_reply_made_of_one_awkward_piece_is_refused(piece):
    problem_with(piece * (100_000 // len(piece)), "signals")


FRAGMENTS = [*"{}[]\"':,\\/*\n a1\0\ud800“”", "<think>", "</think>", "1e999", "\\ud800", "```", '"{\\"', "None"]
KEYS = st.sampled_from(
    ["orders", "at", "A1", "doctrine", "bite", "borders", "aid", "Riverbend", "say", "type", "x", ""]
)
VALUES = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "", "A1", "object", "{}", "[1]", '{"orders": 1}', '"', "_"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(KEYS, values, max_size=4),
    max_leaves=8,
)


@settings(max_examples=400, derandomize=True)
@given(st.lists(st.sampled_from(FRAGMENTS) | KEYS.map('"{}":'.format) | VALUES.map(json.dumps), max_size=8))
def test_any_text_is_an_object_or_invalid(pieces):
    for game in None, *MEANT:
        try:
            assert isinstance(read_reply("".join(pieces), game=game), dict)
        except InvalidReplyError as error:
            str(error).encode()
