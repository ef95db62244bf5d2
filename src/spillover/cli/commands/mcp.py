import signal
from typing import TYPE_CHECKING, Annotated

import typer

from spillover.cli import options
from spillover.errors import InputError

if TYPE_CHECKING:
    from spillover.referee.turns import Referee

AGENT = "agent"


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(
    game: options.GameOrFrom = None,
    seat: Annotated[
        list[str] | None,
        typer.Option("--seat", metavar="SEAT", help=f"Fill the next seat. `{AGENT}` is seat 0 unless it is named."),
    ] = None,
    fill: options.Fill = None,
    option: options.ModelOptions = None,
    variant: options.Variant = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    source: options.From = None,
    turn: options.Turn = None,
    out: options.Out = None,
    wait: Annotated[float, typer.Option(metavar="SECONDS", help="How long another seat may take to answer.")] = 600,
    max_cost: options.MaxCost = None,
) -> None:
    """Give an agent a seat over MCP, on standard input and output."""
    import asyncio

    from spillover.cli import output
    from spillover.referee.files import RecordFiles
    from spillover.referee.start import seats_from
    from spillover.referee.turns import Referee
    from spillover.seats.model.account import Account
    from spillover.seats.model.connections import Connections
    from spillover.seats.prompts import system_prompt
    from spillover.seats.spec import HUMAN

    try:
        from spillover.text.mcp_server import AgentSeat, serve
    except ModuleNotFoundError:
        raise InputError("This command needs the extra `mcp`: pip install 'spillover[mcp]'.") from None

    rules, match = options.start_from(game, source, turn, out, settings, variant, seed)
    names = seats_from(rules, match, seat if AGENT in (seat or ()) else [AGENT, *(seat or ())], fill, output.warn)
    if names.count(AGENT) > 1 or HUMAN in names:
        raise InputError("Standard input is the agent's wire, so there can be one agent, and no person.")
    choices, number = options.with_model_options(names, option), names.index(AGENT)
    files = RecordFiles(rules, out, source, as_it_goes=False)  # a replay and its name hold the seed

    def referee_for(agent: AgentSeat) -> Referee:
        connections = Connections(Account(max_cost), seats=rules.seats)
        seats = [*choices[:number], agent, *choices[number + 1 :]]
        with output.standard_output_diverted():  # a seat's code may print as it loads, or later
            return Referee(rules, match, seats, connections, wait=wait, files=files)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # if it were ignored, asyncio would not end cleanly
    asyncio.run(serve(referee_for, system_prompt(rules, match.config), lambda referee: _conclusion(referee, number)))


def _conclusion(referee: "Referee", seat: int) -> str:
    """Write the files, and say how the game went."""
    from spillover.analysis.reviewing import review
    from spillover.cli.output import score_text, warn
    from spillover.cli.reviews import summary_of
    from spillover.episode import episode_of
    from spillover.study import study_of

    game, match = referee.game, referee.match
    lines = [f"The game is over. Your score: {score_text(match.scores[seat])}."]
    lines.append(f"Scores: {'; '.join(map('{} {}'.format, game.aliases(match), map(score_text, match.scores)))}.")
    try:
        referee.save()
    except (InputError, OSError) as error:
        lines.append(str(error))
    for path in referee.files.paths[-1:] if referee.files else ():
        lines.append(f"Replay: {path.absolute()}")
    if match.stop:
        warn("\n".join(lines[2:]))
    elif study_of(game).expert_bot in game.bots:
        lines += summary_of(review(episode_of(game, match), seat))
    return "\n".join(lines)
