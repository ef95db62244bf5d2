from pathlib import Path
from typing import Annotated, Any

import typer

from spillover.cli import options


def register(app: typer.Typer) -> None:
    app.command()(positions)


def positions(
    game: options.GameName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets train.jsonl and test.jsonl, which share no episode.")],
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many to train on.")] = 1000,
    held_out: Annotated[int, typer.Option(metavar="N", min=0, help="How many to test on.")] = 100,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides which are drawn.")] = 0,
    variant: options.Variant = None,
    settings: options.Settings = None,
    opponents: Annotated[str | None, typer.Option(metavar="BOT", help="Default: they vary.")] = None,
    care: Annotated[float, typer.Option(metavar="SHARE", help="Of the others' gain, added to the reward.")] = 0,
) -> None:
    """Write positions to train a language model on, as JSON Lines."""
    import spillover
    from spillover.cli import output
    from spillover.util.files import write_json_lines

    common: Any = {"variant": variant, "config": options.config_from(settings), "opponents": opponents, "care": care}
    splits: Any = {"train": count, "test": held_out}
    for split, number in splits.items():
        with output.compile_notice():
            rows = spillover.positions(game, number, seed=seed, split=split, **common)
            write_json_lines(path := out / f"{split}.jsonl", output.tracked(rows, split, number))
        output.say(f"Wrote {number:,} positions to {path}.")
