"""A complete remote player for contagion: `python remote_player.py 'ws://HOST:PORT/player?slot=0&token=TOKEN'`."""

import json
import os
import sys

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


def decide(view):
    """Lock down harder as cases grow, and close the road to any neighbour that has more."""
    cases = view["own"]["confirmed"]
    elsewhere = {other["region"]: other["confirmed"] for other in view["others"]}
    borders = {road["to"]: 2 if elsewhere[road["to"]] > cases else 0 for road in view["own"]["gates"]}
    lockdown = sum(cases >= level for level in (200, 1000, 4000, 12000))
    return {"lockdown": lockdown, "testing": 2, "borders": borders, "say": f"We count {cases} cases."}


url = sys.argv[1] if len(sys.argv) > 1 else os.environ["COWORLD_PLAYER_WS_URL"]
with connect(url, ping_timeout=None) as socket:
    try:
        for text in socket:
            frame = json.loads(text)
            if frame["type"] == "turn":
                socket.send(json.dumps({"type": "decision", "week": frame["week"], "action": decide(frame["view"])}))
            elif frame["type"] == "final":
                print("My score:", frame["scores"][frame["slot"]])
                break
    except ConnectionClosed:
        print("The game went away.")
