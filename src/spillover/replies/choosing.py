"""Which piece of a text is the reply: the last that is meant as one. If that is faulty, no other stands in for it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from spillover.errors import InvalidReplyError, brief
from spillover.replies.form import Form, Json, Likeness, is_schema, quoted, words_in
from spillover.replies.pieces import LONGEST_REPLY, Broken, Reasoning, pieces_of
from spillover.reply_values import DEEPEST_REPLY

MOST_OBJECTS = 10_000

_ENCODED = re.compile(r"\s*+(?:[{\[<\"]|```)")
_UNQUOTED_KEY = re.compile(r".\s*+\w")


def reply_in(text: str, schema: Mapping[str, Any] | None = None) -> Json:
    """The reply in a model's text, or InvalidReplyError. With no schema, any object is a reply."""
    if not isinstance(text, str):
        raise InvalidReplyError(f"The reply is {brief(text)}, not text.")
    if len(text) > LONGEST_REPLY:
        raise InvalidReplyError(f"The reply is longer than {LONGEST_REPLY:,} characters.")
    if not text.strip():
        raise InvalidReplyError("The reply is empty.")
    form = Form(schema or {})
    objects, reasoned = _outside_reasoning(text, form)
    reply = _last_reply(objects, form) if form.parts else _last_object(objects)
    if reply is None:
        raise InvalidReplyError(_why_none(objects, form, " after its reasoning" if reasoned else ""))
    if isinstance(reply, Broken):
        raise InvalidReplyError(reply.problem)
    if problem := form.misnamed(reply):
        raise InvalidReplyError(problem)
    if form.parts and form.moves.isdisjoint(reply) and reply.keys() - form.talk:
        raise InvalidReplyError(_why_none([reply], form))
    fitted: Json = form.fitted(reply, "A reply")
    return fitted


def _outside_reasoning(text: str, form: Form) -> tuple[list[Json | Broken], bool]:
    """The objects, and whether there was any reasoning."""
    objects: list[Json | Broken] = []
    reasoned = False
    for piece in pieces_of(text, tuple(form.parts)):
        if not isinstance(piece, Reasoning):
            objects.append(piece)
            if len(objects) > MOST_OBJECTS:
                raise InvalidReplyError(f"The reply holds more than {MOST_OBJECTS:,} JSON objects.")
        elif not piece.closed:
            return [Broken("The reasoning block is never closed, so the reply has no final answer.")], True
        else:
            objects, reasoned = objects if piece.opened else [], True
    return objects, reasoned


def _last_object(objects: list[Json | Broken]) -> Json | Broken | None:
    """Braces in prose, as in {note: this}, are passed over."""
    kept = (piece for piece in reversed(objects) if isinstance(piece, dict) or not _UNQUOTED_KEY.match(piece.source))
    return next(kept, None)


def _last_reply(objects: list[Json | Broken], form: Form, depth: int = 0) -> Json | Broken | None:
    last: Json | Broken | None = None
    for piece in objects:
        found = _broken_reply(piece, form) if isinstance(piece, Broken) else _reply_within(piece, form, depth)
        if isinstance(found, dict) and len(objects) > 1 and form.moves.isdisjoint(found):
            # Talk alone, beside other objects: half of a reply that was split in two, or a mere fragment.
            if problem := form.misnamed(found, Likeness.WORDS):
                found = Broken(problem)
            else:
                found = Broken(_why_none([found], form)) if form.talk <= found.keys() else None
        quotes_last = isinstance(found, dict) and isinstance(last, dict) and _is_one_key_of(found, last)
        if found is not None and not quotes_last:
            last = found
    return last


def _is_one_key_of(fragment: Json, reply: Json) -> bool:
    return len(fragment) == 1 and fragment.items() <= reply.items()


def _broken_reply(piece: Broken, form: Form) -> Broken | None:
    """A broken object counts as a reply unless it is plainly a scrap: flat, and short of a reply's keys."""
    words = set(words_in(piece.source.replace("\\_", "_")))
    has_a_whole_part = any(part.parts and len(words & part.words) >= part.size for part in form.parts.values())
    is_scrap = piece.source.count("{") <= 1 and not form.has_key_among(words) and not has_a_whole_part
    return None if piece.source and is_scrap else piece


def _reply_within(value: Json, form: Form, depth: int) -> Json | Broken | None:
    """The object itself if it is meant as a reply; else the one that it wraps, as a tool call wraps its arguments."""
    named = form.named(value)
    own = {key: part for key, part in named.items() if key in form.parts}
    if own and all(map(is_schema, own.values())):
        return None
    reply = form.gathered(named)
    whole = all(key in reply and len(reply[key]) >= form.parts[key].size for key in form.moves - own.keys())
    if whole or not form.moves.isdisjoint(own):
        if depth and len(reply.keys() - form.parts.keys()) > len(form.parts):  # such as a copy of the view
            return Broken(_why_none([value], form))
        return reply
    if (inner := _wrapped(named, form, depth)) is not None:
        return own | inner if isinstance(inner, dict) else inner
    is_talk = bool(own) and (not depth or form.talk <= own.keys())
    is_misnamed = not depth and not is_schema(named) and form.misnamed(named, Likeness.WORDS)
    return reply if is_talk or is_misnamed else None


def _wrapped(wrapper: Json, form: Form, depth: int) -> Json | Broken | None:
    replies: list[Json | Broken] = []
    rest: Json = {}
    for key, part in form.strangers(wrapper).items():
        replies += (within := list(_replies_among([part], form, depth + 1)))
        rest |= {} if within else {key: part}
    if not replies:
        return None
    reply = replies[0]
    if any(other != reply for other in replies):
        return Broken("The object holds more than one reply, and they differ.")
    problem = form.misnamed(rest | reply, Likeness.WORDS) if rest and isinstance(reply, dict) else None
    return Broken(problem) if problem else reply


def _replies_among(values: list[Any], form: Form, depth: int) -> Iterator[Json | Broken]:
    for value in values if depth < DEEPEST_REPLY else ():
        found = None
        if isinstance(value, list):
            yield from _replies_among(value, form, depth + 1)
        elif isinstance(value, dict):
            found = _reply_within(value, form, depth)
        elif isinstance(value, str) and _ENCODED.match(value):
            found = _last_reply(_outside_reasoning(value, form)[0], form, depth)
        if found is not None:
            yield found


def _why_none(objects: list[Json | Broken], form: Form, where: str = "") -> str:
    if not objects or not form.parts:
        return f"The reply holds no JSON object{where}."
    if isinstance(last := objects[-1], Broken):
        return last.problem
    return f"{brief(last)} is not a reply to this game. A reply is one object with the keys {quoted(form.parts)}."
