import typer

from spillover.cli import options


def register(app: typer.Typer) -> None:
    app.command()(games)
    app.command()(rules)


def games(as_json: options.AsJson = False) -> None:
    """List the games, with their variants and bots."""
    from spillover.cli.output import print_json, say
    from spillover.games import find_game, game_names

    installed = [find_game(name) for name in game_names()]
    if as_json:
        print_json(
            [
                {"name": game.name, "summary": game.summary, "seats": game.seats}
                | {"variants": [*game.config.variants], "bots": [*game.bots], "fallback": game.fallback_bot}
                for game in installed
            ]
        )
        return
    for game in installed:
        say(f"{game.name}: {game.summary}", style="bold")
        say(f"  {game.seats} seats. Variants: {', '.join(game.config.variants)}. Fallback bot: {game.fallback_bot}.")
        width = max(map(len, game.bots))
        for name, bot in game.bots.items():
            say(f"    {name:<{width}}  {bot.summary}")
        say("")


def rules(
    game: options.GameName,
    variant: options.Variant = None,
    settings: options.Settings = None,
    as_json: options.AsJson = False,
) -> None:
    """Print a game's rules as a model is told them. With --json, its constants."""
    from spillover.cli.output import print_json, say
    from spillover.games import find_game

    found = find_game(game)
    config = found.config.resolve(options.config_from(settings), variant=variant)
    if as_json:
        print_json(found.briefing.constants(config))
    else:
        say(found.briefing.text(config).strip())
