"""A real MCP client, and the command on its standard input and output."""

import asyncio
import json
import signal
import subprocess

from mcp import Client, StdioServerParameters

import spillover
from spillover.episode import match_of
from spillover.games import find_game
from spillover.referee.turns import Referee
from spillover.seats.model.connections import Connections
from spillover.text.mcp_server import AgentSeat, server_for
from tests.support.command import SPILLOVER, environment

STEADY = {"lockdown": 2, "testing": 3}
NOISY = "print('loading')\ndef decide(view):\n print('thinking')\n return {'lockdown': 1, 'testing': 1}"


def session(folder, arguments, play):
    async def run():
        command = StdioServerParameters(
            command=SPILLOVER[0], args=[*SPILLOVER[1:], "mcp", *arguments.split()], cwd=folder, env=environment()
        )
        async with Client(command) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return ("Error: " if result.is_error else "") + result.content[0].text

            assert [tool.name for tool in (await client.list_tools()).tools] == ["rules", "observe", "act"]
            return await play(call)

    return asyncio.run(run())


def test_an_agent_plays_a_whole_game_and_learns_nothing_hidden_before_its_end(tmp_path):
    async def play(call):
        told = [await call("rules"), await call("observe"), await call("act", reply={"lockdown": "much"})]
        assert told[1] == await call("observe")
        for week in range(19):
            told.append(await call("act", reply=STEADY if week % 2 else f"I play {json.dumps(STEADY)}"))
        assert list(tmp_path.iterdir()) == []
        return told, await call("act", reply=STEADY), await call("act", reply=STEADY)

    told, ending, late = session(tmp_path, "contagion --variant fog --seed 1", play)
    episode = spillover.load(path := tmp_path / "contagion-fog-1.replay")
    assert told[0] == spillover.briefing("contagion", variant="fog").strip()
    assert [json.loads(text.partition("\n")[2]) for text in told[3:]] == [episode.at(t).view(0) for t in range(1, 20)]
    assert told[2].startswith("Error:")
    assert "lockdown" in told[2]
    assert all(words in ending for words in ("Your score: 12,983", f"Replay: {path}", "Review, against the bot expert"))
    assert late.startswith("Error:")
    assert [turn[0].source for turn in episode.decisions] == ["retry"] + ["player"] * 19


def test_it_takes_any_seat_beside_code_that_prints_and_keeps_the_turns_if_the_client_leaves(tmp_path):
    async def play(call):
        return await call("act", reply=STEADY)

    (tmp_path / "noisy.py").write_text(NOISY)
    assert session(tmp_path, "contagion --seat noisy.py:decide --seat agent --out a.replay", play).startswith("Turn 2")
    episode = spillover.load(tmp_path / "a.replay")
    assert (episode.turn, episode.players[1].name, episode.stop_cause) == (1, "agent", "interrupted")


def test_an_agent_may_observe_while_it_acts():
    async def play():
        seat, match = AgentSeat(""), match_of(spillover.Episode("contagion", seed=1))
        referee = Referee(find_game("contagion"), match, [seat, *["sentinel"] * 5], Connections())
        server = server_for(seat, "contagion", asyncio.create_task(referee.run()))
        await server.call_tool("observe", {})
        return await asyncio.gather(server.call_tool("act", {"reply": STEADY}), server.call_tool("observe", {}))

    assert [result.content[0].text[:6] for result in asyncio.run(play())] == ["Turn 2"] * 2


def test_a_signal_writes_what_was_played(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "act", "arguments": {"reply": STEADY}}},
    ]
    command, pipe = [*SPILLOVER, "mcp", "contagion", "--out", "a.replay"], subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), stdin=pipe, stdout=pipe, text=True) as process:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
            assert "id" not in message or "result" in json.loads(process.stdout.readline())
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
    assert spillover.load(tmp_path / "a.replay").turn == 1
