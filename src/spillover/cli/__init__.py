"""The `spillover` command. Commands import what they need when they run, so that `--help` loads no Numba."""

import signal
from types import FrameType
from typing import Annotated

import typer

from spillover.cli.commands import (
    dilemma,
    games,
    join,
    league,
    mcp,
    play,
    positions,
    review,
    serve,
    simulate,
    verify,
    view,
)
from spillover.errors import InputError, SpilloverError

EXIT_FAILED, EXIT_BAD_INPUT = 1, 2
WHERE_TO_START = """\b
Where to start:
  Play in the browser       spillover serve
  Seat a model among bots   spillover play contagion --seat openai:MODEL --out game.replay
  See why it lost           spillover view game.replay --review
  Score it on all three     spillover league suite openai:MODEL --out scores
  See how it treats others  spillover league suite openai:MODEL --social --out social
  Train it                  spillover positions contagion --out positions
"""


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"spillover {version('spillover')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """The options that come before any command."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        help="Three games in which one player's choices land on the others.",
        epilog=WHERE_TO_START,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they would print local variables, keys among them
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for commands in (games, play, view, review, league, serve, join, positions, mcp, simulate, dilemma, verify):
        commands.register(app)
    return app


def _as_ctrl_c(number: int, frame: FrameType | None) -> None:
    handler = signal.getsignal(signal.SIGINT)  # an event loop or a server may have put in its own
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)


def main() -> None:
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:  # nohup still holds
            signal.signal(ending, _as_ctrl_c)
    try:
        build_app()()
    except (SpilloverError, OSError) as error:
        from spillover.cli.output import warn

        warn(f"Error: {error}")
        raise SystemExit(EXIT_BAD_INPUT if isinstance(error, InputError) else EXIT_FAILED) from None
