"""From what a model wrote to the object that it meant: the last one outside its reasoning, complete as written."""

import re
from typing import Any

import pyjson5

from spillover.errors import InvalidReplyError, brief

LONGEST_REPLY = 1_000_000
DEEPEST_REPLY = 32

_REASONING = "think|thinking|reasoning"
_REASONING_START = re.compile(rf"<(?:{_REASONING})>", re.IGNORECASE)
_REASONING_END = re.compile(rf"</(?:{_REASONING})>", re.IGNORECASE)
_QUOTED_KEY = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+')"""
_LANDMARK = re.compile(
    rf"""(?P<reasoning><(?:{_REASONING})>)
      | (?P<reasoning_end></(?:{_REASONING})>)
      | (?P<object>\{{(?=\s*+(?:\}}|//|/\*|{_QUOTED_KEY}\s*+(?::|\Z)|["'][^"'\n]{{0,200}}+\Z|\Z)))
      | (?P<maybe_prose>\{{(?=\s*+\w{{1,200}}+\s*+:))""",
    re.IGNORECASE | re.VERBOSE,
)
_STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)' + r"|(?<!\w)'(?:[^'\\\n]++|\\.)*+'?"
_TOKEN = re.compile(rf"(?P<string>{_STRING})|//[^\n]*+|/\*.*?(?:\*/|\Z)|[{{}}]", re.DOTALL)


def read_reply(text: str) -> dict[str, Any]:
    """The reply object in a model's text. If there is none, InvalidReplyError says what is wrong."""
    if not isinstance(text, str):
        raise InvalidReplyError(f"The reply is {brief(text)}, not text.")
    if len(text) > LONGEST_REPLY:
        raise InvalidReplyError(f"The reply is longer than {LONGEST_REPLY:,} characters.")
    if not text.strip():
        raise InvalidReplyError("The reply is empty.")
    answer_starts = max((tag.end() for tag in _REASONING_END.finditer(text)), default=0)
    no_object = "The reply holds no JSON object" + (" after its reasoning." if answer_starts else ".")
    found: dict[str, Any] | str = no_object
    position = 0
    while landmark := _LANDMARK.search(text, position):
        position = landmark.end()
        if landmark["reasoning"]:
            if not (tag := _REASONING_END.search(text, position)):
                raise InvalidReplyError("The reasoning block is never closed, so the reply has no final answer.")
            position = tag.end()
        elif landmark["reasoning_end"]:
            found = no_object  # the chat template opened the block, so all before this was reasoning
        else:
            position, candidate = _read_object(text, landmark.start())
            if isinstance(candidate, str) and landmark.start() < answer_starts <= position:
                found, position = no_object, answer_starts  # a half-written draft ran on into the answer
            elif isinstance(candidate, dict) or landmark["object"] or position > len(text):
                found = candidate
    if isinstance(found, str):
        raise InvalidReplyError(found)
    return found


def reasoning_in(text: str) -> str:
    """What a model wrote inside reasoning tags, whether or not it opened and closed them."""
    ends = [tag.start() for tag in _REASONING_END.finditer(text)]
    reasoning = text[: ends[-1]] if ends else text if _REASONING_START.search(text) else ""
    return _REASONING_START.sub("", _REASONING_END.sub("", reasoning)).strip()


def _read_object(text: str, start: int) -> tuple[int, dict[str, Any] | str]:
    """Where the object at `start` ends (past the text if it never does), and the object or what is wrong with it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return token.end(), _decode(text[start : token.end()])
    return len(text) + 1, "The JSON object is cut off before its closing brace."


def _decode(source: str) -> dict[str, Any] | str:
    try:
        decoded: dict[str, Any] = pyjson5.decode(_TOKEN.sub(_escape_line_breaks, source), maxdepth=DEEPEST_REPLY)
    except pyjson5.Json5NestingTooDeep:
        return f"The JSON object is nested more than {DEEPEST_REPLY} levels deep."
    except pyjson5.Json5DecoderException as error:
        place = re.search(r"near (\d+)", str(error.message))
        offset = int(place[1]) if place else 0
        return f"The JSON object is malformed near {source[max(0, offset - 20) : offset + 20]!r}."
    return decoded


def _escape_line_breaks(token: re.Match[str]) -> str:
    """Models break lines inside strings, which JSON5 does not allow."""
    return token[0].replace("\r\n", "\n").replace("\r", "\n").replace("\n", "\\n") if token["string"] else token[0]
