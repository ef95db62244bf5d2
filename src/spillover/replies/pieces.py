"""A model's text as a row of pieces: reasoning, whole objects and broken ones. The prose between them is dropped."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pyjson5

from spillover.errors import brief
from spillover.replies.markers import MARKERS
from spillover.reply_values import DEEPEST_REPLY

LONGEST_REPLY = 1_000_000


@dataclass(frozen=True)
class Reasoning:
    text: str
    opened: bool = True
    closed: bool = True


@dataclass(frozen=True)
class Broken:
    problem: str
    source: str = ""
    """Empty if what it would have held cannot be told."""


Piece = Reasoning | Broken | dict[str, Any]

_CLOSING = re.compile("|".join(marker.closing for marker in MARKERS), re.IGNORECASE)
_BLOCK_ENDS = {
    f"opening{row}": re.compile("|".join(filter(None, marker[1:])), re.IGNORECASE) for row, marker in enumerate(MARKERS)
}

_QUOTES = "\"'“”„\u2018\u2019\uff02"
_COLON = "[:\uff1a]"
_LAST_WORD = (
    r"\b(?:final(?: (?:answer|reply|response|decision|move|json))?(?: is)?|correction|instead|actually|on reflection)"
    r"(?:[\s*:,`]|json){1,40}+"
)
_STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)'
_TOKEN = re.compile(
    rf"""(?P<string>{_STRING}|(?<!\w)'(?:[^'\\\n]++|\\.)*+'?)
      | [“”„\uff02](?P<curly>(?:[^“”"\uff02\\\n]++|\\.)*+)[“”"\uff02]?
      | //[^\n]*+ | /\*.*?(?:\*/|\Z) | \\. | ``` | \b(?:True|False|None)\b
      | [{{}}\uff5b\uff5d\uff3b\uff3d\uff1a\uff0c]""",
    re.DOTALL | re.VERBOSE,
)
_AS_JSON = {"True": "true", "False": "false", "None": "null"} | {
    chr(ord(mark) + 0xFEE0): mark  # its full-width twin
    for mark in "{}[]:,"
}


@lru_cache(maxsize=32)
def _landmarks(keys: tuple[str, ...]) -> re.Pattern[str]:
    """What matters in prose. A brace before one of `keys` starts an object, however the key is punctuated."""
    key, quote = "|".join(map(re.escape, keys)) or "(?!)", f"[{_QUOTES}]"
    openings = "|".join(f"(?P<opening{row}>{marker.opening})" for row, marker in enumerate(MARKERS))
    object_ahead = "|".join(
        (  # nothing; a key; a key that is cut off; one of `keys`
            r"\}|//|/\*|\Z",
            rf'(?:"[^"\n]{{0,200}}+"|{quote}[^{_QUOTES}\n]{{0,200}}+{quote}|\w{{1,200}}+)\s*+{_COLON}',
            rf"{quote}[^{_QUOTES}\n]{{0,200}}+{quote}?\s*+\Z",
            rf"(?:\\[nrt]|&quot;|[^\w{{}}]){{0,40}}+(?:{key})(?:[^\w\s{{}},.-]|\s*+=)",
        )
    )
    landmarks = {
        "closing": _CLOSING.pattern,
        "encoded": r'"(?=\{(?:\s|\\[nrt]){0,40}+\\")',
        "object": rf"[{{\uff5b](?=\s*+(?:{object_ahead}))",
        "group": rf"\{{(?:[^{{}}<\[◁{_QUOTES}]{{0,200}}+\}})?",
        "loose_key": rf"{quote}\w{{1,200}}+{quote}\s*+{_COLON}",
        "key_after_end": rf"(?<=\}})(?:\s*+,\s*+{quote}?(?:{key}){quote}?|{quote}?(?:{key}){quote})\s*+[:=]",
        "last_word": rf"{_LAST_WORD}(?=\[?\s*+\{{|{quote}(?:{key}){quote}\s*+:)",
        "loose_brace": r"\}",
        "listed_key": rf"\[\s*+{quote}(?:{key}){quote}\s*+:",
        "tagged_key": rf"<(?:parameter(?:=| name=.)|arg_key>)(?:{key})\b",
    }
    return re.compile("|".join([openings, *(f"(?P<{kind}>{form})" for kind, form in landmarks.items())]), re.IGNORECASE)


def pieces_of(text: str, keys: tuple[str, ...] = ()) -> Iterator[Piece]:
    """In order, and in time linear in the text's length. A marker inside a whole object's strings is only text."""
    landmarks, position = _landmarks(keys), 0
    reasoning_end = object_end = 0
    loose_key = None  # where keys began that no opening brace comes before
    while landmark := landmarks.search(text, position):
        kind, start, position = str(landmark.lastgroup), landmark.start(), landmark.end()
        if kind in _BLOCK_ENDS:
            closing = _BLOCK_ENDS[kind].search(text, position)
            yield Reasoning(text[position : closing.start() if closing else None], closed=bool(closing))
            position = reasoning_end = closing.end() if closing else len(text)
            loose_key = None
        elif kind == "closing":
            yield Reasoning(text[reasoning_end:start], opened=False)
            reasoning_end, loose_key = position, None
        elif kind in ("object", "encoded"):
            position, piece = _object_at(text, start) if kind == "object" else _encoded_object_at(text, start)
            if isinstance(piece, Broken) and not reasoning_end and (closing := _CLOSING.search(text, start, position)):
                position = closing.start()  # a half-written draft ran on into the answer
            else:
                object_end = position
                yield piece
        elif kind == "group":  # braces in prose, such as LaTeX's. One left open accounts for the next to close.
            loose_key = loose_key if landmark[0].endswith("}") else None
        elif kind == "listed_key" or (kind == "key_after_end" and start == object_end):
            yield Broken(_outside_braces(text, start))
        elif kind in ("loose_key", "key_after_end"):
            loose_key = start if loose_key is None else loose_key
        elif kind == "loose_brace" and loose_key is not None:
            yield Broken(_outside_braces(text, loose_key), text[loose_key:position])
            loose_key = None
        elif kind == "last_word" and keys and object_end > reasoning_end:  # so what came before was a draft
            yield Broken(f"The last answer, {text[position : position + 60]!r}, is not an object with a reply's keys.")
        elif kind == "tagged_key":
            yield Broken("The reply is written as a tool call's tags, not as a JSON object.")
            position = _end_of_tags(text, position)


def reasoning_in(text: str) -> str:
    """What a model wrote between reasoning markers, whether or not it opened and closed them."""
    return "\n".join(piece.text for piece in pieces_of(text) if isinstance(piece, Reasoning)).strip()


def decode(source: str, *, closed: bool = True) -> Any:
    """The value that this JSON5 stands for, with its punctuation mended; or `Broken`."""
    mended = _TOKEN.sub(_mend, source)
    try:
        value = pyjson5.decode(mended, maxdepth=DEEPEST_REPLY)
    except pyjson5.Json5NestingTooDeep:
        return Broken(f"The JSON object is nested more than {DEEPEST_REPLY} levels deep.", source)
    except pyjson5.Json5DecoderException as error:
        if not closed and isinstance(error, pyjson5.Json5EOF):
            return Broken("The JSON object is cut off, or lacks a closing brace or quotation mark.")
        place = re.search(r"near (\d+)", str(error.message))
        offset = int(place[1]) if place else 0
        return Broken(f"The JSON object is malformed near {mended[max(0, offset - 20) : offset + 20]!r}.", source)
    if contested := _contested_keys(mended):
        return Broken(f"One JSON object gives the key {brief(contested[0])} two different values.", source)
    return value


def _contested_keys(source: str) -> list[str]:
    """Two entries that run together repeat their keys, and a parser drops the first. Only JSON's own can tell.

    An entry is an object in a list. In any other, as the games' rules say, a key's last value counts.
    """
    contested: list[str] = []

    def with_repeated_keys(pairs: list[tuple[str, Any]]) -> tuple[dict[str, Any], list[str]]:
        kept = dict(pairs)
        items = (item for value in kept.values() if isinstance(value, list) for item in value)
        contested.extend(key for item in items if isinstance(item, tuple) for key in item[1])
        return kept, [key for key, value in pairs if value is not kept[key] and value != kept[key]]

    with suppress(ValueError):
        json.loads(source, object_pairs_hook=with_repeated_keys)
    return contested


def _mend(token: re.Match[str]) -> str:
    if token["curly"] is not None:
        return f'"{token["curly"]}"'
    if token["string"]:  # models break lines inside strings, which JSON5 does not allow
        return token[0].replace("\r\n", "\n").replace("\r", "\n").replace("\n", "\\n")
    return _AS_JSON.get(token[0], token[0])


def _object_at(text: str, start: int) -> tuple[int, Piece]:
    """The object that starts here, and where it ends: at its closing brace, a code fence, or the end of the text."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        mark = _AS_JSON.get(token[0], token[0])
        depth += (mark == "{") - (mark == "}")
        if depth == 0:
            return token.end(), decode(text[start : token.end()])
        if mark == "```":
            return token.end(), decode(text[start : token.start()], closed=False)
    return len(text), decode(text[start:], closed=False)


def _encoded_object_at(text: str, start: int) -> tuple[int, Piece]:
    """An object that was encoded twice, and so stands in a string."""
    end = next(_TOKEN.finditer(text, start)).end()
    content = decode(text[start:end], closed=end < len(text))
    return end, content if isinstance(content, Broken) else _object_at(content, 0)[1]


def _outside_braces(text: str, start: int) -> str:
    return f"The braces do not match: {text[start : start + 40]!r} is outside any JSON object."


def _end_of_tags(text: str, position: int) -> int:
    """Past a tool call in tags, so that no argument of it is taken for a reply."""
    end = re.compile(r"</(?:function|tool_call|invoke)>").search(text, position)
    return end.end() if end else len(text)
