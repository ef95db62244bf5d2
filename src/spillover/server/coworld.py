"""Hosted mode: the config, address and outputs that a Coworld platform names in `COGAME_*` variables."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx2

from spillover import replay
from spillover.config import BaseConfig
from spillover.dialect import compact, dialect_of
from spillover.errors import InputError, SpilloverError, brief
from spillover.game import Game
from spillover.match import AnyMatch, Json
from spillover.reply_values import number_in
from spillover.util.files import check_writable, read_text, write_atomically

CONFIG, REPLAY_TO_LOAD = "COGAME_CONFIG_URI", "COGAME_LOAD_REPLAY_URI"
EVENTS, REPLAY, RESULTS = "COGAME_EVENTS", "COGAME_SAVE_REPLAY", "COGAME_RESULTS"
SECONDS_FOR_THE_PROBE = 20
"""The platform opens `/global` to check the game, and a quick episode must not be gone by then."""

LONGEST_DOCUMENT = 2**20
_HEADERS = {"User-Agent": "spillover"}


def hosted_config(game: Game, variables: Mapping[str, str]) -> BaseConfig:
    text = fetch(CONFIG, variables)
    try:
        values = json.loads(text, parse_float=_whole_if_possible)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The config at {CONFIG} is not JSON: {error}.") from None
    if not isinstance(values, dict):
        raise InputError(f"The config at {CONFIG} is not a JSON object.")
    if (timeout := number_in(variables.get("COWORLD_TIMEOUT_SECONDS"))) and timeout >= 1:
        values["episodeTimeoutSeconds"] = int(timeout)
    config = game.config.loosely(dialect_of(game).hosted_config(values))
    if not config.tokens:
        raise InputError(f"The config at {CONFIG} has no 'tokens', so no player could take a seat.")
    for output in (EVENTS, REPLAY, RESULTS):
        if (uri := variables.get(f"{output}_URI")) and (path := _path_in(uri)):
            check_writable(path)
    return config


def _whole_if_possible(text: str) -> float:
    """The platform checks a config by JSON Schema, to which 12.0 is an integer."""
    number = float(text)
    return int(number) if number.is_integer() else number


def hosted_address(game: Game, variables: Mapping[str, str]) -> tuple[str, int]:
    def value_of(name: str) -> str | None:
        return variables.get(name) or variables.get(dialect_of(game).older_variables.get(name, name))

    port = value_of("COGAME_PORT") or "8080"
    if not (port.isdecimal() and len(port) <= 5 and int(port) <= 65_535):
        raise InputError(f"COGAME_PORT must be a number from 0 to 65535, not {brief(port)}.")
    return value_of("COGAME_HOST") or "0.0.0.0", int(port)


def publish(game: Game, match: AnyMatch, variables: Mapping[str, str]) -> None:
    data = replay.encode(game, match, {})
    replay.decode(data).raise_for_mismatch()
    if variables.get(f"{EVENTS}_URI"):
        _put(EVENTS, "".join(compact(event) + "\n" for event in _events(game, match)).encode(), variables)
    _put(REPLAY, data, variables)
    _put(RESULTS, compact(game.results(match)).encode(), variables)  # last, because it says that all is written


def _events(game: Game, match: AnyMatch) -> Iterator[Json]:
    """The platform passes over an event without `tick` and `kind`. One with no time of its own gets the last one's."""
    keys, tick = dialect_of(game).event_keys, 0
    for event in game.events(match):
        named: Json = {"tick": tick, "kind": "event"} | event
        named |= {new: event[old] for old, new in keys.items() if old in event}
        tick = named["tick"]
        yield named


def _put(output: str, content: bytes, variables: Mapping[str, str]) -> None:
    if not (uri := variables.get(f"{output}_URI")):
        return
    if path := _path_in(uri):
        write_atomically(path, content)
    else:
        method = "POST" if variables.get(f"{output}_METHOD", "").upper() == "POST" else "PUT"
        _request(method, f"{output}_URI", uri, content)


def fetch(variable: str, variables: Mapping[str, str]) -> str:
    if path := _path_in(variables[variable]):
        return read_text(path, LONGEST_DOCUMENT)
    try:
        return _request("GET", variable, variables[variable]).content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"What {variable} names is not UTF-8 text.") from None


def _path_in(uri: str) -> Path | None:
    if uri.startswith(("http://", "https://")):
        return None
    return Path(url2pathname(urlsplit(uri).path) if uri.startswith("file:") else uri)


def _request(method: str, variable: str, uri: str, content: bytes | None = None) -> httpx2.Response:
    """An error names the variable and not the address, which may be signed."""
    try:
        response = httpx2.request(method, uri, content=content, headers=_HEADERS, timeout=60, follow_redirects=True)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OSError) as error:  # the last two: proxy, certificates
        raise SpilloverError(f"The {method} request to {variable} failed ({type(error).__name__}).") from None
    if not response.is_success:
        raise SpilloverError(f"The {method} request to {variable} got HTTP {response.status_code}.")
    return response
