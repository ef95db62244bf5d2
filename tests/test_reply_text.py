import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spillover import InvalidReplyError, read_reply
from spillover.reply_text import LONGEST_REPLY, reasoning_in

ANSWER, DRAFT = '{"a": 1}', '{"a": 0}'


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"\ufeff```json\r\n{ANSWER}\r\n```",
        f"Here's my move:\n{ANSWER}\nThat's it (see {{above}} and {{note: it's fine}}).",
        f"<think>Perhaps {DRAFT}?</think>{ANSWER}",
        f"<THINKING>{{{{ unbalanced</THINKING>{ANSWER}",
        f"{ANSWER}<think>or {DRAFT}</think>",
        f"Perhaps {DRAFT}.</think>\n{ANSWER}",
        f'Perhaps {{"a": "hm </think>\n{ANSWER}',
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


@pytest.mark.parametrize("say", ["a } b { c", "<think>", "</think>", "http://x /* y", "it's", "one\ntwo", "🚧 é"])
def test_nothing_inside_a_string_is_syntax(say):
    assert read_reply(f'Sure: {{"say": "{say}"}} Done.') == {"say": say}


@pytest.mark.parametrize(
    ("text", "diagnosis"),
    [
        (" \n", "empty"),
        ("Lockdown two, testing one.", "no JSON object"),
        ("Plan {A} is best", "no JSON object"),
        (f"<think>{DRAFT}", "never closed"),
        (f"<think>{DRAFT}</think> I have decided.", "no JSON object after its reasoning"),
        (f"{DRAFT}</think>", "no JSON object after its reasoning"),
        ('{"orders": [{"at": "A1"}, {"at": "A', "cut off"),
        ('{orders: [{"at": "A1"}, ', "cut off"),
        (f'{DRAFT} Finally: {{"a', "cut off"),
        (f"{DRAFT} Finally: {{", "cut off"),
        (f'{DRAFT} Finally: {{"a": 1, "b": True}}', "malformed near .*True"),
        ('{"orders": [{"at": "A1"}] "say": ""}', "malformed"),
        ('{"a":' * 100_000 + "1" + "}" * 100_000, "nested"),
        ("x" * (LONGEST_REPLY + 1), "longer than"),
    ],
    ids=lambda value: value[:40],
)
def test_each_kind_of_bad_reply_has_its_own_diagnosis(text, diagnosis):
    with pytest.raises(InvalidReplyError, match=diagnosis):
        read_reply(text)


@pytest.mark.parametrize("piece", ["{", '{"', "{/*", "{a:", "{a:'", '{"a":"\\', "<think>", "</think>{", "{ \n", "{a:}"])
def test_the_longest_reply_made_of_one_awkward_piece_is_refused(piece):
    with pytest.raises(InvalidReplyError):
        read_reply(piece * (LONGEST_REPLY // len(piece)))


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"{}[]\"':,\\/*\n a1\0\ud800", "<think>", "</think>", '"a":', "1e999", "\\ud800"])))
def test_any_text_is_an_object_or_invalid(pieces):
    try:
        assert isinstance(read_reply("".join(pieces)), dict)
    except InvalidReplyError as error:
        str(error).encode()


@pytest.mark.parametrize("text", ["<think> why </think>{}", "why</think>{}", "<think>why"])
def test_reasoning_is_found_however_it_is_tagged(text):
    assert reasoning_in(text) == "why"


def test_null_content_is_an_invalid_reply():
    with pytest.raises(InvalidReplyError, match="None, not text"):
        read_reply(None)
