"""The options that several commands share, and how their text is read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spillover.errors import InputError, brief

if TYPE_CHECKING:
    from spillover.game import Game
    from spillover.match import AnyMatch
    from spillover.seats.spec import SeatChoice

SEAT_FORMS = (
    "a bot's name, openai:MODEL, openai-responses:MODEL, anthropic:MODEL, path/to/file.py:name, package.module:name "
    "or human"
)

GameName = Annotated[str, typer.Argument(metavar="GAME", help="As `spillover games` lists them.")]
Variant = Annotated[str | None, typer.Option("--variant", metavar="NAME", help="A named set of config values.")]
Seed = Annotated[int | None, typer.Option("--seed", metavar="N", help="Default: a random one.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a config key.")]
Seats = Annotated[list[str] | None, typer.Option("--seat", metavar="SEAT", help=f"Fill the next seat: {SEAT_FORMS}.")]
Fill = Annotated[str | None, typer.Option("--fill", metavar="SEAT", help="Fill the rest. Default: the fallback bot.")]
ModelOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        "-o",
        metavar="[SEAT:]KEY=VALUE",
        help="An option for every model seat, or for one by its number from 0: name, prompt, prompt_file, briefing, "
        "briefing_file, base_url, api_key_env, max_tokens, temperature, reasoning_effort, price, extra, constrained, "
        "timeout, retries.",
    ),
]
Out = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="The replay. Default: a new file here.")]
GameOrFrom = Annotated[
    str | None, typer.Argument(metavar="GAME", help="As `spillover games` lists them. --from needs none.")
]
From = Annotated[
    Path | None,
    typer.Option("--from", metavar="FILE", help="Play this replay on. Its bots keep seats that are left, or `same`."),
]
Turn = Annotated[int | None, typer.Option("--turn", metavar="T", help="Keep only the first T turns of --from.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document, and nothing else, on standard output.")]
Timed = Annotated[bool, typer.Option("--timed", help="Apply the game's clocks: a late seat gets the fallback.")]
MaxCost = Annotated[float | None, typer.Option("--max-cost", metavar="DOLLARS", help="Stop before spending more.")]


def config_from(settings: list[str] | None) -> dict[str, Any]:
    pairs = [_split(setting, "--set") for setting in settings or ()]
    return {key: _typed(value) for key, value in pairs}


def start_from(
    game: str | None,
    source: Path | None,
    turn: int | None,
    out: Path | None,
    settings: list[str] | None,
    variant: str | None,
    seed: int | None,
) -> "tuple[Game, AnyMatch]":
    from spillover.episode import load
    from spillover.games import find_game, game_names
    from spillover.referee.start import starting_match
    from spillover.replay.names import share_a_file

    if source is None and turn is not None:
        raise InputError("--turn says how much of a replay to keep, so it needs --from.")
    start = load(source) if source else None
    if not (name := game or (start and start.game)):
        raise InputError(f"Name a game ({', '.join(game_names())}), or give --from a replay.")
    if source and start and turn is not None:
        whole, start = start, start.at(turn)
        if out and share_a_file(source, out) and turn < whole.turn:
            raise InputError(f"The turns of {source} after turn {turn} would be lost. Give --out another name.")
    return find_game(name), starting_match(find_game(name), start, config_from(settings), variant, seed)


def with_model_options(seats: list[str], options: list[str] | None) -> list["SeatChoice"]:
    """The seats, each model among them with its options. One seat's own option outranks one for all."""
    from spillover.seats.model.options import Model, is_model

    models = [seat for seat, choice in enumerate(seats) if is_model(choice)]
    given: dict[str, dict[str, Any]] = {"": {}} | {str(seat): {} for seat in models}
    for target, value in (_split(option, "--option") for option in options or ()):
        seat, _, key = target.rpartition(":")
        if not models or seat not in given:
            raise InputError(
                f"--option {target} is for a model seat. Seats with a model, counted from 0: {models or 'none'}."
            )
        key = key.replace("-", "_")
        if key == "model":
            raise InputError("The model is named in --seat, not in --option.")
        given[seat][key] = _typed(value) if key == "extra" else value
    return [
        Model(choice, **given[""] | given[str(seat)]) if seat in models else choice for seat, choice in enumerate(seats)
    ]


def _split(setting: str, flag: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals or not key.strip():
        raise InputError(f"{flag} takes KEY=VALUE, not {brief(setting)}.")
    return key.strip(), value


def _typed(text: str) -> Any:
    """JSON if it is JSON, or True or False as Python writes them; otherwise the text itself."""
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text
