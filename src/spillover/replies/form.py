"""What a game's reply schema says of an object: which of its keys are the reply's, and whether any move is astray."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from enum import IntEnum
from typing import Any

from spillover.errors import InvalidReplyError, brief
from spillover.replies.pieces import decode

Json = dict[str, Any]

_TYPE_NAMES = {dict: "object", list: "array", str: "string", int: "integer", float: "number", bool: "boolean"}
_WORD = re.compile(r"\w+")
_ASIDE = re.compile(
    r"(?<![a-z])(?:think|thinking|thought|reasoning|analysis|explanation|rationale"
    r"|draft|rejected|alternative|previous|example)s?(?![a-z])",
    re.IGNORECASE,
)


class Likeness(IntEnum):
    """Of a value to a schema: in being such an object or list, and in using its keys or choices."""

    NONE, SHAPE, WORDS, SHAPE_AND_WORDS = range(4)


class Form:
    """A schema of an object or a list, or of neither, in which case nothing is asked of its value."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        branches = [branch for branch in schema.get("anyOf", ()) if branch.get("type") != "null"]
        schema = branches[0] if len(branches) == 1 else schema
        types = schema.get("type", [])
        types = [name for name in ([types] if isinstance(types, str) else types) if name != "null"]
        self.type: str = types[0] if len(types) == 1 else ""
        self.parts = {key: Form(part) for key, part in schema.get("properties", {}).items()}
        self.item = Form(schema["items"]) if "items" in schema else None
        self.size = len(schema.get("required", self.parts))
        self.choices = {_fold(choice) for choice in schema.get("enum", ()) if isinstance(choice, str)}
        self._keys = {_fold(key): key for key in self.parts}

        self.talk = {key for key, part in self.parts.items() if part.type == "string" and not part.choices}
        """The keys that take free text. The others hold the move."""
        self.moves = self.parts.keys() - self.talk or self.talk

        self.words: set[str] = self.choices.union(self._keys, *(part.words for part in self.parts.values()))
        """Every key and choice at any depth, folded."""
        self.words |= self.item.words if self.item else set()

    def named(self, value: Json) -> Json:
        """With keys spelled as the schema spells them."""
        return {key if (own := self._keys.get(_fold(key), key)) in value else own: part for key, part in value.items()}

    def has_key_among(self, words: set[str]) -> bool:
        return not words.isdisjoint(self._keys)

    def gathered(self, value: Json) -> Json:
        """With the keys of an absent inner object, if they stand at the top instead, moved into it."""
        for key, part in self.parts.items():
            if key not in value and part.parts:
                value = part.named(value)
                inner = {name: value[name] for name in part.parts if _is_flat(value, name) and name not in self.parts}
                if inner:
                    value = {key: inner} | {name: rest for name, rest in value.items() if name not in inner}
        return value

    def fitted(self, value: Any, where: str) -> Any:
        """A value in this form, where it can mean only that. Numbers and words are left to the game's rules."""
        if self.type not in ("object", "array"):
            return value
        found = decode(value) if isinstance(value, str) else value
        if self.type == "object" and isinstance(found, dict):
            return {
                key: self.parts[key].fitted(part, f'"{key}"') if key in self.parts and part is not None else part
                for key, part in self.named(found).items()
            }
        if self.type == "array" and isinstance(items := self._as_list(found), list):
            return [self.item.fitted(item, f"Each entry of {where}") if self.item else item for item in items]
        raise InvalidReplyError(f"{where} must be {self.described()}, not {brief(value)}.")

    def _as_list(self, value: Any) -> Any:
        """One entry on its own, or entries keyed by what they apply to, as the list that they stand for."""
        if not (value and isinstance(value, dict) and self.item):
            return value
        if self.item.named(value).keys() & self.item.parts.keys():
            return [value]
        if all(isinstance(entry, dict) for entry in value.values()):
            for key, part in self.item.parts.items():
                if not part.choices.isdisjoint(map(_fold, value)):
                    return [{key: name} | self.item.named(entry) for name, entry in value.items()]
        return value

    def described(self) -> str:
        if self.type == "array":
            return f"a list, each entry {self.item.described()}" if self.item and self.item.parts else "a list"
        return f"an object with keys from {quoted(self.parts)}" if self.parts else "an object"

    def strangers(self, value: Json) -> Json:
        """The keys that the schema lacks, less those whose names say that a move under them is only talked about."""
        return {key: part for key, part in value.items() if key not in self.parts and not _ASIDE.search(key)}

    def misnamed(self, reply: Json, least: Likeness = Likeness.SHAPE) -> str | None:
        """What is wrong, if an unknown key holds what an absent key should. It names the absent key most like it."""
        absent = {key: part for key, part in self.parts.items() if reply.get(key) is None and part.words}
        suspects = [
            (not part._is_much_larger_than(value), match, _is_near_miss(name, key), name, key)
            for name, value in self.strangers(reply).items()
            for key, part in absent.items()
            if (match := part._likeness(value, key))[1] >= least
        ]
        if not suspects:
            return None
        *_, name, key = max(suspects, key=lambda suspect: suspect[:3])  # of equals, the first in the schema
        return (
            f"The key {brief(name)} is not one of {quoted(self.parts)}. "
            f'It seems to belong under "{key}", as {absent[key].described()}.'
        )

    def _is_much_larger_than(self, value: Any) -> bool:
        """Whether both are lists, and the value's entries have no more than half the keys that this form's need."""
        if not (self.item and isinstance(value, list)):
            return False
        return all(isinstance(entry, dict) and 2 * len(entry) <= self.item.size for entry in value)

    def _likeness(self, value: Any, key: str) -> tuple[float, Likeness]:
        """The share of a value's keys that this form knows, and how like this form it is."""
        record = self.item or self
        if not isinstance(value, dict | list) or not record.parts:
            return 0, Likeness.NONE
        objects = [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, dict)]
        names, words = {_fold(name) for entry in objects for name in entry}, set(words_in(value))
        types = {_TYPE_NAMES.get(type(part)) for entry in objects for part in entry.values()}
        share = len(names & {*self.words, _fold(key)}) / max(1, len(names))
        if _TYPE_NAMES[type(value)] == self.type:
            mere_names = not objects and not any(word[-1].isdigit() for word in words) and not _holds_rows(value)
            if share or not (mere_names or words.isdisjoint(self.words)):
                return share, Likeness.SHAPE_AND_WORDS
            return 0, Likeness.SHAPE if types == {part.type for part in record.parts.values()} else Likeness.NONE
        if isinstance(value, list):  # such as [{"to": NAME, "gate": 1}] for {NAME: 1}
            alike = "integer" in types and self.has_key_among(words)
        else:  # one entry on its own, or {NAME: 10} for [{"to": NAME, "amount": 10}]
            alike = share == 1 and ("string" not in types or names <= record._keys.keys())
        return share, Likeness.WORDS if alike else Likeness.NONE


def is_schema(value: Any) -> bool:
    return isinstance(value, dict) and (
        value.get("type") in _TYPE_NAMES.values() or not value.keys().isdisjoint(("enum", "anyOf", "properties"))
    )


def words_in(value: Any) -> Iterator[str]:
    """Of its keys and strings, at any depth."""
    if isinstance(value, str):
        yield from filter(None, map(_fold, _WORD.findall(value)))
    elif isinstance(value, dict | list):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from words_in(part)


def quoted(keys: Mapping[str, Any]) -> str:
    return ", ".join(f'"{key}"' for key in keys)


def _is_near_miss(name: str, key: str) -> bool:
    return SequenceMatcher(None, name[:40], key).ratio() > 0.7


def _holds_rows(value: Json | list[Any]) -> bool:
    """Such as [[NAME, 10]] for [{"to": NAME, "amount": 10}]."""
    return any(isinstance(entry, list) for entry in value)


def _is_flat(value: Json, key: str) -> bool:
    """Whether the key is there with a number, or with text that may spell one."""
    return isinstance(part := value.get(key), int | float) or (isinstance(part, str) and part[-1:].isdigit())


def _fold(key: str) -> str:
    return key.casefold().replace("_", "").replace("-", "").replace(" ", "")
