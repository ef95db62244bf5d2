"""Players that know the three wire protocols and nothing of Spillover: they import none of its code."""

import json
import struct

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect


class Client:
    def __init__(self, url):
        self.socket = connect(url, proxy=None, close_timeout=0.2)
        self.frames = []

    def __enter__(self):
        self.socket = self.socket.__enter__()
        return self

    def __exit__(self, *error):
        self.socket.close()

    def next_question(self):
        """The turn, from 1, and the view. None once the game has hung up."""
        try:
            while True:
                frame = self.socket.recv(60)
                self.frames.append(json.loads(frame) if isinstance(frame, str) else frame)
                if question := self.question_in(self.frames[-1]):
                    return question
        except ConnectionClosed:
            return None

    def play(self, choose):
        """`choose(turn, view)` gives the reply, or None to send nothing."""
        while question := self.next_question():
            if (reply := choose(*question)) is not None:
                self.answer(question[0], reply)
        return self.frames


class Contagion(Client):
    def question_in(self, frame):
        return frame["type"] == "turn" and (frame["week"] + 1, frame["view"])

    def answer(self, turn, reply, **more):
        self.socket.send(json.dumps({"type": "decision", "week": turn - 1, "action": reply, **more}))


class Ecos(Client):
    def question_in(self, frame):
        return frame["type"] == "decision" and (frame["generation"], frame["view"])

    def answer(self, turn, reply, **more):
        self.socket.send(json.dumps({**reply, "type": "action", "generation": turn, "source": "llm", **more}))


class Signals(Client):
    def question_in(self, frame):
        return isinstance(frame, dict) and frame["type"] == "decision" and (frame["turn"], frame["observation"])

    def register(self, kind, policy):
        self.socket.send(self.packet(type="register", kind=kind, scripted="greedy", policy=policy))

    def answer(self, turn, reply, **more):
        self.socket.send(b"\x85" + self.packet(type="action", turn=turn, action=reply, **{"source": "llm"} | more))

    @staticmethod
    def packet(**message):
        text = json.dumps({"protocol": "signals.player.v2", **message}).encode("ascii")
        return b"\x81" + struct.pack("<H", len(text)) + text


CLIENTS = {"contagion": Contagion, "signals": Signals, "ecos": Ecos}
